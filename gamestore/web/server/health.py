"""Whether this server can take moves just now."""

import asyncio
import shutil
import time
from pathlib import Path

from sqlalchemy import Connection

from gamestore.errors import StoreError, UnavailableError
from gamestore.store import lookup
from gamestore.store.migrate import check_still_current
from gamestore.store.sql.database import Database
from gamestore.web.server.limits import HEALTH_SECONDS
from gamestore.web.server.live.live_games import LiveGames

LEAST_FREE_BYTES = 1_000_000
FAILURE_SECONDS = 30  # or a balancer would send no more moves, and nothing would show that it had recovered


async def check_health(live_games: LiveGames) -> None:
    database = live_games.writer.database
    try:
        await asyncio.wait_for(live_games.query(_probe), HEALTH_SECONDS)
    except TimeoutError as error:
        raise UnavailableError(f"The database gave no answer in {HEALTH_SECONDS} s.") from error
    if database.write_failed_at is not None and time.monotonic() < database.write_failed_at + FAILURE_SECONDS:
        raise StoreError(f"The last write to {database.label} failed.")
    if _is_disk_full(database):
        raise StoreError(f"The disk that holds {database.label} is full.")


def _probe(connection: Connection) -> None:
    check_still_current(connection)
    lookup.numbers(connection)


def _is_disk_full(database: Database) -> bool:
    folder = Path(str(database.url.database)).parent
    return database.is_sqlite and folder.is_dir() and shutil.disk_usage(folder).free < LEAST_FREE_BYTES
