"""The score sheet of a game with real cards: a row of names, a row of points for each deal, and perhaps a total."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import count, filterfalse, takewhile
from pathlib import Path

from more_itertools import first, is_sorted, rstrip
from msgspec import Struct
from msgspec.structs import replace

from gamestore.errors import InputError
from gamestore.files.grids import Grid, Row, find_grid, whole_number
from gamestore.files.reading import MEGABYTE, MOST_TYPED_LINES, Line, read_lines
from gamestore.game import AnyGame, Names
from gamestore.games.reported.rules import MOST_ENTRIES
from gamestore.league.sheets.columns import (
    DEAL_NUMBER,
    TOTAL,
    Columns,
    deal_number,
    find_columns,
    has_numbers,
    with_corner,
)
from gamestore.league.sheets.spelling import check_spelling, doubts_of_spelling
from gamestore.play.creation import EARLIEST_DATE, Opening, Plan
from gamestore.play.effects import fresh_opening
from gamestore.play.position import initial
from gamestore.sequences import each, find
from gamestore.text import counted, printable, quoted

TOTAL_AS_TEXT = re.compile(rf"{TOTAL.pattern}\W*\d", re.IGNORECASE)


class ScoreSheet(Struct, frozen=True):
    names: Names
    deals: tuple[tuple[int, ...], ...]
    notes: tuple[str, ...]  # what was passed over


def read_score_sheet(path: Path, game: AnyGame, code_page: str | None = None) -> ScoreSheet:
    grid = find_grid(read_lines(path, MEGABYTE, MOST_TYPED_LINES, code_page))
    if grid is None:
        wanted = "row of names with a row of points under it"
        raise InputError(f"{printable(str(path))} has no {wanted}; names go across the top, and none is just a number.")
    return parse_score_sheet(grid, game)


def parse_score_sheet(grid: Grid, game: AnyGame) -> ScoreSheet:
    _check_headings(grid)
    body = tuple(rstrip(grid.below, _is_remark))
    played = tuple(takewhile(lambda row: not _is_total(row), body))
    totals = body[len(played) :]
    headings = with_corner(grid.headings, played)
    columns = find_columns(headings, played, totals, game.players)
    opening = _opening(headings, columns, game)
    names = opening.created.seats
    fitted = map(partial(_fitted, headings, columns), played)
    rows = tuple(filter(lambda row: any(row.pick(columns.players)), fitted))
    if not rows:
        raise headings.line.error("there are no points under these names.")
    if len(rows) > MOST_ENTRIES:
        raise rows[MOST_ENTRIES].line.error(f"a sheet may have {MOST_ENTRIES:,} deals.")
    _check_names_go_across(columns, headings, rows)
    _check_all_played(game, headings, columns, rows)
    each(partial(_check_numbering, rows), columns.numbering)
    deals = tuple(map(partial(_deal, game, columns), rows))
    if totals:
        _check_total(names, deals, _total(headings, columns, totals), totals[0].line)
    elif len(deals) > 1 and not any(rows[-1].pick(columns.numbering)) and deals[-1] == _sums(deals[:-1]):
        raise rows[-1].line.error("this could be a deal or the total; label it 'Total', or number the deals.")
    doubts = () if totals else _doubts_of_running_totals(game, opening, deals, rows[-1].line)
    passed_over = _notes(grid.above + grid.below[len(body) :], headings.pick(columns.passed_over))
    return ScoreSheet(names, deals, (*passed_over, *doubts, *doubts_of_spelling(headings.line, names)))


def _doubts_of_running_totals(
    game: AnyGame, opening: Opening, deals: Sequence[tuple[int, ...]], last_line: Line
) -> tuple[str, ...]:
    """A score pad often has them. If its last row would also end the game by itself, the sheet is refused."""
    if deals[0] == deals[-1] or not all(map(is_sorted, zip(*deals, strict=True))):
        return ()
    would_end = partial(game.scoring.is_over, initial(opening).setup, 1)
    if would_end(deals[-1]) and not would_end(deals[0]):
        raise last_line.error("these look like running totals; give each deal's own points, or add a row 'Total'.")
    note = "No column ever falls. If these are running totals, void the game, and give each deal's own points."
    return (note,) if len(deals) > 2 else ()


def _check_headings(grid: Grid) -> None:
    """Nothing that is passed over as a title may look like part of the table."""
    headings = grid.headings
    early = find(lambda row: row.numbers >= max(len(headings.filled) - 1, 2), grid.above)
    if early and (grid.is_delimited or early.numbers == len(early.filled)):
        raise early.line.error(f"it has points, but the names are on line {headings.line.number}; put them first.")
    title = grid.above[-1] if grid.above else None
    if grid.is_delimited and title and title.filled == headings.filled and not (title.numbers or title.line.is_comment):
        raise title.line.error(f"either this or line {headings.line.number} could be the names; keep one.")
    if headings.line.text.count('"') % 2:
        raise headings.line.error("a quotation mark is not closed; keep each name on one line.")


def _is_total(row: Row) -> bool:
    return any(map(TOTAL.fullmatch, row.cells))


def _is_remark(row: Row) -> bool:
    """Words at the foot of the sheet, as in `Winner: Bo`, or a total that nobody filled in."""
    starts_with_a_word = not row.cells[row.filled[0]][0].isdigit()
    is_short = len(row.filled) == 1 or row.line.text.casefold().startswith("winner")
    return starts_with_a_word and is_short and not row.numbers and not TOTAL_AS_TEXT.match(row.line.text)


def _notes(rows: Sequence[Row], headings: Sequence[str]) -> tuple[str, ...]:
    lines = map(lambda row: f"Line {row.line.number} is passed over: {quoted(row.line.text)}", rows)
    return *lines, *map(lambda heading: f"The column {quoted(heading)} is passed over.", headings)


def _opening(headings: Row, columns: Columns, game: AnyGame) -> Opening:
    names = headings.pick(columns.players)
    check_spelling(headings.line, names)
    try:
        return fresh_opening(Plan(game=game.name, seats=names, played_on=EARLIEST_DATE))
    except InputError as error:
        raise headings.line.error(str(error)) from error


def _fitted(headings: Row, columns: Columns, row: Row) -> Row:
    """The row, once it is clear whose points each cell holds."""
    if max(row.filled, default=0) >= len(headings.cells) or len(row.cells) <= columns.players[-1]:
        if len(row.filled) == 1 and row.filled[0] in columns.numbering and DEAL_NUMBER.fullmatch(row.line.text):
            return row  # numbered in advance, and not played
        found = f"it has {counted(len(row.cells), 'cell')}, and line {headings.line.number} has {len(headings.cells)}"
        raise row.line.error(f"{found}; give each player one whole number, with 0 for no points.")
    stray = first(filter(None, row.pick(columns.unheaded)), None)
    if stray:
        raise row.line.error(f"{quoted(stray)} is in a column with no name.")
    return row


def _check_names_go_across(columns: Columns, headings: Row, rows: Sequence[Row]) -> None:
    are_deals = all(map(DEAL_NUMBER.fullmatch, headings.pick(columns.players)))
    if are_deals and deal_number(rows[0], 0) is None:
        raise headings.line.error("these are deals; put the names across the top, and each deal in a row.")


def _check_all_played(game: AnyGame, headings: Row, columns: Columns, rows: Sequence[Row]) -> None:
    """A club's sheet may name someone who stayed at home, and in Take5 an empty column would win."""
    empty = first(filterfalse(partial(has_numbers, rows), columns.players), None)
    if empty is not None and len(rows) > 1 and len(columns.players) - 1 in game.players:
        name = quoted(headings.cells[empty])
        raise headings.line.error(f"{name} has no number in any deal; write 0 if they played, or remove the column.")


def _check_numbering(rows: Sequence[Row], column: int) -> None:
    def check(row: Row, expected: int) -> None:
        if deal_number(row, column) != expected:
            found = quoted(row.cell(column))
            raise row.line.error(f"deal {expected} should come next, not {found}; number each deal, or write 'Total'.")

    if any(map(lambda row: column in row.filled, rows)):
        each(check, rows, count(0 if deal_number(rows[0], column) == 0 else 1))


def _deal(game: AnyGame, columns: Columns, row: Row) -> tuple[int, ...]:
    points = _points(columns, row)
    reason = game.scoring.why_impossible(points)
    if reason:
        raise row.line.error(f"this deal cannot be right: {reason}.")
    return points


def _points(columns: Columns, row: Row) -> tuple[int, ...]:
    number = partial(whole_number, row.line)
    points = tuple(map(number, row.pick(columns.players)))
    wrong = find(lambda cell: cell and number(cell) != sum(points), row.pick(columns.sums))
    if wrong:
        raise row.line.error(f"the row adds up to {sum(points)}, but its total says {quoted(wrong)}.")
    return points


def _total(headings: Row, columns: Columns, totals: Sequence[Row]) -> tuple[int, ...]:
    row, *later = totals
    if later:
        raise later[0].line.error(f"it comes after the total on line {row.line.number}; keep one game in a file.")
    label = first(filter(lambda column: TOTAL.fullmatch(row.cells[column]), row.filled))
    gap = () if label in columns.players else ("",)  # a label in a player's column has pushed the points along
    return _points(
        columns, _fitted(headings, columns, replace(row, cells=row.cells[:label] + gap + row.cells[label + 1 :]))
    )


def _check_total(names: Names, deals: Sequence[tuple[int, ...]], claimed: tuple[int, ...], line: Line) -> None:
    wrong = find(lambda seat: seat[1] != seat[2], zip(names, _sums(deals), claimed, strict=True))
    if wrong:
        hint = "; give each deal's own points, not running totals" if claimed == deals[-1] else ""
        raise line.error("{}'s points add up to {}, but the total says {}{}.".format(*wrong, hint))


def _sums(deals: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
    return tuple(map(sum, zip(*deals, strict=True)))
