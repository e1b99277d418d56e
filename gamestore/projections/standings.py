"""A league's table."""

from more_itertools import map_reduce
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
    positions = map_reduce(enumerate(best_first, 1), lambda placed: _points(placed[1]), lambda placed: placed[0])
    return tuple(map(lambda tally: _place(positions[_points(tally)][0], tally), best_first))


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
