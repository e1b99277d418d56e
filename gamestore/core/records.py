"""Events as they are stored: numbered, timed, and chained by SHA-256."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from hashlib import sha256
from itertools import accumulate, islice
from operator import call
from typing import Self, TypeAlias

from msgspec import DecodeError, Struct, json

from gamestore.core.event import Event
from gamestore.errors import UnexpectedEventError
from gamestore.sequences import picked

Kinds: TypeAlias = tuple[type[Event], ...]

# SQLite lets any value into any column, so more can go wrong than bad JSON.
UNREADABLE = (DecodeError, KeyError, TypeError, UnicodeError, RecursionError)

_encode = json.Encoder(order="sorted").encode


class Record(Struct, frozen=True, gc=False):
    seq: int
    at: str
    type: str
    data: str  # canonical JSON
    hash: bytes


ORIGIN = Record(0, "", "", "", bytes(32))  # what every chain hangs from


class Tail(Struct, frozen=True):
    """Just what a fold needs of the records after some point."""

    types: Sequence[str]
    data: Sequence[str]
    last: Record

    @classmethod
    def of(cls, records: Sequence[Record]) -> Self:
        types, data = map(lambda record: record.type, records), map(lambda record: record.data, records)
        return cls(tuple(types), tuple(data), records[-1])


def canonical(data: object) -> str:
    """The one spelling that is hashed: compact JSON with sorted keys."""
    return _encode(data).decode()


def as_document(record: Record) -> dict[str, object]:
    return {"seq": record.seq, "at": record.at, "type": record.type, "data": json.decode(record.data)}


def link(previous: bytes, seq: int, at: str, type: str, data: str) -> bytes:
    return sha256(previous + f"{seq}\n{at}\n{type}\n{data}".encode()).digest()


def chained(last: Record, events: Iterable[Event], at: str) -> tuple[Record, ...]:
    """The records that put these events after `last`."""

    def after(previous: Record, event: Event) -> Record:
        seq, data = previous.seq + 1, canonical(event)
        return Record(seq, at, event.type, data, link(previous.hash, seq, at, event.type, data))

    return tuple(islice(accumulate(events, after, initial=last), 1, None))


@cache
def decoders(kinds: Kinds) -> Mapping[str, Callable[[str], Event]]:
    """By stored type name."""
    return dict(map(lambda kind: (kind.type, json.Decoder(kind).decode), kinds))


def decoded(kinds: Kinds, tail: Tail) -> tuple[Event, ...]:
    return tuple(map(call, picked(decoders(kinds), tail.types), tail.data))


def as_stored(kinds: Kinds, events: Iterable[Event]) -> tuple[Event, ...]:
    """The events as a reader will find them. Python takes 5.0 for 5, but a reader of the log would not."""

    def read_back(event: Event) -> Event:
        try:
            return decoders(kinds)[event.type](canonical(event))
        except UNREADABLE as error:
            raise UnexpectedEventError(event.type) from error

    return tuple(map(read_back, events))
