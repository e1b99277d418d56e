"""How each entrant did in a simulation, and how sure that is."""

from collections.abc import Sequence
from functools import partial
from itertools import repeat
from math import sqrt
from operator import sub
from statistics import fmean
from typing import Literal

from more_itertools import sliced
from msgspec import Struct

from gamestore.game import Names


class Showing(Struct, frozen=True, gc=False):
    """How one entrant did in one game."""

    points: int
    win: float
    moves: int
    seconds: float


class SeatFigures(Struct, frozen=True):
    """Each standard error is None for a single game."""

    player: str
    mean: float
    stderr: float | None
    win_rate: float
    ms_per_move: float
    games: int
    rank: int  # by `mean`; equal ones share it
    win_stderr: float | None
    behind: float  # the gap between `mean` and the leader's
    behind_stderr: float | None


class _Field(Struct, frozen=True):
    """What every entrant is measured against."""

    means: tuple[float, ...]  # best first
    leader_points: tuple[int, ...]
    games_a_round: int


def figures(
    entrants: Names, showings: Sequence[Sequence[Showing]], games_a_round: int, best: Literal["most", "fewest"]
) -> tuple[SeatFigures, ...]:
    """`showings` has each entrant's own, in the order of play. All have as many from each round."""
    ranked = sorted(map(_points, showings), key=fmean, reverse=best == "most")
    field = _Field(tuple(map(fmean, ranked)), ranked[0], games_a_round)
    return tuple(map(partial(_figures, field), entrants, showings))


def _figures(field: _Field, player: str, showings: Sequence[Showing]) -> SeatFigures:
    points, wins = _points(showings), tuple(map(lambda showing: showing.win, showings))
    moves = sum(map(lambda showing: showing.moves, showings))
    seconds = sum(map(lambda showing: showing.seconds, showings))
    error = partial(_standard_error, together=field.games_a_round if len(points) > field.games_a_round else 1)
    return SeatFigures(
        player=player,
        mean=fmean(points),
        stderr=error(points),
        win_rate=fmean(wins),
        ms_per_move=round(1000 * seconds / max(moves, 1), 3),
        games=len(points),
        rank=field.means.index(fmean(points)) + 1,
        win_stderr=error(wins),
        behind=abs(fmean(points) - field.means[0]),
        behind_stderr=error(tuple(map(sub, points, field.leader_points))),  # paired, so the deals' luck cancels
    )


def _points(showings: Sequence[Showing]) -> tuple[int, ...]:
    return tuple(map(lambda showing: showing.points, showings))


def _standard_error(values: Sequence[float], together: int) -> float | None:
    """Games on the same deals are not independent, so each such group counts as one observation."""
    mean = fmean(values)
    deviations = tuple(map(lambda group: sum(group) - mean * len(group), sliced(values, together)))
    groups = len(deviations)
    if groups < 2:
        return None
    return sqrt(groups / (groups - 1) * sum(map(pow, deviations, repeat(2)))) / len(values)
