"""The same fold as play, asking of each record whether the chain holds and the rules gave exactly it."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial, reduce
from itertools import count, takewhile
from operator import eq
from typing import TypeVar

from more_itertools import iter_suppress
from msgspec import DecodeError, Struct, json
from msgspec.structs import astuple

from gamestore.errors import DamagedError, InputError
from gamestore.game import AnyGame, Event, Move
from gamestore.history.events import GameCreated, SecretKept
from gamestore.history.opening import Opening, check_created, check_kept
from gamestore.history.position import Position, evolve, fold, initial
from gamestore.history.records import ORIGIN, TIME, Record, canonical, decoding, link
from gamestore.history.referee import allows, due, waiting_for
from gamestore.history.table import Entry, Table
from gamestore.text import listed, shortened

OpeningEvent = TypeVar("OpeningEvent", GameCreated, SecretKept)
LONGEST_QUOTE = 600
UNREADABLE = (DecodeError, TypeError, UnicodeError)  # SQLite lets any value into any column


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
        return tuple(decoding(self.table.position.game, types, data))


class Audit(Struct, frozen=True):
    log: Log | None  # the valid prefix; None when even the opening is bad
    fault: Fault | None

    def sound(self, game: str) -> Log:
        if self.fault or self.log is None:
            raise DamagedError(f"{game} is damaged at {self.fault}.")
        return self.log


class _Progress(Struct, frozen=True, gc=False):
    position: Position
    seq: int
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
    events = _intact_events(start.game, records)
    try:
        end = reduce(_ruled_on, events, _Progress(start, 2, ()))
        _check_end(end, records)
    except _FaultError as error:
        return Audit(log(records[: error.seq - 1], fold(start, events[: error.seq - 3])), error.fault)
    return Audit(log(records, end.position), None)


def _intact_events(game: AnyGame, records: Sequence[Record]) -> tuple[Event, ...]:
    """The events after the opening, as far as their records are chained, timed, readable and canonical."""
    seqs, times, types, data, hashes = zip(*map(astuple, records[2:]), strict=True) if records[2:] else ((),) * 5
    links = map(link, (records[1].hash, *hashes), count(3), times, types, data)
    events = tuple(iter_suppress(decoding(game, types, data), KeyError, *UNREADABLE))
    checks = (
        map(eq, seqs, count(3)),
        map(eq, hashes, links),
        map(_is_time, times),
        map(eq, data, map(canonical, events)),
    )
    return events[: min(map(_run_of_passes, checks))]


def _run_of_passes(checks: Iterable[bool]) -> int:
    """Lazy, since a check may be unable to run past the first record that fails it."""
    return sum(takewhile(bool, checks))


def _ruled_on(progress: _Progress, event: Event) -> _Progress:
    position, seq = progress.position, progress.seq + 1
    batch = progress.pending or (() if isinstance(event, Move) else due(position))
    if not (batch[0] == event if batch else allows(position, event)):
        raise _FaultError(seq, _expectation(progress), f"{event.type} {canonical(event)}")
    return _Progress(evolve(position, event), seq, batch[1:])


def _check_end(end: _Progress, records: Sequence[Record]) -> None:
    if end.seq < len(records):
        broken = records[end.seq]
        _check_link(records[end.seq - 1], broken)
        raise _FaultError(end.seq + 1, _expectation(end), f"{broken.type} {broken.data}")
    # A move and all that follows from it are stored together, so a log never stops between them.
    if end.pending or due(end.position):
        raise _FaultError(end.seq + 1, _expectation(end), "the end of the log")


def _expectation(progress: _Progress) -> str:
    batch = progress.pending or due(progress.position)
    if batch:
        return f"{batch[0].type} {canonical(batch[0])}"
    seats = waiting_for(progress.position)
    return f"a legal move by seat {listed(seats, 'or')}" if seats else "the end of the log"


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
    except (InputError, *UNREADABLE) as error:
        raise _FaultError(seq, f"a valid {kind.type}", f"one that is not ({error})") from error
    if canonical(event) != record.data:
        raise _FaultError(seq, f"{kind.type} in canonical JSON", "another spelling")
    return event


def _check_link(previous: Record, record: Record) -> None:
    seq = previous.seq + 1
    if record.seq != seq:
        raise _FaultError(seq, f"event {seq}", f"event {record.seq}")
    expected = link(previous.hash, seq, record.at, record.type, record.data)
    if record.hash != expected:
        found = record.hash.hex() if isinstance(record.hash, bytes) else repr(record.hash)
        raise _FaultError(seq, f"the hash {expected.hex()} for this {record.type}", found)
    if not _is_time(record.at):
        raise _FaultError(seq, "a UTC time", repr(record.at))


@lru_cache(maxsize=1)  # the events of a move share one time
def _is_time(at: object) -> bool:
    return isinstance(at, str) and TIME.fullmatch(at) is not None
