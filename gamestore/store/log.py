"""Appending to the log and reading it back. The primary key is the version check."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, starmap

from more_itertools import first
from msgspec import Struct
from sqlalchemy import Connection, bindparam, insert, select, update

from gamestore.history.records import Record
from gamestore.history.table import Entry
from gamestore.store.database import Database
from gamestore.store.schema import events, games

CHANNEL = "gamestore"  # PostgreSQL tells its listeners the number of each game that grows

ADD_GAME = insert(games).values(id=bindparam("id"), name=bindparam("name"), imported=bindparam("imported")).inline()
NUMBER = select(games.c.number).where(games.c.id == bindparam("id"))
APPEND = insert(events)
OF_GAME = events.c.game_number == bindparam("number")
RECORDS = select(*events.c[1:]).where(OF_GAME).order_by(events.c.seq)
LATER = select(events.c.type, events.c.data).where(OF_GAME, events.c.seq > bindparam("seq")).order_by(events.c.seq)
RECORD = select(*events.c[1:]).where(OF_GAME, events.c.seq == bindparam("seq"))


class Tail(Struct, frozen=True):
    """Just what a fold needs of the records after some point."""

    types: Sequence[str]
    data: Sequence[str]
    last: Record


def add_game(database: Database, connection: Connection, entry: Entry) -> int:
    database.insert(connection, ADD_GAME, ((entry.id, entry.name, entry.imported),))
    ((number,),) = database.rows(connection, NUMBER, entry.id)
    return int(number)


def mark_imported(connection: Connection, number: int) -> None:
    connection.execute(update(games).where(games.c.number == number).values(imported=True))


def append(database: Database, connection: Connection, records: Mapping[int, Sequence[Record]]) -> None:
    """By game number. Games go in a fixed order, so that two PostgreSQL writers cannot deadlock."""

    def rows(number: int) -> Iterator[tuple[object, ...]]:
        # sqlite3 binds a bytearray at once, but first looks for an adapter for bytes.
        return map(lambda r: (number, r.seq, r.at, r.type, r.data, bytearray(r.hash)), records[number])

    database.insert(connection, APPEND, chain.from_iterable(map(rows, sorted(records))))
    if not database.is_sqlite:
        notices = list(map(lambda number: f"{number} {records[number][-1].seq}", records))
        connection.exec_driver_sql("SELECT pg_notify(%s, unnest(%s::text[]))", (CHANNEL, notices))


def read(database: Database, connection: Connection, number: int) -> tuple[Record, ...]:
    return tuple(starmap(Record, database.rows(connection, RECORDS, number)))


def read_after(database: Database, connection: Connection, number: int, seq: int) -> Tail | None:
    rows = database.rows(connection, LATER, number, seq)
    last = first(database.rows(connection, RECORD, number, seq + len(rows)), None) if rows else None
    if last is None:
        return None
    types, data = zip(*rows, strict=True)
    return Tail(types, data, Record(*last))
