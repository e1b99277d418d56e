"""Copying a database while games go on."""

import sqlite3
from contextlib import closing
from pathlib import Path

from gamestore.errors import StoreError
from gamestore.store.sql.database import Database
from gamestore.store.sql.driver_errors import CORRUPT


def copy(database: Database, empty_file: Path) -> None:
    """SQLite's own backup: one snapshot, while games go on. A corrupt one must not replace a good copy."""
    if not database.is_sqlite:
        raise StoreError("backup copies SQLite databases; for PostgreSQL, use pg_dump.")
    with database.connection() as connection:
        source = connection.connection.driver_connection
        assert isinstance(source, sqlite3.Connection)
        _, _, original = source.execute("PRAGMA database_list").fetchone()
        # It holds hidden cards, so nobody may read it who cannot read the original.
        empty_file.chmod(empty_file.stat().st_mode & (Path(original).stat().st_mode | 0o600))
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
