"""Sums over the cached results."""

from itertools import starmap

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, bindparam, case, distinct, false, func, select

from gamestore.projections.ratings import Rating
from gamestore.store.schema import RATED, results

POOL = (results.c.player, results.c.game, results.c.variant)
LATEST_RATINGS = (
    select(results.c.ended_at, results.c.game_number, results.c.mu, results.c.sigma)
    .distinct()  # a bot may have several seats in a game, all with one rating
    .where(RATED, *map(lambda column: column == bindparam(column.name), POOL))
    .order_by(results.c.ended_at.desc(), results.c.game_number.desc())
    .limit(bindparam("most"))
)


class Total(Struct, frozen=True):
    player: str
    game: str
    variant: str
    games: int
    rated: int
    wins: float
    mean: float


def totals(connection: Connection, player: str | None, simulated: bool) -> tuple[Total, ...]:
    games = func.count(distinct(results.c.game_number))
    rated = func.count(distinct(case((results.c.mu.is_not(None), results.c.game_number))))
    query = select(*POOL, games, rated, func.sum(results.c.win), func.avg(results.c.points)).group_by(*POOL)
    if player is not None:
        query = query.where(results.c.player == player)
    if not simulated:
        query = query.where(results.c.simulated == false())
    return tuple(starmap(Total, connection.execute(query)))


def latest_ratings(connection: Connection, total: Total, most: int) -> tuple[Rating, ...]:
    """Oldest first."""
    rows = connection.execute(LATEST_RATINGS, {**asdict(total), "most": most}).all()
    return tuple(map(lambda row: Rating(row.mu, row.sigma), reversed(rows)))
