"""One game may be kept in several places, under other names and ids. What makes them the same is their history."""

from collections.abc import Iterable
from itertools import accumulate, islice
from operator import eq
from typing import TypeAlias

from msgspec.structs import replace

from gamestore.core.records import ORIGIN, Record, canonical, link
from gamestore.play.audit import AuditedLog, audit
from gamestore.play.names import check_game_name, check_visible

History: TypeAlias = tuple[tuple[str, str], ...]


def history(log: AuditedLog) -> History:
    """Each event's type and data, without the game's id and name, and without the times."""
    created = replace(log.position.created, id="", name="")
    return (created.type, canonical(created)), *map(lambda record: (record.type, record.data), log.records[1:])


def renamed(log: AuditedLog, game_id: str, name: str) -> AuditedLog:
    """The id and the name are in the first event, so every hash changes with them."""
    if name != log.position.created.name:
        check_game_name(name)
        check_visible(name)
    created = replace(log.position.created, id=game_id, name=name)
    records = _rechained(ORIGIN, (replace(log.records[0], data=canonical(created)), *log.records[1:]))
    return audit(records).or_raise(name)


def continued(log: AuditedLog, copy: AuditedLog) -> AuditedLog | None:
    """The log, with whatever more the copy has. None if their histories differ."""
    if not all(map(eq, history(log), history(copy))):
        return None
    more = _rechained(log.records[-1], copy.records[len(log.records) :])
    return audit((*log.records, *more), log.ref).or_raise(log.ref.name)


def _rechained(last: Record, records: Iterable[Record]) -> tuple[Record, ...]:
    def after(previous: Record, record: Record) -> Record:
        return replace(record, hash=link(previous.hash, record.seq, record.at, record.type, record.data))

    return tuple(islice(accumulate(records, after, initial=last), 1, None))
