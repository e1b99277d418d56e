"""Alembic's entry point, both for gamestore's first use of a database and for the `alembic` command."""

import os

from alembic import context
from alembic.operations import MigrationScript
from alembic.util import CommandError
from sqlalchemy import Connection

from gamestore.errors import StoreError
from gamestore.features import FEATURES
from gamestore.store.migrate import REVISION, migrating, number_of
from gamestore.store.schema import metadata
from gamestore.store.sql.database import Database


def numbered(_context: object, _revision: object, scripts: list[MigrationScript]) -> None:
    """gamestore knows its own databases by their revisions' names, so a new one gets the next."""
    scripts[0].rev_id = f"gamestore_{number_of(REVISION) + 1:04}"


def migrate(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, process_revision_directives=numbered)
    context.run_migrations()


def migrate_named_database() -> None:
    named = context.get_x_argument(as_dictionary=True).get("db") or context.config.get_main_option("sqlalchemy.url")
    try:
        with migrating(Database(named or os.environ.get("GAMESTORE_DB")), FEATURES) as connection:
            migrate(connection)
    except StoreError as error:
        raise CommandError(str(error)) from error


if context.is_offline_mode():
    raise CommandError("An upgrade reads the games to write their journal, so it cannot be a script; leave out --sql.")
if "connection" in context.config.attributes:
    migrate(context.config.attributes["connection"])
else:
    migrate_named_database()
