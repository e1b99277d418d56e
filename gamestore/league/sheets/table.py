"""What every layout starts from, and what it gives."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import count, takewhile
from typing import TypeAlias

from more_itertools import first, rstrip
from msgspec import Struct
from msgspec.structs import replace

from gamestore.files.grids import Grid, Row, is_number, whole_number
from gamestore.files.reading import Line
from gamestore.game import AnyGame, Names, Options
from gamestore.games.reported.rules import MOST_ENTRIES
from gamestore.league.sheets.words import SUMMARY, TOTAL, TOTAL_AS_TEXT
from gamestore.play.names import name_key
from gamestore.sequences import each
from gamestore.text import counted, quoted

Points: TypeAlias = tuple[int, ...]  # one number for each player


class Result(Struct, frozen=True):
    """One game. It has no deals if the sheet gives only its totals."""

    line: Line  # where its names are
    names: Names
    totals: Points
    deals: tuple[Points, ...] = ()
    played_on: str | None = None
    league: str | None = None
    options: Options = {}


class Reading(Struct, frozen=True):
    games: tuple[Result, ...]
    notes: tuple[str, ...] = ()  # what was passed over, or should be checked


class Table(Struct, frozen=True):
    headings: Row
    rows: tuple[Row, ...]
    foot: tuple[Row, ...]  # from the first total or average on
    notes: tuple[str, ...]

    @property
    def has_total(self) -> bool:
        return any(map(lambda row: row.headed(TOTAL), self.foot))


def table_of(grid: Grid) -> Table:
    body = tuple(rstrip(grid.below, _is_remark))
    rows = tuple(takewhile(lambda row: not (row.headed(TOTAL) or row.headed(SUMMARY) == row.filled[:1]), body))
    return Table(grid.headings, rows, body[len(rows) :], passed_over(grid.above + grid.below[len(body) :]))


def without_columns(grid: Grid, headings: Sequence[str]) -> Grid:
    """They are emptied, so that the others keep their places. The label of a total stays."""
    keys = set(map(name_key, headings))
    ignored = set(filter(lambda column: name_key(grid.headings.cells[column]) in keys, grid.headings.filled))

    def emptied(row: Row) -> Row:
        gone = ignored if row is grid.headings else ignored.difference(row.headed(TOTAL))
        return replace(row, cells=tuple(map(lambda column, cell: "" if column in gone else cell, count(), row.cells)))

    if ignored.issuperset(grid.headings.filled):
        raise grid.headings.line.error("--ignore leaves no column.")
    below = tuple(filter(lambda row: row.filled, map(emptied, grid.below)))
    return replace(grid, headings=emptied(grid.headings), below=below) if ignored else grid


def check_quotes(row: Row) -> None:
    if row.line.text.count('"') % 2:
        raise row.line.error("a quotation mark is not closed; keep each name on one line.")


def check_width(headings: Row, last_needed: int, row: Row) -> None:
    """In a row with a cell too few or too many, nobody can say whose points each holds."""
    if max(row.filled, default=0) >= len(headings.cells) or len(row.cells) <= last_needed:
        found = f"it has {counted(len(row.cells), 'cell')}, and line {headings.line.number} has {len(headings.cells)}"
        raise row.line.error(f"{found}; give each player one whole number, with 0 for no points.")


def points_in(headings: Row, columns: Sequence[int], row: Row) -> Points:
    """A blank is 0."""
    word = first(filter(lambda column: row.cell(column) and not is_number(row.cell(column)), columns), None)
    if word is not None:
        remedy = (
            f"mend it, empty it if it marks an absence, or drop the column with --ignore {quoted(headings.cell(word))}"
        )
        raise row.line.error(f"{quoted(row.cell(word))} is not a number of points; {remedy}.")
    return tuple(map(partial(whole_number, row.line), row.pick(columns)))


def check_deals(game: AnyGame, lines: Iterable[Line], deals: Sequence[Points]) -> None:
    def check(number: int, line: Line, deal: Points) -> None:
        if number > MOST_ENTRIES:
            raise line.error(f"a sheet may have {MOST_ENTRIES:,} deals.")
        if reason := game.scoring.why_impossible(deal):
            raise line.error(f"deal {number} cannot be right: {reason}. If these are final totals, give --rows games.")

    each(check, count(1), lines, deals)


def has_numbers(rows: Sequence[Row], column: int) -> bool:
    return any(map(lambda row: is_number(row.cell(column)), rows))


def sums(deals: Sequence[Points]) -> Points:
    return tuple(map(sum, zip(*deals, strict=True)))


def passed_over(rows: Sequence[Row]) -> tuple[str, ...]:
    return tuple(map(lambda row: f"Line {row.line.number} is passed over: {quoted(row.line.text.expandtabs(1))}", rows))


def columns_passed_over(headings: Row, columns: Sequence[int]) -> tuple[str, ...]:
    return tuple(map(lambda heading: f"The column {quoted(heading)} is passed over.", headings.pick(columns)))


def _is_remark(row: Row) -> bool:
    """Words at the foot of the sheet, as in `Winner: Bo`, or a total that nobody filled in."""
    starts_with_a_word = not row.cells[row.filled[0]][0].isdigit()
    is_short = len(row.filled) == 1 or row.line.text.casefold().startswith("winner")
    is_error = row.line.text.startswith(("#", "=formula", "error in")) and not row.line.is_comment
    return starts_with_a_word and is_short and not (row.numbers or is_error or TOTAL_AS_TEXT.match(row.line.text))
