"""The cache of each seat's result, with the rating that it led to.

Ratings follow the order in which games ended, whatever order they were stored in.
"""

from functools import partial
from itertools import repeat, starmap
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import asdict, astuple, replace
from sqlalchemy import Connection, bindparam, delete, insert, select, tuple_

from gamestore.gameplay.support import rules_for
from gamestore.projections.summary import Summary
from gamestore.sequences import each, places
from gamestore.store.database import Database
from gamestore.store.schema import RATED, results

if TYPE_CHECKING:
    from gamestore.projections.ratings import Rating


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
    win: float  # a tied win is shared out
    mu: float | None = None  # the rating afterwards, if the game is rated
    sigma: float | None = None


ORDER = tuple_(results.c.ended_at, results.c.game_number)
THIS_GAME = tuple_(bindparam("ended_at"), bindparam("game_number"))
OF_GAME = select(results).where(results.c.game_number == bindparam("game_number")).order_by(results.c.seat)
ADD = insert(results)
REMOVE = delete(results).where(results.c.game_number == bindparam("game_number"))
LATER_GAMES = select(*ORDER.clauses).where(RATED, ORDER > THIS_GAME).distinct().order_by(*ORDER.clauses)
RATING_BEFORE = (
    select(results.c.mu, results.c.sigma)
    .where(RATED, ORDER < THIS_GAME)
    .where(results.c.player == bindparam("player"))
    .where(results.c.game == bindparam("game"), results.c.variant == bindparam("variant"))
    .order_by(results.c.ended_at.desc(), results.c.game_number.desc())
    .limit(1)
)


def stored(connection: Connection, number: int) -> tuple[Result, ...]:
    return tuple(starmap(Result, connection.execute(OF_GAME, {"game_number": number})))


def derived(connection: Connection, number: int, summary: Summary) -> tuple[Result, ...]:
    """What the cache should hold for a game, given what it holds for the games before."""
    if summary.status != "finished":
        return ()
    seats = tuple(map(partial(_result, number, summary), places(summary.seats)))
    return _with_ratings(connection, seats) if summary.rated else seats


def record(database: Database, connection: Connection, number: int, summary: Summary) -> None:
    seats = derived(connection, number, summary)
    put(database, connection, seats)
    if summary.rated:
        later = connection.execute(LATER_GAMES, asdict(seats[0])).all()
        each(lambda game: _rate_again(database, connection, game.game_number), later)


def put(database: Database, connection: Connection, seats: tuple[Result, ...]) -> None:
    database.insert(connection, ADD, map(astuple, seats))


def remove(connection: Connection, number: int) -> None:
    connection.execute(REMOVE, {"game_number": number})


def _rate_again(database: Database, connection: Connection, number: int) -> None:
    seats = _with_ratings(connection, stored(connection, number))
    remove(connection, number)
    put(database, connection, seats)


def _result(number: int, summary: Summary, seat: int) -> Result:
    points, rules = summary.scores[seat - 1], rules_for(summary.game, summary.rules_version, summary.options)
    return Result(
        game_number=number,
        seat=seat,
        player=summary.seats[seat - 1],
        game=summary.game,
        variant=rules.variant(rules.with_defaults(summary.options)),
        ended_at=summary.updated_at,
        simulated="simulated" in summary.labels,
        points=points,
        rank=sorted(summary.scores, reverse=summary.best == "most").index(points) + 1,
        win=1 / len(summary.winners) if seat in summary.winners else 0.0,
    )


def _with_ratings(connection: Connection, seats: tuple[Result, ...]) -> tuple[Result, ...]:
    from gamestore.projections.ratings import rated

    before = tuple(map(_rating_before, repeat(connection), seats))
    after = rated(tuple(map(lambda seat: seat.player, seats)), before, tuple(map(lambda seat: seat.rank, seats)))
    return tuple(map(lambda seat: replace(seat, **asdict(after[seat.player])), seats))


def _rating_before(connection: Connection, seat: Result) -> "Rating":
    from gamestore.projections.ratings import Rating

    return Rating(*connection.execute(RATING_BEFORE, asdict(seat)).first() or ())
