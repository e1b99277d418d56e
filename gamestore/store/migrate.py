"""Bringing a database up to date, after making sure that it is ours."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

from sqlalchemy import Connection, inspect

from gamestore.errors import StoreError
from gamestore.store import maintenance
from gamestore.store.caches import snapshots
from gamestore.store.database import Database
from gamestore.store.driver_errors import NARROW_ENCODING
from gamestore.store.schema import REVISION

# A host may put extensions in every new database, and their tables are no sign of another program.
TABLES_IN_SCHEMA = """
SELECT relname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE nspname = current_schema() AND relkind IN ('r', 'p')
AND pg_class.oid NOT IN (SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e')
"""


def ensure_current(database: Database) -> None:
    with database.reading() as connection:
        if _revision(database, connection) == REVISION:
            return
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config()
    config.set_main_option("script_location", str(files("gamestore.migrations")).replace("%", "%%"))
    with migrating(database) as connection:
        config.attributes["connection"] = connection
        try:
            command.upgrade(config, "head")
        except CommandError as error:  # a revision that no release has had
            raise _foreign(database) from error


@contextmanager
def migrating(database: Database) -> Iterator[Connection]:
    """One transaction for a whole upgrade, so that a second process waits and a killed one leaves nothing."""
    with database.reading() as connection:
        _revision(database, connection)
    with database.writing() as connection:
        database.advisory_lock(connection, "migration")
        before = _revision(database, connection)
        if before is None and not _holds_any_text(database, connection):
            raise StoreError(NARROW_ENCODING.format(database.label))
        yield connection
        is_upgraded = before not in (None, REVISION) and _revision(database, connection) == REVISION
        if is_upgraded:
            maintenance.complete_upgrade(database, connection)
    if is_upgraded:
        snapshots.renew(database)


def _holds_any_text(database: Database, connection: Connection) -> bool:
    """SQL_ASCII converts nothing, so it keeps our UTF-8 as it is."""
    return database.is_sqlite or connection.exec_driver_sql("SHOW server_encoding").scalar() in ("UTF8", "SQL_ASCII")


def _revision(database: Database, connection: Connection) -> str | None:
    """Alembic's revision, or None for an empty database. Any other database is refused untouched.

    It needs a transaction, or tables that another process makes between two of its reads would look foreign.
    """
    has_version = inspect(connection).has_table("alembic_version")
    query = "SELECT max(version_num) FROM alembic_version"
    revision = connection.exec_driver_sql(query).scalar() if has_version else None
    if revision is None and _occupants(database, connection) <= {"alembic_version"}:
        return None
    if not str(revision).startswith("gamestore_"):
        raise _foreign(database)
    if str(revision) > REVISION:
        raise StoreError(f"{database.label} is from a newer release, so it was left alone; upgrade gamestore.")
    return str(revision)


def _occupants(database: Database, connection: Connection) -> set[str]:
    """What is already in the place where our tables would go."""
    if database.is_sqlite:
        inspector = inspect(connection)
        return {*inspector.get_table_names(), *inspector.get_view_names()}
    return set(connection.exec_driver_sql(TABLES_IN_SCHEMA).scalars())


def _foreign(database: Database) -> StoreError:
    return StoreError(f"{database.label} is another program's database, so it was left alone; name another.")
