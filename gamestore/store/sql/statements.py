"""Hot statements, whose parameters go by position.

Each is compiled once. On SQLite it goes straight to the driver, which is done before SQLAlchemy has begun.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import ClauseElement, Connection, Insert

from gamestore.store.sql.engines import any_text

_compiled: dict[tuple[ClauseElement, str], str] = {}


def is_sqlite(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"


def lock(connection: Connection, purpose: str) -> None:
    """Wait until no other transaction is doing `purpose`. SQLite's writers take turns anyway."""
    if not is_sqlite(connection):
        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext(%s))", (f"gamestore {purpose}",))


def execute(connection: Connection, sql: str, *parameters: object) -> None:
    driver = connection.connection.driver_connection
    (driver.execute if isinstance(driver, sqlite3.Connection) else connection.exec_driver_sql)(sql, parameters)


def run(connection: Connection, statement: ClauseElement, *parameters: object) -> None:
    execute(connection, _sql(connection, statement), *parameters)


def insert(connection: Connection, statement: Insert, values: Iterable[tuple[object, ...]]) -> None:
    driver = connection.connection.driver_connection
    if isinstance(driver, sqlite3.Connection):
        driver.executemany(_sql(connection, statement), values)
    elif all_values := list(values):
        connection.exec_driver_sql(_sql(connection, statement), all_values)


def rows(connection: Connection, statement: ClauseElement, *parameters: object) -> Sequence[Any]:
    """It tries SQLite's own decoding first, which is quicker than `any_text`."""
    driver = connection.connection.driver_connection
    if isinstance(driver, sqlite3.Connection):
        driver.text_factory = str
        try:
            return driver.execute(_sql(connection, statement), parameters).fetchall()
        except sqlite3.OperationalError as error:
            if hasattr(error, "sqlite_errorcode"):  # a failure to decode is Python's own, and has none
                raise
        finally:
            driver.text_factory = any_text
    return connection.exec_driver_sql(_sql(connection, statement), parameters).all()


def _sql(connection: Connection, statement: ClauseElement) -> str:
    key = statement, connection.dialect.name
    if key not in _compiled:
        _compiled[key] = str(statement.compile(dialect=connection.dialect))
    return _compiled[key]
