"""Each player's results and rating, kept apart by game and rules."""

from functools import partial

from msgspec import Struct
from sqlalchemy import Connection

from gamestore.gameplay.names import tidied
from gamestore.projections.ratings import Rating
from gamestore.store import standings
from gamestore.store.repository import Repository
from gamestore.text import printable

TREND_LENGTH = 50


class Standing(Struct, frozen=True, kw_only=True):
    player: str
    game: str
    rules: str
    games: int
    wins: float  # a tied win is shared out
    mean: float
    rated_games: int
    rating: float | None  # mu - 3 sigma
    mu: float | None
    sigma: float | None
    trend: tuple[float, ...]  # the rating after each of the latest rated games, when one player is asked for


def stats(repository: Repository, player: str | None, simulated: bool) -> tuple[Standing, ...]:
    """Finished games only. Within a game and its rules, the highest rating comes first."""
    wanted = None if player is None else printable(tidied(player))
    with repository.database.reading() as connection:
        totals = standings.totals(connection, wanted, simulated)
        found = tuple(map(partial(_standing, connection, wanted is not None), totals))
    return tuple(sorted(found, key=_order))


def _standing(connection: Connection, with_trend: bool, total: standings.Total) -> Standing:
    latest = standings.latest_ratings(connection, total, TREND_LENGTH if with_trend else 1) if total.rated else ()
    rating: Rating | None = latest[-1] if latest else None
    return Standing(
        player=total.player,
        game=total.game,
        rules=total.variant,
        games=total.games,
        wins=round(total.wins, 3),
        mean=round(float(total.mean), 3),
        rated_games=total.rated,
        rating=rating.ordinal if rating else None,
        mu=rating.mu if rating else None,
        sigma=rating.sigma if rating else None,
        trend=tuple(map(lambda past: past.ordinal, latest)) if with_trend else (),
    )


def _order(standing: Standing) -> tuple[str, str, bool, float, float, str]:
    unrated = standing.rating is None
    return standing.game, standing.rules, unrated, -(standing.rating or 0), -standing.wins, standing.player
