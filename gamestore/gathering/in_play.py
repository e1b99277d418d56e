"""The game that each gathering is waiting for, so that the end of a game can find its gathering."""

from sqlalchemy import Connection, delete, insert, select

from gamestore.core.audit import Fault
from gamestore.core.projection import Projection
from gamestore.core.stream import Stream
from gamestore.gathering.rules import GATHERING
from gamestore.gathering.state import Gathering
from gamestore.store.projections import SqlProjection, out_of_step
from gamestore.store.schema import endings, games, in_play


def with_ended_games(connection: Connection) -> tuple[str, ...]:
    """The ids of the gatherings that have yet to note the end of their game."""
    ended = select(endings.c.position).join(games).where(games.c.id == in_play.c.game).exists()
    return tuple(connection.scalars(select(in_play.c.gathering).where(ended)))


def every_game(connection: Connection) -> frozenset[str]:
    return frozenset(connection.scalars(select(in_play.c.game)))


def gathering_of(connection: Connection, game_id: str) -> str | None:
    gathering: str | None = connection.scalar(select(in_play.c.gathering).where(in_play.c.game == game_id))
    return gathering


def _update(connection: Connection, gathering: Stream[Gathering], _since: int) -> None:
    connection.execute(delete(in_play).where(in_play.c.gathering == gathering.ref.id))
    if playing := gathering.state.playing:
        connection.execute(insert(in_play).values(gathering=gathering.ref.id, game=playing.game))


def _check(connection: Connection, gathering: Stream[Gathering]) -> Fault | None:
    playing = gathering.state.playing
    stored = connection.scalar(select(in_play.c.game).where(in_play.c.gathering == gathering.ref.id))
    return None if stored == (playing.game if playing else None) else out_of_step("the game that it is playing")


IN_PLAY: SqlProjection = Projection(
    version=3, category=GATHERING.name, tables=(in_play.name,), update=_update, check=_check
)
