"""A league's table."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from heapq import nlargest
from itertools import chain
from operator import itemgetter
from statistics import fmean
from typing import Literal, TypeAlias

from more_itertools import map_reduce
from msgspec import Struct
from msgspec.structs import replace

from gamestore.files.spreadsheets import Row
from gamestore.league.rules import Corrections
from gamestore.league.totals import AllTotals, Finished, Totals, league_points, seats_by_player

DIGITS = 9  # thirds and sixths that add up to the same must tie
SINGLE_POOL = ()  # standings add all their games together, where `stats` has a pool for each set of rules
COLUMNS = ("rank", "player", "games", "counted", "wins", "league_points", "average", "mean", "rating")

By: TypeAlias = Literal["points", "average"]


class Ranking(Struct, frozen=True, omit_defaults=True):
    by: By = "points"
    best: int | None = None  # only so many of each player's games earn league points


class StandingsRow(Struct, frozen=True, kw_only=True):
    """A row of the standings."""

    rank: int
    player: str
    games: int
    wins: float
    league_points: float
    mean: float
    rating: float | None
    counted: int = 0  # the games behind the league points
    average: float = 0.0  # league points for each of those
    mixed: bool = False  # `mean` is over different games, so it says nothing


def standings(
    corrections: Corrections, games: Iterable[Finished], all_totals: AllTotals, ranking: Ranking
) -> tuple[StandingsRow, ...]:
    """Equal figures share a rank. Among those, more wins and then fewer games come first."""
    best = _best_games(corrections, games, ranking.best) if ranking.best else {}

    def figure(row: StandingsRow) -> float:
        return row.average if ranking.by == "average" else row.league_points

    def ranked(row: StandingsRow) -> StandingsRow:
        return replace(row, rank=len(ascending) - bisect_right(ascending, figure(row)) + 1)

    by_name = sorted(all_totals.values(), key=lambda totals: totals.key)
    rows = tuple(map(lambda totals: _row(totals, best.get(totals.key)), by_name))
    ascending = sorted(map(figure, rows))
    return tuple(map(ranked, sorted(rows, key=lambda row: (-figure(row), -row.wins, row.games))))


def as_rows(table: Iterable[StandingsRow]) -> tuple[Row, ...]:
    """For a spreadsheet, under a row of headings."""

    def cells(row: StandingsRow) -> Row:
        figures = row.wins, row.league_points, row.average, None if row.mixed else row.mean, row.rating
        return row.rank, row.player, row.games, row.counted, *map(lambda one: one and round(one, 4), figures)

    return COLUMNS, *map(cells, table)


def _best_games(corrections: Corrections, games: Iterable[Finished], most: int) -> Mapping[str, list[float]]:
    def earned(finished: Finished) -> Iterator[tuple[str, float]]:
        game = finished.as_counted(corrections)
        seats = seats_by_player(corrections, game)
        return map(lambda key: (key, fmean(map(partial(league_points, game), seats[key]))), seats)

    counting = filter(lambda game: game.summary.id not in corrections.voided, games)
    every = chain.from_iterable(map(earned, counting))
    return map_reduce(every, itemgetter(0), itemgetter(1), lambda points: nlargest(most, points))


def _row(totals: Totals, best: list[float] | None) -> StandingsRow:
    counted, points = (len(best), sum(best)) if best else (totals.games, totals.league_points)
    return StandingsRow(
        rank=0,
        player=totals.player,
        games=totals.games,
        wins=round(totals.wins, DIGITS),
        league_points=round(points, DIGITS),
        mean=round(totals.mean, DIGITS),
        rating=totals.shown_rating,
        counted=counted,
        average=round(points / counted, DIGITS),
        mixed=len(totals.kinds) > 1,
    )
