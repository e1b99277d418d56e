"""A league's table."""

from bisect import bisect_right

from msgspec import Struct

from gamestore.projections.tallies import (
    Tallies,
    Tally,
)

DIGITS = 9  # thirds and sixths that add up to the same must tie
SINGLE_POOL = ()  # standings add all their games together, where `stats` has a pool for each set of rules


class StandingsRow(Struct, frozen=True, kw_only=True):
    """A row of the standings."""

    rank: int
    player: str
    games: int
    wins: float
    league_points: float
    mean: float
    rating: float | None


def standings(tallies: Tallies) -> tuple[StandingsRow, ...]:
    """Equal league points share a rank. Among those, more wins and then fewer games come first."""
    best_first = sorted(tallies.values(), key=lambda tally: (-_points(tally), -tally.wins, tally.games, tally.key))
    ascending = sorted(map(_points, best_first))

    def row(tally: Tally) -> StandingsRow:
        ahead = len(ascending) - bisect_right(ascending, _points(tally))
        return _place(ahead + 1, tally)

    return tuple(map(row, best_first))


def _points(tally: Tally) -> float:
    return round(tally.league_points, DIGITS)


def _place(rank: int, tally: Tally) -> StandingsRow:
    return StandingsRow(
        rank=rank,
        player=tally.player,
        games=tally.games,
        wins=round(tally.wins, DIGITS),
        league_points=_points(tally),
        mean=round(tally.mean, DIGITS),
        rating=tally.shown_rating,
    )
