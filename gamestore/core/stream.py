"""A stream is the events of one thing, in order."""

from typing import Generic

from msgspec import Struct

from gamestore.core.decider import Decider, Events, State
from gamestore.core.records import ORIGIN, Record


class StreamRef(Struct, frozen=True):
    """How one store knows a stream. Its events know nothing of `key` or `labels`."""

    category: str
    id: str
    name: str
    key: int = 0  # a store may keep it under a number, which is shorter than its name
    labels: tuple[str, ...] = ()


class Stream(Struct, Generic[State], frozen=True):
    """A stream as far as one reader has followed it."""

    ref: StreamRef
    decider: Decider[State]
    state: State
    created_at: str = ""
    last: Record = ORIGIN  # its `seq` is the stream's version


class Change(Struct, Generic[State], frozen=True):
    """The events that take a stream from `before` to `after`."""

    before: Stream[State]
    events: Events
    after: Stream[State]

    def then(self, later: "Change[State]") -> "Change[State]":
        return Change(self.before, self.events + later.events, later.after)


class Addition(Struct, Generic[State], frozen=True):
    """A change that the rules have passed, with every record that the store lacks."""

    change: Change[State]
    records: tuple[Record, ...]

    def then(self, later: "Addition[State]") -> "Addition[State]":
        return Addition(self.change.then(later.change), self.records + later.records)


class Category(Struct, Generic[State], frozen=True):
    """A kind of stream in which each starts from the same state."""

    name: str
    decider: Decider[State]
    initial: State

    def __post_init__(self) -> None:
        assert "-" not in self.name, "a stream's name is split at its first hyphen"

    def empty(self, stream_id: str) -> Stream[State]:
        ref = StreamRef(self.name, stream_id, f"{self.name}-{stream_id}")
        return Stream(ref, self.decider, self.initial)


def unchanged(stream: Stream[State]) -> Change[State]:
    return Change(stream, (), stream)
