"""Appending to the log and reading it back. The primary key is the version check."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, starmap
from typing import Self, TypeAlias

from more_itertools import first, map_reduce
from msgspec import Struct
from sqlalchemy import ClauseElement, Connection, Insert, Table, bindparam, insert, select

from gamestore.core.audit import StreamAudit, audit_stream
from gamestore.core.decider import State
from gamestore.core.records import ORIGIN, Record, Tail
from gamestore.core.stream import Stream, StreamRef
from gamestore.play.game_stream import GAME
from gamestore.sequences import each, keyed
from gamestore.store.schema import events, games, stream_events
from gamestore.store.sql import statements

Key: TypeAlias = int | str  # what a stream is kept under

CHANNEL = "gamestore"  # PostgreSQL tells its listeners the key and version of each stream that grows

ADD_GAME = insert(games).values(keyed(bindparam, games.c.keys()[1:])).inline()
NUMBER = select(games.c.number).where(games.c.id == bindparam("id"))


class _Log(Struct, frozen=True, eq=False):
    """The statements for a table of records, whose first column is the stream's key."""

    append: Insert
    records: ClauseElement
    later: ClauseElement
    record: ClauseElement
    last: ClauseElement

    @classmethod
    def of(cls, table: Table) -> Self:
        of_stream, seq = table.c[0] == bindparam("key"), table.c.seq
        return cls(
            append=insert(table),
            records=select(*table.c[1:]).where(of_stream).order_by(seq),
            later=select(table.c.type, table.c.data).where(of_stream, seq > bindparam("seq")).order_by(seq),
            record=select(*table.c[1:]).where(of_stream, seq == bindparam("seq")),
            last=select(*table.c[1:]).where(of_stream).order_by(seq.desc()).suffix_with("LIMIT 1"),
        )


# Games are nearly all of the events, so they are kept under a number. Any other stream is kept under its name.
GAME_LOG, OTHER_LOG = _Log.of(events), _Log.of(stream_events)


def key(ref: StreamRef) -> Key:
    return ref.key if ref.category == GAME else ref.name


def add_game(connection: Connection, ref: StreamRef, unlisted: bool = False) -> int:
    row = (ref.id, ref.id, False, ref.name) if unlisted else (ref.id, ref.name, False, None)
    statements.insert(connection, ADD_GAME, (row,))
    ((number,),) = statements.rows(connection, NUMBER, ref.id)
    return int(number)


def append(connection: Connection, records: Mapping[StreamRef, Sequence[Record]]) -> None:
    """Streams go in a fixed order, so that two PostgreSQL writers cannot deadlock."""

    def rows(ref: StreamRef) -> Iterator[tuple[object, ...]]:
        stream = key(ref)
        # sqlite3 binds a bytearray at once, but first looks for an adapter for bytes.
        return map(lambda r: (stream, r.seq, r.at, r.type, r.data, bytearray(r.hash)), records[ref])

    by_log = map_reduce(sorted(records, key=lambda ref: (ref.key, ref.name)), _log_of, rows)
    each(lambda log: statements.insert(connection, log.append, chain.from_iterable(by_log[log])), by_log)
    if not statements.is_sqlite(connection):
        notices = list(map(lambda ref: f"{key(ref)} {records[ref][-1].seq}", records))
        connection.exec_driver_sql("SELECT pg_notify(%s, unnest(%s::text[]))", (CHANNEL, notices))


def read(connection: Connection, ref: StreamRef) -> tuple[Record, ...]:
    return tuple(starmap(Record, statements.rows(connection, _log_of(ref).records, key(ref))))


def audited(connection: Connection, empty: Stream[State]) -> StreamAudit[State]:
    """Any stream that is not a game, from `Category.empty`."""
    return audit_stream(empty, read(connection, empty.ref))


def last(connection: Connection, ref: StreamRef) -> Record:
    return first(starmap(Record, statements.rows(connection, _log_of(ref).last, key(ref))), ORIGIN)


def read_after(connection: Connection, ref: StreamRef, seq: int) -> Tail | None:
    log = _log_of(ref)
    rows = statements.rows(connection, log.later, key(ref), seq)
    end = first(statements.rows(connection, log.record, key(ref), seq + len(rows)), None) if rows else None
    if end is None:
        return None
    types, data = zip(*rows, strict=True)
    return Tail(types, data, Record(*end))


def _log_of(ref: StreamRef) -> _Log:
    return GAME_LOG if ref.category == GAME else OTHER_LOG
