"""A league's table."""

from bisect import bisect_right

from msgspec import Struct

from gamestore.league.totals import AllTotals, Totals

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


def standings(all_totals: AllTotals) -> tuple[StandingsRow, ...]:
    """Equal league points share a rank. Among those, more wins and then fewer games come first."""
    best_first = sorted(
        all_totals.values(), key=lambda totals: (-_points(totals), -totals.wins, totals.games, totals.key)
    )
    ascending = sorted(map(_points, best_first))

    def row(totals: Totals) -> StandingsRow:
        ahead = len(ascending) - bisect_right(ascending, _points(totals))
        return _place(ahead + 1, totals)

    return tuple(map(row, best_first))


def _points(totals: Totals) -> float:
    return round(totals.league_points, DIGITS)


def _place(rank: int, totals: Totals) -> StandingsRow:
    return StandingsRow(
        rank=rank,
        player=totals.player,
        games=totals.games,
        wins=round(totals.wins, DIGITS),
        league_points=_points(totals),
        mean=round(totals.mean, DIGITS),
        rating=totals.shown_rating,
    )
