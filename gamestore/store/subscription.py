"""Hearing that streams have grown, whichever process wrote to them.

That is how a gathering learns from the journal that its game has ended, so a GET never writes.
"""

import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from threading import Event, Thread
from typing import Any, TypeAlias

from more_itertools import chunked
from sqlalchemy import Connection

from gamestore.errors import StoreError
from gamestore.sequences import each, until
from gamestore.store import lookup
from gamestore.store.event_log import CHANNEL, Key
from gamestore.store.sql.database import Database

POLL_SECONDS = 0.2  # on SQLite, which cannot notify
RECHECK_SECONDS = 2.0  # on PostgreSQL, for a lost notification, and since a dead connection is as quiet as an idle one
MOST_PARAMETERS = 900

Versions: TypeAlias = Mapping[Key, int]


@contextmanager
def subscribe(
    database: Database, followed: Callable[[], Collection[Key]], heard: Callable[[Versions], object]
) -> Iterator[None]:
    """Tell `heard` the versions of the `followed` streams, from a thread. It may hear one twice, or hear of others."""
    stopped = Event()

    def poll(connection: Connection) -> None:
        each(lambda keys: heard(lookup.versions(connection, keys)), chunked(followed(), MOST_PARAMETERS))

    def look() -> bool:
        with suppress(StoreError), database.connection() as connection:
            if database.is_sqlite:
                poll(connection)
            else:
                _listen(connection, partial(poll, connection), heard, stopped)
        return stopped.wait(POLL_SECONDS)

    thread = Thread(target=until, args=(look,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join(5 * POLL_SECONDS)


def _listen(
    connection: Connection, poll: Callable[[], None], heard: Callable[[Versions], object], stopped: Event
) -> None:
    import psycopg

    driver: Any = connection.connection.driver_connection

    def hear_until(deadline: float) -> bool:
        each(lambda notice: heard(_noticed(notice.payload)), driver.notifies(timeout=POLL_SECONDS))
        return stopped.is_set() or time.monotonic() > deadline

    def poll_then_hear() -> bool:
        poll()
        until(partial(hear_until, time.monotonic() + RECHECK_SECONDS))
        return stopped.is_set()

    try:
        with suppress(psycopg.Error):
            connection.exec_driver_sql(f"LISTEN {CHANNEL}")
            until(poll_then_hear)
    finally:
        connection.invalidate()  # or it would go back to the pool still listening


def _noticed(payload: str) -> Versions:
    key, _, version = payload.partition(" ")
    return {int(key) if key.isdecimal() else key: int(version)} if version.isdecimal() else {}
