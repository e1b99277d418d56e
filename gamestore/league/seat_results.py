"""Each seat's result in each finished game."""

from collections.abc import Collection
from functools import partial
from itertools import starmap

from msgspec import Struct
from msgspec.structs import astuple
from sqlalchemy import Connection, bindparam, delete, func, insert, select, true

from gamestore.core.audit import Fault
from gamestore.core.projection import Projection
from gamestore.play.game_stream import GAME, GameStream
from gamestore.play.views.summary import Summary, summarise
from gamestore.sequences import places
from gamestore.store.projections import SqlProjection, out_of_step
from gamestore.store.schema import IS_LISTED, endings, games, results
from gamestore.store.sql import statements


class Result(Struct, frozen=True):
    """A row of the table, in the order of its columns."""

    game_number: int
    seat: int
    player: str
    game: str
    variant: str
    ended_at: str
    simulated: bool
    points: int
    rank: int
    win: float


OF_GAME = select(results).where(results.c.game_number == bindparam("game_number")).order_by(results.c.seat)
ADD = insert(results)
REMOVE = delete(results).where(results.c.game_number == bindparam("game_number"))


def _update(connection: Connection, game: GameStream, since: int) -> None:
    if game.state.status == "finished":
        if since:
            statements.run(connection, REMOVE, game.ref.key)
        statements.insert(connection, ADD, map(astuple, _derived(game)))


def _check(connection: Connection, game: GameStream) -> Fault | None:
    stored = tuple(starmap(Result, connection.execute(OF_GAME, {"game_number": game.ref.key})))
    return None if stored == _derived(game) else out_of_step("the results that the log gives")


def _derived(game: GameStream) -> tuple[Result, ...]:
    position, summary = game.state, summarise(game)
    result = partial(_result, game.ref.key, summary, position.game.variant(position.setup.options))
    return tuple(map(result, places(summary.seats))) if summary.status == "finished" else ()


SEAT_RESULTS: SqlProjection = Projection(version=2, category=GAME, tables=(results.name,), update=_update, check=_check)


def players(connection: Connection, latest: int | None = None, public: bool = False) -> tuple[str, ...]:
    """Every spelling of a name that has finished a game, or that is among the `latest` so many seats."""
    seats = select(results.c.player)
    if public:
        seats = seats.join(games).where(IS_LISTED)
    if latest:
        seats = seats.order_by(results.c.game_number.desc()).limit(latest)
    return tuple(connection.scalars(select(seats.subquery()).distinct()))


def spellings(connection: Connection, public: bool) -> tuple[str, ...]:
    """Every spelling of a name, in the order in which each first finished a game."""
    seats = select(results.c.player).join(games).outerjoin(endings).where(IS_LISTED if public else true())
    return tuple(
        connection.scalars(
            seats.group_by(results.c.player).order_by(
                func.min(endings.c.position).nulls_last(), func.min(games.c.number)
            )
        )
    )


def games_together(connection: Connection, some: Collection[str], others: Collection[str]) -> int:
    """How many finished games have seated a name from each."""
    of_others = select(results.c.game_number).where(results.c.player.in_(others))
    both = results.c.player.in_(some) & results.c.game_number.in_(of_others)
    return connection.scalar(select(func.count(results.c.game_number.distinct())).where(both)) or 0


def _result(number: int, summary: Summary, variant: str, seat: int) -> Result:
    return Result(
        game_number=number,
        seat=seat,
        player=summary.seats[seat - 1],
        game=summary.game,
        variant=variant,
        ended_at=summary.updated_at,
        simulated="simulated" in summary.labels,
        points=summary.scores[seat - 1],
        rank=summary.rank(seat),
        win=summary.win(seat),
    )
