"""Where a database is: from what was typed to a URL, and back to words that hold no password."""

import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from gamestore.errors import StoreError
from gamestore.files.paths import typed_path
from gamestore.text import printable

POSTGRESQL_FORM = "postgresql+psycopg://USER@HOST/NAME"
IN_MEMORY = "A database in memory would lose every game; give a file's path."
SECRET_PARAMETERS = ("password", "sslpassword", "oauth_client_secret", "scram_client_key", "scram_server_key")
# Either would be taken for a file's name, and a password in it for a part of that name.
MISTAKEN_FOR_A_PATH = re.compile(r"^(?:host|hostaddr|port|dbname|user|password) ?=|^postgres(?:ql)?(?:\+\w+)?:")
AT_SIGN_IN_PASSWORD = re.compile(r"://[^:/]*:[^@]*@(?:[^?]*|[^=]*)@")  # its end would be taken for the host


def url_of(location: str | None) -> URL:
    """It opens the same database from any folder. The default is in the user's data folder."""
    if location is not None and not location.strip():  # as from a shell variable that was never set
        raise StoreError("The database's name is empty; give a path or a URL, or leave it out for the default.")
    if location and "://" in location:
        return _checked(_parsed(location))
    if location and MISTAKEN_FOR_A_PATH.match(location):
        raise StoreError(f"A PostgreSQL database is named by a URL; give {POSTGRESQL_FORM}.")
    if location == ":memory:" and not Path(location).exists():  # the first release made a file of that name
        raise StoreError(IN_MEMORY)
    return URL.create("sqlite", database=_absolute(location or _default_path()))


def written(url: URL) -> str:
    """As `--db` takes it, password and all."""
    is_plain_file = url.get_backend_name() == "sqlite" and not url.query
    return str(url.database) if is_plain_file else url.render_as_string(hide_password=False)


def without_secrets(url: URL) -> URL:
    bare = URL.create(url.drivername, url.username, None, url.host, url.port, url.database, url.query)
    return bare.difference_update_query(SECRET_PARAMETERS)


def is_missing_file(url: URL) -> bool:
    return url.get_backend_name() == "sqlite" and not Path(str(url.database).removeprefix("file:")).exists()


def _default_path() -> str:
    from platformdirs import user_data_path

    return str(user_data_path("gamestore", appauthor=False) / "games.db")


def _parsed(location: str) -> URL:
    if AT_SIGN_IN_PASSWORD.search(location):
        raise StoreError("The database URL has an @ too many; in a password, write it as %40.")
    try:
        return make_url(location.strip())
    except (ArgumentError, ValueError) as error:
        raise StoreError(f"The database URL cannot be read; give a path, or {POSTGRESQL_FORM}.") from error


def _checked(url: URL) -> URL:
    if "\0" in (url.database or ""):
        raise StoreError("The database URL has %00 in its path; leave that out.")
    if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername not in ("sqlite", "sqlite+pysqlite"):
        raise StoreError(f"gamestore cannot use {printable(url.drivername)}; give a SQLite path or {POSTGRESQL_FORM}.")
    if not url.database or url.database.removeprefix("file:") == ":memory:" or url.query.get("mode") == "memory":
        raise StoreError(IN_MEMORY)
    if "uri" in url.query:  # SQLite reads it, and knows no `~`
        return url.set(database=re.sub(r"(?<=^file:)~.*", lambda home: typed_path(home[0]).as_posix(), url.database))
    return url.set(database=_absolute(url.database))


def _absolute(typed: str) -> str:
    try:
        return str(typed_path(typed).absolute())
    except OSError as error:
        raise StoreError(f"The folder of {printable(typed)} cannot be found; give the database's full path.") from error
