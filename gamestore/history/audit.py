"""The same fold as play, asking of each record whether the chain holds and the rules gave exactly it."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import TypeVar

from msgspec import DecodeError, Struct, json

from gamestore.errors import DamagedError, InputError
from gamestore.game import Event
from gamestore.history.events import GameCreated, SecretKept
from gamestore.history.opening import Opening, check_created, check_kept
from gamestore.history.position import Position, evolve, fold, initial
from gamestore.history.records import ORIGIN, TIME, Record, canonical, decoded, decoders, link
from gamestore.history.referee import allows, due, waiting_for
from gamestore.history.table import Entry, Table
from gamestore.text import listed, shortened

OpeningEvent = TypeVar("OpeningEvent", GameCreated, SecretKept)
LONGEST_QUOTE = 600


class Fault(Struct, frozen=True):
    seq: int | None  # None when it is not in one event
    expected: str
    found: str

    def __str__(self) -> str:
        place = "" if self.seq is None else f"event {self.seq}: "
        return f"{place}expected {self.expected}, found {self.found}"


class Log(Struct, frozen=True):
    """The records of a game that pass the audit, and the table that they lead to."""

    records: Sequence[Record]
    opening: Opening
    table: Table

    @property
    def events(self) -> tuple[Event, ...]:
        """Those after the opening."""
        rest = self.records[2:]
        types, data = map(lambda record: record.type, rest), map(lambda record: record.data, rest)
        return decoded(self.table.position.game, types, data)


class Audit(Struct, frozen=True):
    log: Log | None  # the valid prefix; None when even the opening is bad
    fault: Fault | None

    def sound(self, game: str) -> Log:
        if self.fault or self.log is None:
            raise DamagedError(f"{game} is damaged at {self.fault}.")
        return self.log


class _Progress(Struct, frozen=True):
    position: Position
    last: Record
    pending: tuple[Event, ...]  # the rest of the batch that the rules are in the middle of


class _FaultError(Exception):
    def __init__(self, seq: int, expected: str, found: str) -> None:
        self.seq = seq
        self.fault = Fault(seq, shortened(expected, LONGEST_QUOTE), shortened(found, LONGEST_QUOTE))


def audit(records: Sequence[Record], entry: Entry | None = None) -> Audit:
    """Check a whole log. `entry` is how a database knows it; a log from a file has none."""
    try:
        opening = _opening(records)
    except _FaultError as error:
        return Audit(None, error.fault)
    entry = entry or Entry(0, opening.created.id, opening.created.name)

    def log(valid: Sequence[Record], position: Position) -> Log:
        return Log(valid, opening, Table(entry, position, valid[0].at, valid[-1]))

    start = initial(opening)
    try:
        end = reduce(_verified, records[2:], _Progress(start, records[1], ()))
        _check_complete(end)
    except _FaultError as error:
        prefix = records[: error.seq - 1]
        return Audit(log(prefix, fold(start, log(prefix, start).events)), error.fault)
    return Audit(log(records, end.position), None)


def _opening(records: Sequence[Record]) -> Opening:
    created = _opening_event(records, 1, GameCreated, check_created)
    return Opening(created, _opening_event(records, 2, SecretKept, partial(check_kept, created)))


def _opening_event(
    records: Sequence[Record], seq: int, kind: type[OpeningEvent], check: Callable[[OpeningEvent], None]
) -> OpeningEvent:
    if len(records) < seq:
        raise _FaultError(seq, kind.type, "the end of the log")
    record = records[seq - 1]
    _check_link(records[0] if seq == 2 else ORIGIN, record)
    if record.type != kind.type:
        raise _FaultError(seq, kind.type, str(record.type))
    try:
        event = json.decode(record.data, type=kind)
        check(event)
    except (DecodeError, InputError, TypeError) as error:
        raise _FaultError(seq, f"a valid {kind.type}", f"one that is not ({error})") from error
    if canonical(event) != record.data:
        raise _FaultError(seq, f"{kind.type} in canonical JSON", "another spelling")
    return event


def _verified(progress: _Progress, record: Record) -> _Progress:
    position = progress.position
    _check_link(progress.last, record)
    event = _event(position, record)
    batch = progress.pending or ((event,) if event and allows(position, event) else due(position))
    if not batch or batch[0] != event or canonical(event) != record.data:
        raise _FaultError(record.seq, _expectation(position, batch), f"{record.type} {record.data}")
    return _Progress(evolve(position, batch[0]), record, batch[1:])


def _check_link(previous: Record, record: Record) -> None:
    seq = previous.seq + 1
    if record.seq != seq:
        raise _FaultError(seq, f"event {seq}", f"event {record.seq}")
    expected = link(previous.hash, seq, record.at, record.type, record.data)
    if record.hash != expected:
        found = record.hash.hex() if isinstance(record.hash, bytes) else repr(record.hash)
        raise _FaultError(seq, f"the hash {expected.hex()} for this {record.type}", found)
    if (record.at != previous.at or seq == 1) and not TIME.fullmatch(str(record.at)):
        raise _FaultError(seq, "a UTC time", repr(record.at))


def _event(position: Position, record: Record) -> Event | None:
    try:
        return decoders(position.game)[record.type](record.data)
    except (KeyError, DecodeError, TypeError):
        return None


def _check_complete(end: _Progress) -> None:
    """A move and all that follows from it are stored together, so a log never stops between them."""
    batch = end.pending or due(end.position)
    if batch:
        raise _FaultError(end.last.seq + 1, _expectation(end.position, batch), "the end of the log")


def _expectation(position: Position, batch: tuple[Event, ...]) -> str:
    if batch:
        return f"{batch[0].type} {canonical(batch[0])}"
    seats = waiting_for(position)
    return f"a legal move by seat {listed(seats, 'or')}" if seats else "the end of the log"
