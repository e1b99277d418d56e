"""When each served game next needs a server, so that no server has to read the games to find out."""

from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from gamestore.gameplay.game_stream import GameStream
from gamestore.gameplay.timers import can_go_on_by_itself, seconds_until_due
from gamestore.store.database import Database
from gamestore.store.schema import events, wakeups

ADD = insert(wakeups)
REMOVE = delete(wakeups).where(wakeups.c.game_number == bindparam("number"))
LENGTH = select(func.max(events.c.seq)).where(events.c.game_number == wakeups.c.game_number).scalar_subquery()
DUE = select(wakeups.c.game_number, LENGTH).where(wakeups.c.due_at < bindparam("moment"))


def record(database: Database, connection: Connection, game: GameStream) -> None:
    if not can_go_on_by_itself(game.state):
        return
    database.run(connection, database.sql(REMOVE), (game.ref.number,))
    seconds = None if game.ref.imported else seconds_until_due(game.state)  # a copy must not play on by itself
    if seconds is not None:
        database.insert(connection, ADD, ((game.ref.number, last_event_time(game) + seconds),))


def due(database: Database, connection: Connection, moment: float) -> dict[int, int]:
    """The number and length of each game that should have gone on by this Unix time."""
    return dict(map(tuple, database.rows(connection, DUE, moment)))


def last_event_time(game: GameStream) -> float:
    try:
        return datetime.fromisoformat(game.last.at).timestamp()
    except ValueError:  # the audit checks only a time's form
        return 0.0
