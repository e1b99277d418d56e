"""Hearing from PostgreSQL that a game has grown, whichever process wrote to it."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Event, Thread
from typing import Any

from gamestore.errors import StoreError
from gamestore.sequences import each, until
from gamestore.store.database import Database
from gamestore.store.event_log import CHANNEL

PAUSE_SECONDS = 0.5
PING_SECONDS = 10


class Listener:
    """Calls `grown(game_number, length)` from a thread of its own, or `other_grown(name)` for any other stream.

    What it misses while reconnecting is lost.
    """

    def __init__(
        self,
        database: Database,
        grown: Callable[[int, int], object] = lambda *_: None,
        other_grown: Callable[[str], object] = lambda _: None,
    ) -> None:
        self._database = database
        self._grown = grown
        self._other_grown = other_grown
        self._next_ping = 0.0
        self._stopped = Event()
        self._thread = Thread(target=until, args=(self._connect_and_listen,), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stopped.set()
        self._thread.join(2 * PAUSE_SECONDS)

    def _connect_and_listen(self) -> bool:
        import psycopg

        with suppress(StoreError, psycopg.Error), self._database.connection() as connection:
            try:
                connection.exec_driver_sql(f"LISTEN {CHANNEL}")
                until(partial(self._listen, connection.connection.driver_connection))
            finally:
                connection.invalidate()  # or it would go back to the pool still listening
        return self._stopped.wait(PAUSE_SECONDS)

    def _listen(self, connection: Any) -> bool:
        each(lambda notice: self._heard(notice.payload), connection.notifies(timeout=PAUSE_SECONDS))
        if time.monotonic() > self._next_ping:  # a dead connection is as quiet as an idle database
            connection.execute("SELECT 1")
            self._next_ping = time.monotonic() + PING_SECONDS
        return self._stopped.is_set()

    def _heard(self, payload: str) -> None:
        key, _, length = payload.partition(" ")
        if key.isdecimal() and length.isdecimal():
            self._grown(int(key), int(length))
        else:
            self._other_grown(key)
