"""Alembic's entry point, both for gamestore's first use of a database and for the `alembic` command."""

import os

from alembic import context
from alembic.util import CommandError
from sqlalchemy import Connection

from gamestore.errors import StoreError
from gamestore.store.database import Database
from gamestore.store.migrate import migrating
from gamestore.store.schema import metadata


def migrate(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata)
    context.run_migrations()


def migrate_named_database() -> None:
    named = context.get_x_argument(as_dictionary=True).get("db") or context.config.get_main_option("sqlalchemy.url")
    try:
        with migrating(Database(named or os.environ.get("GAMESTORE_DB"))) as connection:
            migrate(connection)
    except StoreError as error:
        raise CommandError(str(error)) from error


if "connection" in context.config.attributes:
    migrate(context.config.attributes["connection"])
else:
    migrate_named_database()
