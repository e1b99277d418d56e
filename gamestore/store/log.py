"""Appending to the log and reading it back. The primary key is the version check."""

from collections.abc import Sequence
from itertools import starmap

from msgspec import Struct
from sqlalchemy import Connection, bindparam, insert, select, update

from gamestore.history.records import Record
from gamestore.history.table import Entry
from gamestore.store.database import Database
from gamestore.store.schema import events, games

CHANNEL = "gamestore"  # PostgreSQL tells its listeners the number of each game that grows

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


def add_game(connection: Connection, entry: Entry) -> int:
    row = {"id": entry.id, "name": entry.name, "imported": entry.imported}
    connection.execute(insert(games), row)
    return int(connection.execute(select(games.c.number).where(games.c.id == entry.id)).scalar_one())


def mark_imported(connection: Connection, number: int) -> None:
    connection.execute(update(games).where(games.c.number == number).values(imported=True))


def append(database: Database, connection: Connection, number: int, records: Sequence[Record]) -> None:
    rows = map(lambda record: (number, record.seq, record.at, record.type, record.data, record.hash), records)
    connection.exec_driver_sql(database.sql(APPEND), list(rows))
    if not database.is_sqlite:
        connection.exec_driver_sql("SELECT pg_notify(%s, %s)", (CHANNEL, f"{number} {records[-1].seq}"))


def read(database: Database, connection: Connection, number: int) -> tuple[Record, ...]:
    return tuple(starmap(Record, database.rows(connection, RECORDS, number)))


def read_after(database: Database, connection: Connection, number: int, seq: int) -> Tail | None:
    rows = database.rows(connection, LATER, number, seq)
    last = connection.exec_driver_sql(database.sql(RECORD), (number, seq + len(rows))).first() if rows else None
    if last is None:
        return None
    types, data = zip(*rows, strict=True)
    return Tail(types, data, Record(*last))
