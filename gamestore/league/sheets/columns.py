"""A table with names across the top: which columns are players, and whether its sums and numbering hold."""

from collections.abc import Sequence
from functools import partial
from itertools import count, filterfalse

from more_itertools import first, is_sorted
from msgspec import Struct
from msgspec.structs import replace

from gamestore.files.grids import Grid, Row, is_number, plain_number
from gamestore.game import Names
from gamestore.league.sheets.table import (
    Points,
    Table,
    check_quotes,
    check_width,
    columns_passed_over,
    has_numbers,
    points_in,
    table_of,
)
from gamestore.league.sheets.words import DATE, DEAL_HEADING, DEAL_NUMBER, OCCASION, REMARKS, TOTAL, TOTAL_OR_NAME
from gamestore.sequences import among, each, find
from gamestore.text import quoted


class Columns(Struct, frozen=True):
    """Indexes into a row."""

    numbering: tuple[int, ...]
    players: tuple[int, ...]
    sums: tuple[int, ...]
    unheaded: tuple[int, ...]
    passed_over: tuple[int, ...]  # those whose heading does not say that they are deals' numbers, dates or sums


class Scores(Struct, frozen=True):
    table: Table
    columns: Columns
    rows: tuple[Row, ...]  # those that have points
    points: tuple[Points, ...]  # for each of them

    @property
    def names(self) -> Names:
        return self.table.headings.pick(self.columns.players)

    @property
    def notes(self) -> tuple[str, ...]:
        return *self.table.notes, *columns_passed_over(self.table.headings, self.columns.passed_over)

    @property
    def ends_unlabelled(self) -> bool:
        return not any(self.rows[-1].pick(self.columns.numbering))


def scores_of(grid: Grid, table_sizes: range) -> Scores:
    _check_headings(grid)
    table = _with_corner(table_of(grid))
    columns = _columns(table, table_sizes)
    if not columns.players:
        raise table.headings.line.error("none of these headings is a player's name; choose a layout with --rows.")
    each(partial(_check_fit, table.headings, columns), table.rows)
    rows = tuple(filter(lambda row: any(row.pick(columns.players)), table.rows))
    if not rows:
        raise table.headings.line.error("there are no points under these names.")
    return Scores(table, columns, rows, tuple(map(partial(_points, table.headings, columns), rows)))


def check_numbering(scores: Scores) -> None:
    def check(column: int, row: Row, expected: int) -> None:
        if deal_number(row, column) != expected:
            found = f"deal {expected} should come next, not {quoted(row.cell(column))}"
            raise row.line.error(f"{found}; number each deal, write 'Total', or choose a layout with --rows.")

    def check_column(column: int) -> None:
        each(partial(check, column), scores.rows, count(0 if deal_number(scores.rows[0], column) == 0 else 1))

    def is_filled_in(column: int) -> bool:
        return any(map(lambda row: row.cell(column), scores.rows))

    each(check_column, filter(is_filled_in, scores.columns.numbering))


def check_total(scores: Scores, row: Row, totals: Points) -> None:
    headings, columns = scores.table.headings, scores.columns
    label = first(row.headed(TOTAL), None)
    if label is None:
        raise row.line.error("this is neither a deal nor the total; remove it, or choose a layout with --rows.")
    gap = () if label in columns.players else ("",)  # a label in a player's column has pushed the points along
    unlabelled = replace(row, cells=row.cells[:label] + gap + row.cells[label + 1 :])
    _check_fit(headings, columns, unlabelled)
    claimed = _points(headings, columns, unlabelled)
    wrong = find(lambda seat: seat[1] != seat[2], zip(scores.names, totals, claimed, strict=True))
    if wrong:
        hint = "; for running totals, give --rows running" if claimed == scores.points[-1] else ""
        raise row.line.error("{}'s points add up to {}, but the total says {}{}.".format(*wrong, hint))


def deal_number(row: Row, column: int) -> int | None:
    found = DEAL_NUMBER.fullmatch(plain_number(row.cell(column)))
    return int(found[1]) if found else None


def could_number_deals(table: Table, column: int) -> bool:
    """The first column may skip a number, or leave the last row blank. Any other must run 1, 2, 3."""
    rows = table.rows
    if column != table.headings.filled[0]:
        return len(rows) > 2 and counts_up(rows, column)
    numbered = rows if rows and rows[-1].cell(column) else rows[:-1]
    numbers = tuple(map(lambda row: -1 if (number := deal_number(row, column)) is None else number, numbered))
    rises = is_sorted(numbers, strict=True)
    return bool(numbers) and rises and numbers[0] in (0, 1) and 0 < numbers[-1] < 2 * len(numbers)


def counts_up(rows: Sequence[Row], column: int) -> bool:
    return all(map(lambda row, number: deal_number(row, column) == number, rows, count(1)))


def _check_headings(grid: Grid) -> None:
    """Nothing that is passed over as a title may look like part of the table."""
    headings = grid.headings
    early = find(lambda row: row.numbers >= max(len(headings.filled) - 1, 2), grid.above)
    if early and (grid.is_delimited or early.numbers == len(early.filled)):
        raise early.line.error(f"it has points, but the names are on line {headings.line.number}; put them first.")
    title = grid.above[-1] if grid.above else None
    if grid.is_delimited and title and title.filled == headings.filled and not (title.numbers or title.line.is_comment):
        raise title.line.error(f"either this or line {headings.line.number} could be the names; keep one.")
    check_quotes(headings)


def _with_corner(table: Table) -> Table:
    """A column of deal numbers may have no cell over it at all."""
    headings, rows = table.headings, table.rows
    is_wider = len(rows) > 1 and all(map(lambda row: len(row.cells) == len(headings.cells) + 1, rows))
    shifted = replace(headings, cells=("", *headings.cells))
    return replace(table, headings=shifted) if is_wider and counts_up(rows, 0) else table


def _columns(table: Table, table_sizes: range) -> Columns:
    headings, rows = table.headings, table.rows
    start, numbering = headings.filled[0], headings.headed(DEAL_HEADING)
    is_numbered = bool(numbering) or any(map(lambda row: any(row.cells[:start]), rows))
    labels = (*headings.headed(OCCASION), *filterfalse(partial(has_numbers, rows), headings.headed(REMARKS)))
    guessed = (start,) if not is_numbered and start not in labels and _first_is_numbering(table) else ()
    others = {*numbering, *guessed, *labels, *headings.headed(DATE)}
    scored = tuple(filterfalse(among(others), headings.filled))
    sums = tuple(filter(partial(_is_sum, table, scored, table_sizes), headings.headed(TOTAL)))
    unheaded = tuple(filterfalse(headings.cell, range(start, len(headings.cells))))
    players = tuple(filterfalse(among(sums), scored))
    return Columns((*range(start), *numbering, *guessed), players, sums, unheaded, (*guessed, *sorted(labels)))


def _is_sum(table: Table, scored: Sequence[int], table_sizes: range, column: int) -> bool:
    """Suma is a name too, and it takes two rows to show that it is not."""
    if len(scored) not in table_sizes or not TOTAL_OR_NAME.fullmatch(table.headings.cells[column]):
        return True
    points = partial(points_in, table.headings)
    return len(table.rows) > 1 and all(
        map(lambda row: sum(points(scored, row)) == 2 * sum(points((column,), row)), table.rows)
    )


def _first_is_numbering(table: Table) -> bool:
    """Under an unknown word, it is if its cells are like `Deal 1`, or if the total leaves it out."""
    start, total = table.headings.filled[0], first(table.foot, None)
    is_left_out = total and total.filled[-1] < len(table.headings.cells) and not is_number(total.cell(start))
    return could_number_deals(table, start) and bool(is_left_out or not has_numbers(table.rows, start))


def _check_fit(headings: Row, columns: Columns, row: Row) -> None:
    is_only_numbered = len(row.filled) == 1 and row.filled[0] in columns.numbering
    if not (is_only_numbered and DEAL_NUMBER.fullmatch(row.line.text)):  # numbered in advance, and not played
        check_width(headings, columns.players[-1], row)
    stray = first(filter(None, row.pick(columns.unheaded)), None)
    if stray:
        raise row.line.error(f"{quoted(stray)} is in a column with no name.")


def _points(headings: Row, columns: Columns, row: Row) -> Points:
    points = points_in(headings, columns.players, row)
    claimed = points_in(headings, tuple(filter(row.cell, columns.sums)), row)
    wrong = find(lambda total: total != sum(points), claimed)
    if wrong is not None:
        remedy = f"mend it, or give --ignore {quoted(headings.cells[columns.sums[0]])}"
        raise row.line.error(f"the row adds up to {sum(points)}, but its total says {wrong}; {remedy}.")
    return points
