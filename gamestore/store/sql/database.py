"""Connections and transactions, made to behave alike on SQLite and PostgreSQL."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from gamestore.errors import StoreError, UnwritableError
from gamestore.store.sql import statements
from gamestore.store.sql.driver_errors import CORRUPT, explained, is_busy
from gamestore.store.sql.engines import postgresql_engine, postgresql_settings, sqlite_engine
from gamestore.store.sql.locations import url_of, without_secrets, written
from gamestore.text import printable

RETRY_SECONDS = 0.05
# Whatever the server's default, what is read after taking a lock must include the work of the lock's last holder.
# The time limit frees the locks of a writer that has been cut off.
BEGIN_WRITING = """
BEGIN ISOLATION LEVEL READ COMMITTED;
SET LOCAL idle_in_transaction_session_timeout = '30s';
SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'
"""
BEGIN_READING = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"


class Database:
    def __init__(self, location: str | None) -> None:
        """`location` is a SQLite path or a SQLAlchemy URL. Without one, the user's data folder is used."""
        self.url = url_of(location)
        self.location = written(self.url)  # password and all
        self.public_location = written(without_secrets(self.url))
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.label = printable(str(self.url.database if self.is_sqlite else without_secrets(self.url).set(query={})))
        self.engine = sqlite_engine(self.url) if self.is_sqlite else postgresql_engine(self.url)
        # Each transaction makes its own settings, since a pooler may hand it to any session.
        self._settings = "" if self.is_sqlite else f"; {postgresql_settings(self.url, 'LOCAL')}"
        self._may_lack_wal = self.is_sqlite
        self.write_failed_at: float | None = None  # if the last write found it full or read-only

    def owns(self, path: Path) -> bool:
        """Whether this is one of a SQLite database's own files."""
        own = Path(str(self.url.database).removeprefix("file:")).resolve()
        return self.is_sqlite and str(path.resolve()) in map(
            lambda suffix: f"{own}{suffix}", ("", "-wal", "-shm", "-journal")
        )

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """Each statement on it is a transaction of its own."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            raise explained(error.orig, self.label) from error
        except sqlite3.Error as error:
            raise explained(error, self.label) from error
        except UnicodeDecodeError as error:  # SQLite's complaint about a broken schema quotes its bytes
            raise StoreError(CORRUPT.format(self.label)) from error

    def reading(self) -> AbstractContextManager[Connection]:
        """One snapshot, which holds up no writer."""
        return self._transaction("BEGIN" if self.is_sqlite else BEGIN_READING)

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        if self._may_lack_wal:  # a new database, or a restored backup
            with self.connection() as connection:
                _switch_to_wal(connection)
            self._may_lack_wal = False
        # In SQLite, a read that becomes a write fails at once, whatever the busy timeout.
        try:
            with self._transaction("BEGIN IMMEDIATE" if self.is_sqlite else BEGIN_WRITING) as connection:
                yield connection
        except UnwritableError:
            self.write_failed_at = time.monotonic()
            raise
        self.write_failed_at = None

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        # The drivers are in autocommit mode, since sqlite3 would send no BEGIN before a SELECT or DDL.
        with self.connection() as connection:
            statements.execute(connection, begin + self._settings)
            try:
                yield connection
                statements.execute(connection, "COMMIT")
            except BaseException:
                if not connection.invalidated:
                    with suppress(DBAPIError):  # a full disk has rolled back already
                        connection.exec_driver_sql("ROLLBACK")
                raise


def _switch_to_wal(connection: Connection) -> None:
    """The switch can fail without waiting when another process is making it too."""
    from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_fixed

    retrying = Retrying(
        retry=retry_if_exception(lambda error: isinstance(error, DBAPIError) and is_busy(error.orig)),
        stop=stop_after_delay(connection.exec_driver_sql("PRAGMA busy_timeout").scalar_one() / 1000),
        wait=wait_fixed(RETRY_SECONDS),
        reraise=True,
    )
    retrying(connection.exec_driver_sql, "PRAGMA journal_mode=WAL").close()
