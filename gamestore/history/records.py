"""Events as they are stored: numbered, timed, and chained by SHA-256."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from itertools import accumulate, islice
from operator import call
from typing import get_args

from msgspec import Struct, json

from gamestore.game import AnyGame, Event
from gamestore.history.events import SharedEvent

TIME = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{3}Z")

_encode = json.Encoder(order="sorted").encode


class Record(Struct, frozen=True, gc=False):
    seq: int
    at: str
    type: str
    data: str  # canonical JSON
    hash: bytes


ORIGIN = Record(0, "", "", "", bytes(32))  # what every chain hangs from


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def canonical(data: object) -> str:
    """The one spelling that is hashed: compact JSON with sorted keys."""
    return _encode(data).decode()


def link(previous: bytes, seq: int, at: str, type: str, data: str) -> bytes:
    return sha256(previous + f"{seq}\n{at}\n{type}\n{data}".encode()).digest()


def chained(last: Record, events: Iterable[Event], at: str) -> tuple[Record, ...]:
    """The records that put these events after `last`."""

    def after(previous: Record, event: Event) -> Record:
        seq, data = previous.seq + 1, canonical(event)
        return Record(seq, at, event.type, data, link(previous.hash, seq, at, event.type, data))

    return tuple(islice(accumulate(events, after, initial=last), 1, None))


@cache
def decoders(game: AnyGame) -> Mapping[str, Callable[[str], Event]]:
    """By stored type name, for everything that may follow a game's two opening events."""
    kinds = (*game.events, *get_args(SharedEvent))
    return dict(map(lambda kind: (kind.type, json.Decoder(kind).decode), kinds))


def decoding(game: AnyGame, types: Iterable[str], data: Iterable[str]) -> Iterator[Event]:
    return map(call, map(decoders(game).__getitem__, types), data)
