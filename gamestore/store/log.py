"""Appending to the log and reading it back. The primary key is the version check."""

from collections.abc import Sequence
from itertools import starmap

from msgspec import Struct
from sqlalchemy import Connection, LargeBinary, bindparam, cast, insert, select, update
from sqlalchemy.exc import OperationalError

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
    try:
        return tuple(starmap(Record, connection.exec_driver_sql(database.sql(RECORDS), (number,)).all()))
    except OperationalError as error:
        if "UTF-8" not in str(error.orig):
            raise
        return _read_damaged_text(connection, number)


def read_after(database: Database, connection: Connection, number: int, seq: int) -> Tail | None:
    rows = connection.exec_driver_sql(database.sql(LATER), (number, seq)).all()
    last = connection.exec_driver_sql(database.sql(RECORD), (number, seq + len(rows))).first() if rows else None
    if last is None:
        return None
    types, data = zip(*rows, strict=True)
    return Tail(types, data, Record(*last))


def _read_damaged_text(connection: Connection, number: int) -> tuple[Record, ...]:
    """SQLite will hold text that is not UTF-8. Read it anyway, so that audit can name the event."""

    def record(seq: int, at: bytes, kind: bytes, data: bytes, chain_hash: bytes) -> Record:
        at_text, type_text, data_text = map(lambda raw: raw.decode(errors="replace"), (at, kind, data))
        return Record(seq, at_text, type_text, data_text, chain_hash)

    as_bytes = map(lambda column: cast(column, LargeBinary), events.c[2:])
    query = RECORDS.with_only_columns(events.c.seq, *as_bytes)
    return tuple(starmap(record, connection.execute(query, {"number": number})))
