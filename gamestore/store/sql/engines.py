"""From a URL to an engine that is set up for the log."""

import sqlite3
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.exc import ArgumentError

from gamestore.errors import StoreError
from gamestore.store.sql.locations import POSTGRESQL_FORM
from gamestore.text import printable

LOCK_WAIT_SECONDS = 10  # or the URL's `timeout`
LONGEST_LOCK_WAIT = 86_400


def sqlite_engine(url: URL) -> Engine:
    if "uri" not in url.query:
        _make_folder(Path(str(url.database)).parent)
    try:
        engine = create_engine(
            url.update_query_dict({"timeout": str(LOCK_WAIT_SECONDS), **url.query}),
            isolation_level="AUTOCOMMIT",
            pool_reset_on_return=None,
        )
    except (ArgumentError, TypeError, ValueError) as error:
        raise StoreError("The SQLite URL cannot be read; give a plain path, or sqlite:///PATH.") from error
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    connection.text_factory = any_text
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA fullfsync=ON")  # on macOS, a plain fsync stops at the drive's cache


def any_text(stored: bytes) -> str:
    """SQLite will hold text that is not UTF-8, and one such row must not hide the rest."""
    return stored.decode(errors="backslashreplace")


def postgresql_engine(url: URL) -> Engine:
    try:
        from gamestore.store.sql.postgresql import Connector

        connector = Connector(_lock_wait(url), postgresql_settings(url, "SESSION"))  # for a lone statement
        engine = create_engine(
            url.difference_update_query(("timeout",)),
            isolation_level="AUTOCOMMIT",
            paramstyle="format",
            pool_pre_ping=True,
            use_native_hstore=False,
        )
    except ImportError as error:
        raise StoreError("PostgreSQL needs a driver; install gamestore with its postgres extra.") from error
    except (ArgumentError, TypeError, ValueError) as error:
        raise StoreError(f"The PostgreSQL URL cannot be read; give {POSTGRESQL_FORM}.") from error
    event.listen(engine, "do_connect", connector.connect)
    return engine


def postgresql_settings(url: URL, scope: Literal["SESSION", "LOCAL"]) -> str:
    """The statements that overrule the server's defaults. With fewer digits, a rating would come back rounded."""
    return f"SET {scope} lock_timeout = {max(round(_lock_wait(url) * 1000), 1)}; SET {scope} extra_float_digits = 3"


def _lock_wait(url: URL) -> float:
    seconds = float(str(url.query.get("timeout", LOCK_WAIT_SECONDS)))
    if not 0 < seconds <= LONGEST_LOCK_WAIT:
        raise ValueError(seconds)
    return seconds


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = f"{printable(str(folder))} cannot be made ({error.strerror})"
        raise StoreError(f"The database's folder {cause}; name another place for it.") from error
