"""The fold again, now asking of each record whether the chain holds and the rules pass it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Generic

from msgspec import Struct

from gamestore.core.decider import Decider, Ruling, State, rule_on
from gamestore.core.records import ORIGIN, UNREADABLE, Record, canonical, decoders, link
from gamestore.core.stream import Stream
from gamestore.errors import DamagedError, GamestoreError, UnexpectedEventError, UnsupportedError
from gamestore.text import quoted, shortened

TIME = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{3}Z")
LONGEST_QUOTE = 600
NEWER = "it is from a newer release, with {}; upgrade gamestore, and any package that extends it."


class Fault(Struct, frozen=True):
    seq: int | None  # None when it is not in one event
    expected: str
    found: str

    def __str__(self) -> str:
        place = "" if self.seq is None else f"event {self.seq}: "
        return f"{place}expected {self.expected}, found {self.found}"


class StreamAudit(Struct, Generic[State], frozen=True):
    valid: Stream[State]  # as far as the first fault
    fault: Fault | None
    unsupported: str | None = None  # set when the fault is only that this release does not know an event

    def or_raise(self) -> Stream[State]:
        if self.unsupported:
            raise UnsupportedError(f"{self.valid.ref.name} is unsupported: {self.unsupported}")
        if self.fault:
            raise damaged(self.valid.ref.name, self.fault)
        return self.valid


class _Progress(Struct, Generic[State], frozen=True, gc=False):
    ruling: Ruling[State]
    last: Record


class _MismatchError(Exception):
    """What was expected of a record, and what was found."""


class _StoppedError(Exception):
    """Ends the fold at the first fault, with the progress before it."""


def damaged(name: str, fault: Fault | None) -> DamagedError:
    return DamagedError(f"{name} is damaged at {fault}.")


def audit_stream(start: Stream[State], records: Sequence[Record]) -> StreamAudit[State]:
    """Check the records that follow `start`."""
    decider, decode = start.decider, decoders(start.decider.events)

    def checked(progress: _Progress[State], record: Record) -> _Progress[State]:
        try:
            _linked(progress.last, record)
            event = decode[record.type](record.data)
            if canonical(event) != record.data:
                raise _MismatchError(f"{record.type} in canonical JSON", "another spelling")
            return _Progress(rule_on(decider, progress.ruling, event), record)
        except (_MismatchError, GamestoreError, *UNREADABLE) as error:
            raise _StoppedError(progress, _fault(decider, progress, record, error)) from error

    try:
        end = reduce(checked, records, _Progress(Ruling(start.state), start.last))
        fault = _unfinished_batch(decider, end)
    except _StoppedError as stopped:
        end, fault = stopped.args
    created_at = start.created_at or (records[0].at if end.last.seq else "")
    rest = records[end.last.seq - start.last.seq :]
    is_newer = rest and is_chained(rest, end.last) and rest[0].type not in decode
    unsupported = NEWER.format(f"the event {quoted(str(rest[0].type))}") if is_newer else None
    return StreamAudit(Stream(start.ref, decider, end.ruling.state, created_at, end.last), fault, unsupported)


def is_chained(records: Iterable[Record], after: Record = ORIGIN) -> bool:
    """All that can be said of a log whose rules are not here."""
    try:
        reduce(_linked, records, after)
    except (_MismatchError, *UNREADABLE):
        return False
    return True


def _linked(previous: Record, record: Record) -> Record:
    seq = previous.seq + 1
    if record.seq != seq:
        raise _MismatchError(f"event {seq}", f"event {record.seq}")
    expected = link(previous.hash, seq, record.at, record.type, record.data)
    if record.hash != expected:
        found = record.hash.hex() if isinstance(record.hash, bytes) else repr(record.hash)
        raise _MismatchError(f"the hash {expected.hex()} for this {record.type}", found)
    has_new_time = seq == 1 or record.at != previous.at  # the events of a move share one
    if has_new_time and not (isinstance(record.at, str) and TIME.fullmatch(record.at)):
        raise _MismatchError("a UTC time", repr(record.at))
    return record


def _unfinished_batch(decider: Decider[State], end: _Progress[State]) -> Fault | None:
    """A choice and all that follows from it are stored together, so a log never stops between them."""
    if end.ruling.owed or decider.due(end.ruling.state):
        return _quoting(end, _expectation(decider, end.ruling), "the end of the log")
    return None


def _fault(decider: Decider[State], progress: _Progress[State], record: Record, error: Exception) -> Fault:
    if isinstance(error, _MismatchError):
        return _quoting(progress, *error.args)
    if isinstance(error, GamestoreError) and not isinstance(error, UnexpectedEventError):
        return _quoting(progress, f"a valid {record.type}", f"one that is not ({error})")
    return _quoting(progress, _expectation(decider, progress.ruling), f"{record.type} {record.data}")


def _expectation(decider: Decider[State], ruling: Ruling[State]) -> str:
    owed = ruling.owed or decider.due(ruling.state)
    return f"{owed[0].type} {canonical(owed[0])}" if owed else decider.expects(ruling.state)


def _quoting(progress: _Progress[State], expected: str, found: str) -> Fault:
    return Fault(progress.last.seq + 1, shortened(expected, LONGEST_QUOTE), shortened(found, LONGEST_QUOTE))
