"""Appending to the log and reading it back. The primary key is the version check."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, starmap
from typing import Self

from more_itertools import first, map_reduce
from msgspec import Struct
from sqlalchemy import ClauseElement, Connection, Insert, Table, bindparam, insert, select, update

from gamestore.core.records import Record, Tail
from gamestore.core.stream import GAME, StreamRef
from gamestore.sequences import each
from gamestore.store.database import Database
from gamestore.store.schema import events, games, stream_events

CHANNEL = "gamestore"  # PostgreSQL tells its listeners the key and version of each stream that grows

ADD_GAME = insert(games).values(dict(map(lambda column: (column, bindparam(column.name)), games.c[1:]))).inline()
NUMBER = select(games.c.number).where(games.c.id == bindparam("id"))


class _Log(Struct, frozen=True, eq=False):
    """The statements for a table of records, whose first column is the stream's key."""

    append: Insert
    records: ClauseElement
    later: ClauseElement
    record: ClauseElement

    @classmethod
    def of(cls, table: Table) -> Self:
        of_stream, seq = table.c[0] == bindparam("key"), table.c.seq
        return cls(
            append=insert(table),
            records=select(*table.c[1:]).where(of_stream).order_by(seq),
            later=select(table.c.type, table.c.data).where(of_stream, seq > bindparam("seq")).order_by(seq),
            record=select(*table.c[1:]).where(of_stream, seq == bindparam("seq")),
        )


# Games are nearly all of the events, so they are kept under a number. Any other stream is kept under its name.
GAME_LOG, OTHER_LOG = _Log.of(events), _Log.of(stream_events)


def key(ref: StreamRef) -> int | str:
    return ref.number if ref.category == GAME else ref.name


def add_game(database: Database, connection: Connection, ref: StreamRef, unlisted: bool = False) -> int:
    row = (ref.id, ref.id, ref.imported, ref.name) if unlisted else (ref.id, ref.name, ref.imported, None)
    database.insert(connection, ADD_GAME, (row,))
    ((number,),) = database.rows(connection, NUMBER, ref.id)
    return int(number)


def mark_imported(connection: Connection, number: int) -> None:
    connection.execute(update(games).where(games.c.number == number).values(imported=True))


def append(database: Database, connection: Connection, records: Mapping[StreamRef, Sequence[Record]]) -> None:
    """Streams go in a fixed order, so that two PostgreSQL writers cannot deadlock."""

    def rows(ref: StreamRef) -> Iterator[tuple[object, ...]]:
        stream = key(ref)
        # sqlite3 binds a bytearray at once, but first looks for an adapter for bytes.
        return map(lambda r: (stream, r.seq, r.at, r.type, r.data, bytearray(r.hash)), records[ref])

    by_log = map_reduce(sorted(records, key=lambda ref: (ref.number, ref.name)), _log_of, rows)
    each(lambda log: database.insert(connection, log.append, chain.from_iterable(by_log[log])), by_log)
    if not database.is_sqlite:
        notices = list(map(lambda ref: f"{key(ref)} {records[ref][-1].seq}", records))
        connection.exec_driver_sql("SELECT pg_notify(%s, unnest(%s::text[]))", (CHANNEL, notices))


def read(database: Database, connection: Connection, ref: StreamRef) -> tuple[Record, ...]:
    return tuple(starmap(Record, database.rows(connection, _log_of(ref).records, key(ref))))


def read_after(database: Database, connection: Connection, ref: StreamRef, seq: int) -> Tail | None:
    log = _log_of(ref)
    rows = database.rows(connection, log.later, key(ref), seq)
    last = first(database.rows(connection, log.record, key(ref), seq + len(rows)), None) if rows else None
    if last is None:
        return None
    types, data = zip(*rows, strict=True)
    return Tail(types, data, Record(*last))


def _log_of(ref: StreamRef) -> _Log:
    return GAME_LOG if ref.category == GAME else OTHER_LOG
