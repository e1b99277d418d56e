"""PostgreSQL connections that rest on none of the server's defaults, and never wait for ever."""

import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Self, cast

import psycopg
from more_itertools import side_effect
from psycopg.errors import ConnectionFailure, ConnectionTimeout

from gamestore.store.sql.watchdog import Watchdog

RETRY_PAUSE_SECONDS = 1
# The URL can overrule these. Keep-alives stop a firewall from forgetting a quiet connection.
DEFAULTS: dict[str, Any] = {"connect_timeout": 5, "keepalives_idle": 30, "application_name": "gamestore"}

# It warns of each pipeline that an error cuts short, and the error itself is explained already.
logging.getLogger("psycopg").addHandler(logging.NullHandler())


class Connector:
    def __init__(self, lock_wait: float, settings: str) -> None:
        self._patience = 1.5 * max(lock_wait, 1)  # a wait for a lock is silent too
        self._settings = settings
        self._next_try = 0.0

    def connect(self, _dialect: object, _record: object, arguments: list[str], given: dict[str, Any]) -> "_Connection":
        """For SQLAlchemy's `do_connect`."""
        if time.monotonic() < self._next_try:  # or each request in a queue would wait out the time limit in its turn
            raise ConnectionTimeout("connection timeout expired")
        options: dict[str, Any] = DEFAULTS | given | {"client_encoding": "UTF8", "cursor_factory": _WatchedCursor}
        try:
            # A pooler may hand each transaction to another session, which would lack a prepared statement.
            connection = _Connection.connect(*arguments, autocommit=True, prepare_threshold=None, **options)
        except ConnectionTimeout:
            self._next_try = time.monotonic() + RETRY_PAUSE_SECONDS
            raise
        connection.watchdog = Watchdog(self._patience)
        connection.execute(self._settings.encode())
        return connection


class _Connection(psycopg.Connection[Any]):
    watchdog: Watchdog


class _WatchedCursor(psycopg.Cursor[Any]):
    """libpq has no time limit for an answer: its keep-alives and `tcp_user_timeout` miss a frozen server or proxy."""

    def execute(self, *arguments: Any, **options: Any) -> Self:
        with self._watched():
            return super().execute(*arguments, **options)

    def executemany(self, query: Any, params_seq: Iterable[Any], **options: Any) -> None:
        with self._watched() as watchdog:
            super().executemany(query, side_effect(watchdog.renew, params_seq), **options)

    @contextmanager
    def _watched(self) -> Iterator[Watchdog]:
        watchdog = cast(_Connection, self.connection).watchdog
        try:
            with watchdog.watching(self.connection.fileno()):
                yield watchdog
        except psycopg.OperationalError as error:
            if not watchdog.has_fired:
                raise
            self.connection.close()
            raise ConnectionFailure(f"no answer in {watchdog.seconds:g} s") from error
