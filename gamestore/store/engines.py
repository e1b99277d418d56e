"""From a path or a URL to an engine that is set up for the log."""

import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from gamestore.errors import StoreError
from gamestore.text import printable

LOCK_WAIT_SECONDS = 10


def _default_path() -> str:
    from platformdirs import user_data_path

    return str(user_data_path("gamestore", appauthor=False) / "games.db")


def absolute(given: str | None) -> str:
    """A location that opens the same database from any process. The default is in the user's data folder."""
    location = given or _default_path()
    try:
        return location if "://" in location else str(Path(location).expanduser().absolute())
    except (OSError, RuntimeError) as error:
        raise StoreError(f"The folder of {printable(location)} cannot be found; give a full path with --db.") from error


def url_of(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=location)
    try:
        url = make_url(location)
    except (ArgumentError, ValueError) as error:
        raise StoreError(
            "The database URL cannot be read; give a path, or postgresql+psycopg://USER@HOST/NAME."
        ) from error
    if "\0" in (url.database or ""):
        raise StoreError("The database URL has %00 in its path; leave that out.")
    if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername not in ("sqlite", "sqlite+pysqlite"):
        raise StoreError(f"gamestore cannot use {printable(url.drivername)}; give a SQLite path or a PostgreSQL URL.")
    if url.database in (None, "", ":memory:"):
        raise StoreError("A database in memory would lose every game; give a file's path.")
    return url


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
        engine = create_engine(
            url.update_query_dict({"connect_timeout": str(LOCK_WAIT_SECONDS), **url.query}),
            isolation_level="AUTOCOMMIT",
            paramstyle="format",
            pool_pre_ping=True,
        )
    except ImportError as error:
        raise StoreError("PostgreSQL needs a driver; install gamestore with its postgres extra.") from error
    except (ArgumentError, TypeError, ValueError) as error:
        raise StoreError("The PostgreSQL URL cannot be read; give postgresql+psycopg://USER@HOST/NAME.") from error
    event.listen(engine, "connect", _prepare_postgresql)
    return engine


def _prepare_postgresql(connection: Any, _record: Any) -> None:
    connection.execute(f"SET lock_timeout = '{LOCK_WAIT_SECONDS}s'")


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = f"{printable(str(folder))} cannot be made ({error.strerror})"
        raise StoreError(f"The database's folder {cause}; name another place with --db.") from error
