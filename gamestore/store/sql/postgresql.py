"""PostgreSQL connections that rest on none of the server's defaults, and never wait for ever."""

import logging
import time
from collections.abc import Generator
from typing import Any, TypeVar

import psycopg
from psycopg.errors import ConnectionFailure, ConnectionTimeout

T = TypeVar("T")

LONGEST_LOCK_WAIT = 86_400
RETRY_PAUSE_SECONDS = 1
# The URL can overrule these. Keep-alives stop a firewall from forgetting a quiet connection.
DEFAULTS: dict[str, Any] = {"connect_timeout": 5, "keepalives_idle": 30, "application_name": "gamestore"}
SETTINGS = """
SELECT set_config('lock_timeout', %s, false),
       set_config('extra_float_digits', '3', false), -- or a rating would come back rounded
       CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', false) END
"""

# It warns of each pipeline that an error cuts short, and the error itself is explained already.
logging.getLogger("psycopg").addHandler(logging.NullHandler())


class Connector:
    def __init__(self, lock_wait: float) -> None:
        if not 0 < lock_wait <= LONGEST_LOCK_WAIT:
            raise ValueError(lock_wait)
        self._lock_wait = lock_wait
        self._next_try = 0.0

    def connect(self, _dialect: object, _record: object, arguments: list[str], given: dict[str, Any]) -> "_Connection":
        """For SQLAlchemy's `do_connect`."""
        if time.monotonic() < self._next_try:  # or each request in a queue would wait out the time limit in its turn
            raise ConnectionTimeout("connection timeout expired")
        options: dict[str, Any] = DEFAULTS | given | {"client_encoding": "UTF8"}
        try:
            # A pooler may hand each transaction to another session, which would lack a prepared statement.
            connection = _Connection.connect(*arguments, autocommit=True, prepare_threshold=None, **options)
        except ConnectionTimeout:
            self._next_try = time.monotonic() + RETRY_PAUSE_SECONDS
            raise
        connection.patience = 1.5 * max(self._lock_wait, 1)  # a wait for a lock is silent too
        connection.execute(SETTINGS, (f"{max(round(self._lock_wait * 1000), 1)}ms",))
        return connection


class _Connection(psycopg.Connection[Any]):
    """libpq has no time limit for an answer, and keep-alives see nothing wrong with a frozen server or proxy."""

    patience: float

    def wait(self, gen: Generator[Any, Any, T], *arguments: Any, **options: Any) -> T:
        try:
            return super().wait(_Impatient(gen, self.patience), *arguments, **options)
        except TimeoutError:
            self.close()
            raise ConnectionFailure(f"no answer in {self.patience:g} s") from None


class _Impatient(Generator[Any, Any, T]):
    """psycopg resumes an exchange when its socket is ready, and ten times a second when it is not."""

    def __init__(self, exchange: Generator[Any, Any, T], patience: float) -> None:
        self._exchange = exchange
        self._patience = patience
        self._heard_at = time.monotonic()

    def send(self, ready: Any) -> Any:
        if ready:
            self._heard_at = time.monotonic()
        elif time.monotonic() - self._heard_at > self._patience:
            raise TimeoutError
        return self._exchange.send(ready)

    def throw(self, *error: Any) -> Any:
        return self._exchange.throw(*error)
