"""When each served game next needs a server, so that no server has to read the games to find out."""

from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from gamestore.core.audit import Fault
from gamestore.core.projection import Projection
from gamestore.core.stream import Stream
from gamestore.play.game_stream import GAME, GameStream, is_imported
from gamestore.play.timers import can_go_on_by_itself, seconds_until_due
from gamestore.store.event_log import Key
from gamestore.store.projections import SqlProjection, out_of_step
from gamestore.store.schema import events, wakeups
from gamestore.store.sql import statements

ADD = insert(wakeups)
REMOVE = delete(wakeups).where(wakeups.c.game_number == bindparam("number"))
OF_GAME = select(wakeups).where(wakeups.c.game_number == bindparam("number"))
LENGTH = select(func.max(events.c.seq)).where(events.c.game_number == wakeups.c.game_number).scalar_subquery()
DUE = select(wakeups.c.game_number, LENGTH).where(wakeups.c.due_at < bindparam("moment"))


def _update(connection: Connection, game: GameStream, _since: int) -> None:
    if not can_go_on_by_itself(game.state):
        return
    statements.run(connection, REMOVE, game.ref.key)
    statements.insert(connection, ADD, _derived(game))


def _check(connection: Connection, game: GameStream) -> Fault | None:
    stored = tuple(map(tuple, statements.rows(connection, OF_GAME, game.ref.key)))
    return None if stored == _derived(game) else out_of_step("the times that the log gives for its bots and timer")


def _derived(game: GameStream) -> tuple[tuple[object, float], ...]:
    goes_on = can_go_on_by_itself(game.state) and not is_imported(game.ref)  # a copy must not play on by itself
    seconds = seconds_until_due(game.state) if goes_on else None
    return () if seconds is None else ((game.ref.key, last_event_time(game) + seconds),)


def due(connection: Connection, moment: float) -> dict[Key, int]:
    """The number and length of each game that should have gone on by this Unix time."""
    return dict(map(tuple, statements.rows(connection, DUE, moment)))


def last_event_time(stream: Stream[Any]) -> float:
    try:
        return datetime.fromisoformat(stream.last.at).timestamp()
    except ValueError:  # the audit checks only a time's form
        return 0.0


WAKEUPS: SqlProjection = Projection(version=2, category=GAME, tables=(wakeups.name,), update=_update, check=_check)
