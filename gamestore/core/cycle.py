"""Load, fold, decide, append. Every decision on every stream goes round this cycle."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, Protocol

from msgspec.structs import replace

from gamestore.core.decider import Decision, Events, State, settled
from gamestore.core.records import UNREADABLE, Tail, as_stored, chained, decoded
from gamestore.core.stream import Addition, Change, Stream, StreamRef, unchanged
from gamestore.errors import DamagedError, GamestoreError, UnavailableError

MOST_ATTEMPTS = 200


class EventSource(Protocol):
    def read_after(self, ref: StreamRef, version: int) -> Tail | None: ...


class EventStore(EventSource, Protocol):
    def now(self) -> str: ...
    def append(self, additions: Sequence[Addition[Any]]) -> object:
        """Store all of them or none. Raises `ConflictError` if a stream has grown since its addition was made."""


def catch_up(store: EventSource, stream: Stream[State]) -> Change[State]:
    """Load whatever has been appended since this stream was read."""
    tail = store.read_after(stream.ref, stream.last.seq)
    if tail is None:
        return unchanged(stream)
    try:
        events = decoded(stream.decider.events, tail)
        state = fold(stream, events)
    except (*UNREADABLE, LookupError, ValueError, OverflowError) as error:
        raise DamagedError(f"{stream.ref.name} is damaged, or from a newer release; an audit says which.") from error
    return Change(stream, events, replace(stream, state=state, last=tail.last))


def fold(stream: Stream[State], events: Events) -> State:
    """State is never stored. It is always this."""
    evolve, state = stream.decider.evolve, stream.state
    return reduce(evolve, events, state)


def decide(stream: Stream[State], decision: Decision[State], at: str) -> Addition[State]:
    """The decision's events, each checked by the rules, and all that follows from them."""
    proposed = as_stored(stream.decider.events, decision(stream.state))
    batch = settled(stream.decider, stream.state, proposed)
    records = chained(stream.last, batch.events, at)
    after = replace(stream, state=batch.state, created_at=stream.created_at or at, last=(stream.last, *records)[-1])
    return Addition(Change(stream, batch.events, after), records)


def execute(store: EventStore, stream: Stream[State], decision: Decision[State], attempt: int = 1) -> Change[State]:
    """Optimistic concurrency: try with the state at hand. If it was out of date, catch up and try again."""
    try:
        addition = decide(stream, decision, store.now())
        store.append((addition,))
    except UnavailableError:
        raise
    except GamestoreError:  # a conflict, or a refusal that a newer state might not give
        missed = catch_up(store, stream)
        if not missed.events or attempt == MOST_ATTEMPTS:
            raise
    else:
        missed = unchanged(stream) if addition.records else catch_up(store, stream)  # only an append proves it current
        if not missed.events or attempt == MOST_ATTEMPTS:
            return addition.change
    return missed.then(execute(store, missed.after, decision, attempt + 1))
