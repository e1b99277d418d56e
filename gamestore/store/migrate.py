"""Bringing a database up to date, after making sure that it is ours."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

from more_itertools import repeatfunc
from sqlalchemy import Connection, inspect
from sqlalchemy.exc import OperationalError

from gamestore.errors import StoreError
from gamestore.store.database import LOCK_WAIT_SECONDS, Database
from gamestore.store.schema import REVISION

RETRY_SECONDS = 0.05


def ensure_current(database: Database) -> None:
    with database.connection() as connection:
        if _revision(database, connection) == REVISION:
            return
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(files("gamestore.migrations")).replace("%", "%%"))
    with migrating(database) as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


@contextmanager
def migrating(database: Database) -> Iterator[Connection]:
    """One transaction for a whole upgrade, so that a second process waits and a killed one leaves nothing."""
    with database.connection() as connection:
        _revision(database, connection)
        if database.is_sqlite:
            _switch_to_wal(connection)
    with database.writing() as connection:
        database.take_turn(connection, "migration")
        _revision(database, connection)
        yield connection


def _revision(database: Database, connection: Connection) -> str | None:
    """Alembic's revision, or None for an empty database. Any other database is refused untouched."""
    tables = set(inspect(connection).get_table_names())
    query = "SELECT max(version_num) FROM alembic_version"
    revision = connection.exec_driver_sql(query).scalar() if "alembic_version" in tables else None
    if revision is None and tables <= {"alembic_version"}:
        return None
    if not str(revision).startswith("gamestore_"):
        raise StoreError(
            f"{database.label} is another program's database, so it was left alone; name another with --db."
        )
    if str(revision) > REVISION:
        raise StoreError(f"{database.label} is from a newer release, so it was left alone; upgrade gamestore.")
    return str(revision)


def _switch_to_wal(connection: Connection) -> None:
    """The switch can fail without waiting when another process is making it too."""
    deadline = time.monotonic() + LOCK_WAIT_SECONDS

    def attempt() -> bool:
        try:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL").close()
        except OperationalError as error:
            if "locked" not in str(error.orig) or time.monotonic() > deadline:
                raise
            time.sleep(RETRY_SECONDS)
            return False
        return True

    any(repeatfunc(attempt))
