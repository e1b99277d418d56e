"""Looking after a database as a whole. Neither job changes an event."""

import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

from sqlalchemy import Connection

from gamestore.errors import StoreError
from gamestore.history.audit import audit
from gamestore.history.summary import summary
from gamestore.history.table import Entry
from gamestore.store import catalogue, log, summaries
from gamestore.store.database import Database
from gamestore.store.failures import CORRUPT
from gamestore.store.schema import CACHES, metadata


def copy(database: Database, empty_file: Path) -> None:
    """SQLite's own backup: one snapshot, while games go on. A corrupt one must not replace a good copy."""
    if not database.is_sqlite:
        raise StoreError("backup copies SQLite databases; for PostgreSQL, use pg_dump.")
    with database.connection() as connection:
        source = connection.connection.driver_connection
        assert isinstance(source, sqlite3.Connection)
        try:
            with closing(sqlite3.connect(empty_file)) as target:
                source.backup(target)
                target.execute("PRAGMA journal_mode=DELETE")  # unlike WAL, it can be read in a read-only folder
                is_whole = target.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
        except sqlite3.OperationalError as error:
            raise StoreError(f"The copy cannot be written ({error}); free some space, or name another file.") from error
        except sqlite3.DatabaseError:
            is_whole = False
    if not is_whole:
        raise StoreError(CORRUPT.format(database.label))


def rebuild_caches(database: Database) -> int:
    """Drop the caches and make them again from each log's valid prefix. Gives the number of games."""
    with database.writing() as connection:
        metadata.drop_all(connection, CACHES)
        metadata.create_all(connection, CACHES)
        entries = catalogue.between(connection, catalogue.numbers(connection))
        return sum(map(partial(_cache, database, connection), entries))


def _cache(database: Database, connection: Connection, entry: Entry) -> bool:
    valid = audit(log.read(database, connection, entry.number), entry).log
    if valid:
        summaries.record(database, connection, entry.number, summary(valid.table))
    return valid is not None
