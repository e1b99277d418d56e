"""Bringing a database up to date, after making sure that it is ours."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DBAPIError

from gamestore.errors import OutOfDateError, StoreError
from gamestore.sequences import find
from gamestore.store.entry_points import malformed_entry_points_hidden
from gamestore.store.projections import Features
from gamestore.store.sql import statements
from gamestore.store.sql.database import Database
from gamestore.store.sql.driver_errors import NARROW_ENCODING
from gamestore.store.upgrade import complete_upgrade
from gamestore.text import quoted

# A host may put extensions in every new database, and their tables are no sign of another program.
TABLES_IN_SCHEMA = """
SELECT relname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE nspname = current_schema() AND relkind IN ('r', 'p')
AND pg_class.oid NOT IN (SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e')
"""


_REVISIONS = files("gamestore.migrations") / "versions"
# Alembic's head. Reading it from the files' names saves loading Alembic at every start.
REVISION: str = max(re.findall(r"gamestore_\d{4}", " ".join(map(lambda file: file.name, _REVISIONS.iterdir()))))
STORED_REVISION = text("SELECT version_num FROM alembic_version")
OUT_OF_DATE = (
    "This gamestore is out of date: a newer release has upgraded its database. Upgrade it, and start it again."
)
UPGRADED = (
    "Upgraded the database %s, which older releases can no longer use; upgrade and restart any server that has it open."
)


def number_of(revision: str) -> int:
    return int(revision.removeprefix("gamestore_"))


def is_current(database: Database) -> bool:
    with database.reading() as connection:
        return _revision(database, connection) == REVISION


def check_still_current(connection: Connection) -> None:
    """A server runs for a long time, and must not write by rules that a newer release has replaced."""
    if list(map(tuple, statements.rows(connection, STORED_REVISION))) != [(REVISION,)]:
        raise OutOfDateError(OUT_OF_DATE)


def ensure_current(database: Database, features: Features) -> None:
    if is_current(database):
        return
    with malformed_entry_points_hidden():
        from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config()
    config.set_main_option("script_location", str(files("gamestore.migrations")).replace("%", "%%"))
    with migrating(database, features) as connection:
        config.attributes["connection"] = connection
        try:
            command.upgrade(config, "head")
        except CommandError as error:  # a revision that no release has had
            raise _foreign(database) from error


@contextmanager
def migrating(database: Database, features: Features) -> Iterator[Connection]:
    """One transaction for a whole upgrade, so that a second process waits and a killed one leaves nothing."""
    is_current(database)  # which refuses another program's database before anything is locked
    with database.writing() as connection:
        statements.lock(connection, "migration")
        before, views = _revision(database, connection), inspect(connection).get_view_names()
        if before is None and not _holds_any_text(connection):
            raise StoreError(NARROW_ENCODING.format(database.label))
        try:
            yield connection
        except DBAPIError as error:
            _blame_a_view(database, views, str(error.orig))
            raise
        is_upgraded = before != REVISION and _revision(database, connection) == REVISION
        if is_upgraded:
            complete_upgrade(connection, features, number_of(before or REVISION))
    if is_upgraded and before:
        logging.getLogger("gamestore").warning(UPGRADED, database.label)


def _blame_a_view(database: Database, views: list[str], failure: str) -> None:
    view = find(lambda name: re.search(rf'view "?{re.escape(name)}\b', failure), views)
    if view:
        raise StoreError(
            f"{database.label} cannot be upgraded while your view {quoted(view)} reads its tables, so it was left "
            "alone; drop that view, run this again, and then make the view anew."
        )


def _holds_any_text(connection: Connection) -> bool:
    """SQL_ASCII converts nothing, so it keeps our UTF-8 as it is."""
    return statements.is_sqlite(connection) or connection.exec_driver_sql("SHOW server_encoding").scalar() in (
        "UTF8",
        "SQL_ASCII",
    )


def _revision(database: Database, connection: Connection) -> str | None:
    """Alembic's revision, or None for an empty database. Any other database is refused untouched.

    It needs a transaction, or tables that another process makes between two of its reads would look foreign.
    """
    has_version = inspect(connection).has_table("alembic_version")
    query = "SELECT max(version_num) FROM alembic_version"
    revision = connection.exec_driver_sql(query).scalar() if has_version else None
    if revision is None and _occupants(connection) <= {"alembic_version"}:
        return None
    if not str(revision).startswith("gamestore_"):
        raise _foreign(database)
    if str(revision) > REVISION:
        raise StoreError(f"{database.label} is from a newer release, so it was left alone; upgrade gamestore.")
    return str(revision)


def _occupants(connection: Connection) -> set[str]:
    """What is already in the place where our tables would go."""
    if statements.is_sqlite(connection):
        inspector = inspect(connection)
        return {*inspector.get_table_names(), *inspector.get_view_names()}
    return set(connection.exec_driver_sql(TABLES_IN_SCHEMA).scalars())


def _foreign(database: Database) -> StoreError:
    return StoreError(f"{database.label} is another program's database, so it was left alone; name another.")
