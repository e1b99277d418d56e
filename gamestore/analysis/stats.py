"""Each player's results and rating, kept apart by game and rules."""

from collections.abc import Collection
from functools import cache

from msgspec import Struct
from sqlalchemy import Connection

from gamestore.analysis.leagues import known_league
from gamestore.club.rules import Club
from gamestore.core.stream import Stream
from gamestore.projections.tallies import Tally, tallied
from gamestore.store import club as clubs
from gamestore.store.caches import snapshots, standings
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
        club = clubs.load(repository.database, connection)
        tallies = _tallies(connection, club, simulated, known_league(connection, league))
    first_spellings = dict(map(lambda tally: (tally.key, tally.player), reversed(tuple(tallies))))
    wanted = filter(lambda tally: player is None or tally.key == club.state.key(player), tallies)
    found = map(lambda tally: _row(tally, first_spellings[tally.key], player is not None), wanted)
    return tuple(sorted(found, key=_order))


def unlisted_games(repository: Repository, player: str | None, simulated: bool) -> int:
    """How many finished games `stats` leaves out when it is given no league."""
    with repository.database.reading() as connection:
        key = cache(clubs.load(repository.database, connection).state.key)
        seats = standings.unlisted_seats(connection, simulated)
        return len(dict(filter(lambda seat: player is None or key(seat[1]) == key(player), seats)))


def _tallies(connection: Connection, club: Stream[Club], simulated: bool, league: str | None) -> Collection[Tally]:
    if league is None and not simulated:
        return snapshots.current(connection, club).tallies
    with standings.finished(connection, league=league, simulated=simulated) as games:
        return tallied(club.state, games).values()


def _row(tally: Tally, player: str, with_trend: bool) -> StatsRow:
    game, rules = tally.pool
    return StatsRow(
        player=player,
        game=game,
        rules=rules,
        games=tally.games,
        wins=round(tally.wins, 3),
        mean=round(tally.mean, 3),
        rated_games=tally.rated_games,
        rating=tally.shown_rating,
        mu=tally.rating.mu if tally.rated_games else None,
        sigma=tally.rating.sigma if tally.rated_games else None,
        trend=tally.trend if with_trend else (),
    )


def _order(row: StatsRow) -> tuple[str, str, bool, float, float, str]:
    unrated = row.rating is None
    return row.game, row.rules, unrated, -(row.rating or 0), -row.wins, row.player
