"""The layouts with names across the top, where a row is a deal, the totals so far, or a whole game."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import compress, filterfalse, pairwise, starmap
from operator import sub

from more_itertools import first

from gamestore.errors import InputError
from gamestore.files.dates import read_dates
from gamestore.files.grids import Grid, Row
from gamestore.game import AnyGame
from gamestore.league.sheets.columns import Scores, check_numbering, check_total, counts_up, scores_of
from gamestore.league.sheets.doubts import (
    IsOver,
    carried_down,
    check_names_go_across,
    check_no_doubt,
    never_fall,
    odd_column,
)
from gamestore.league.sheets.table import Points, Reading, Result, check_deals, has_numbers, passed_over, sums
from gamestore.league.sheets.words import DATE, REMARKS, SOMEONES_TOTAL, SUMMARY, TOTAL
from gamestore.sequences import each, find
from gamestore.text import quoted


def as_deals(grid: Grid, game: AnyGame) -> Reading:
    scores = scores_of(grid, game.players)
    return _one_game(scores, game, scores.rows, scores.points)


def as_deals_unless_doubtful(grid: Grid, game: AnyGame, is_over: IsOver) -> Reading:
    check_names_go_across(grid)
    scores = scores_of(grid, game.players)
    check_no_doubt(scores, game.players, is_over)
    reading = _one_game(scores, game, scores.rows, scores.points)
    rises = not scores.table.has_total and len(scores.rows) > 2 and never_fall(carried_down(scores))
    note = "No column ever falls. If these are running totals, record them again with --rows running and --replaces."
    return Reading(reading.games, (*reading.notes, *_odd_columns(scores), *((note,) if rises else ())))


def as_running(grid: Grid, game: AnyGame) -> Reading:
    scores = scores_of(grid, game.players)
    _check_all_are_players(scores)
    totals = ((0,) * len(scores.names), *carried_down(scores))
    gains = tuple(starmap(lambda before, after: tuple(map(sub, after, before)), pairwise(totals)))
    changed = tuple(map(any, gains))  # a pad may start with zeros, or repeat its last row
    return _one_game(scores, game, tuple(compress(scores.rows, changed)), tuple(compress(gains, changed)) or gains)


def as_games(grid: Grid, game: AnyGame) -> Reading:
    scores = scores_of(grid, game.players)
    _check_all_are_players(scores)
    rows, foot, dated = scores.rows, scores.table.foot, scores.table.headings.headed(DATE)
    is_unlabelled = scores.ends_unlabelled and not any(rows[-1].pick(dated))
    if len(rows) > 2 and is_unlabelled and scores.points[-1] == sums(scores.points[:-1]):
        raise rows[-1].line.error("this could be a game or the total; label it 'Total', or number the games.")
    stray = find(lambda row: row.cells[row.filled[0]][0].isdigit() and not row.headed(TOTAL), foot)
    if stray:
        raise stray.line.error(f"it comes after the total on line {foot[0].line.number}; keep totals at the foot.")
    each(lambda row: check_total(scores, row, sums(scores.points)), filter(lambda row: row.headed(TOTAL), foot))

    def result(row: Row, points: Points, day: str | None) -> Result:
        cells = row.pick(scores.columns.players)
        return Result(row.line, tuple(compress(scores.names, cells)), tuple(compress(points, cells)), played_on=day)

    days = read_dates(rows, dated[0]) if dated else (None,) * len(rows)
    notes = (*scores.notes, *passed_over(tuple(filter(lambda row: not row.headed(TOTAL), foot))), *_odd_columns(scores))
    return Reading(tuple(map(result, rows, scores.points, days)), (*notes, *_never_scored(scores)))


def _one_game(scores: Scores, game: AnyGame, rows: Sequence[Row], deals: tuple[Points, ...]) -> Reading:
    summaries = tuple(filter(lambda row: row.headed(SUMMARY) == row.filled[:1], scores.table.foot))
    foot = tuple(filterfalse(summaries.__contains__, scores.table.foot))
    check_numbering(scores)
    check_deals(game, map(lambda row: row.line, rows), deals)
    if len(foot) > 1:
        raise foot[1].line.error(f"it comes after the total on line {foot[0].line.number}; keep one game in a file.")
    if foot:
        check_total(scores, foot[0], sums(deals))
    day, undated = _day(scores)
    result = Result(scores.table.headings.line, scores.names, sums(deals), deals, day)
    leavers = filter(None, map(lambda column: _leaver(scores, column), scores.columns.players))
    return Reading((result,), (*scores.notes, *passed_over(summaries), *undated, *leavers))


def _day(scores: Scores) -> tuple[str | None, tuple[str, ...]]:
    """The first date in a column of them, or a note if they cannot be read."""
    dated = scores.table.headings.headed(DATE)
    with suppress(InputError):
        return first(filter(None, read_dates(scores.rows, dated[0]) if dated else ()), None), ()
    return None, (f"The column {quoted(scores.table.headings.cells[dated[0]])} is passed over.",)


def _leaver(scores: Scores, column: int) -> str | None:
    last = find(lambda row: row.cell(column), reversed(scores.rows))
    if last is scores.rows[-1]:
        return None
    since = f" after line {last.line.number}" if last else ""
    return f"{quoted(scores.table.headings.cells[column])} has nothing{since}, and counts as playing on with no points."


def _odd_columns(scores: Scores) -> tuple[str, ...]:
    def note(seat: int, name: str) -> str | None:
        odd = odd_column(scores, seat)
        return odd and f"{quoted(name)} {odd}, and counts as a player."

    return tuple(filter(None, starmap(note, enumerate(scores.names)))) if len(scores.names) > 2 else ()


def _never_scored(scores: Scores) -> tuple[str, ...]:
    """Some clubs write 0 for an absence, and in Take5 that wins."""

    def note(column: int, points: Points) -> str | None:
        name = quoted(scores.table.headings.cells[column])
        only_zeros = has_numbers(scores.rows, column) and not any(points)
        return f"{name} has only 0, and counts as playing. Leave an absent player's cell blank." if only_zeros else None

    return tuple(filter(None, map(note, scores.columns.players, zip(*scores.points, strict=True))))


def _check_all_are_players(scores: Scores) -> None:
    def is_label(column: int) -> bool:
        name = scores.table.headings.cells[column]
        numbers_rows = len(scores.rows) > 2 and scores.ends_unlabelled and counts_up(scores.rows, column)
        seat = scores.columns.players.index(column)
        is_sum = TOTAL.fullmatch(name) and any(map(lambda row: sum(row) == 2 * row[seat], scores.points))
        return bool(numbers_rows or is_sum or SOMEONES_TOTAL.fullmatch(name) or REMARKS.fullmatch(name))

    name = first(scores.table.headings.pick(tuple(filter(is_label, scores.columns.players))), None)
    if name:
        remedy = f"give --ignore {quoted(name)}, or if it is one, change the heading or number the rows under '#'"
        raise scores.table.headings.line.error(f"{quoted(name)} does not look like a player; {remedy}.")
