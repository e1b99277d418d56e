"""Each player's results and rating, kept apart by game and rules."""

from collections.abc import Collection
from functools import cache

from msgspec import Struct
from sqlalchemy import Connection

from gamestore.core.stream import Stream
from gamestore.league import finished_games, snapshots
from gamestore.league.leagues import known_league
from gamestore.league.rules import NO_CORRECTIONS, Corrections
from gamestore.league.totals import Totals, totalled
from gamestore.store import event_log
from gamestore.store.repository import Repository


class StatsRow(Struct, frozen=True, kw_only=True):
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


def stats(
    repository: Repository, player: str | None, simulated: bool, league: str | None = None
) -> tuple[StatsRow, ...]:
    """Finished games only. Within a game and its rules, the highest rating comes first."""
    with repository.database.reading() as connection:
        corrections = event_log.audited(connection, NO_CORRECTIONS).or_raise()
        all_totals = _tallies(connection, corrections, simulated, known_league(connection, league))
    first_spellings = dict(map(lambda totals: (totals.key, totals.player), reversed(tuple(all_totals))))
    wanted = filter(lambda totals: player is None or totals.key == corrections.state.key(player), all_totals)
    found = map(lambda totals: _row(totals, first_spellings[totals.key], player is not None), wanted)
    return tuple(sorted(found, key=_order))


def unlisted_games(repository: Repository, player: str | None, simulated: bool) -> int:
    """How many finished games `stats` leaves out when it is given no league."""
    with repository.database.reading() as connection:
        key = cache(event_log.audited(connection, NO_CORRECTIONS).or_raise().state.key)
        seats = finished_games.unlisted_seats(connection, simulated)
        return len(dict(filter(lambda seat: player is None or key(seat[1]) == key(player), seats)))


def _tallies(
    connection: Connection, corrections: Stream[Corrections], simulated: bool, league: str | None
) -> Collection[Totals]:
    if league is None and not simulated:
        return snapshots.current(connection, corrections).all_totals
    with finished_games.in_order(connection, league=league, simulated=simulated) as games:
        return totalled(corrections.state, games).values()


def _row(totals: Totals, player: str, with_trend: bool) -> StatsRow:
    game, rules = totals.pool
    return StatsRow(
        player=player,
        game=game,
        rules=rules,
        games=totals.games,
        wins=round(totals.wins, 3),
        mean=round(totals.mean, 3),
        rated_games=totals.rated_games,
        rating=totals.shown_rating,
        mu=totals.rating.mu if totals.rated_games else None,
        sigma=totals.rating.sigma if totals.rated_games else None,
        trend=totals.trend if with_trend else (),
    )


def _order(row: StatsRow) -> tuple[str, str, bool, float, float, str]:
    unrated = row.rating is None
    return row.game, row.rules, unrated, -(row.rating or 0), -row.wins, row.player
