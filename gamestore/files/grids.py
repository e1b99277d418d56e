"""A table of numbers under a row of headings, found in a file's lines whatever separates its cells."""

import csv
import re
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial
from itertools import compress, filterfalse, pairwise
from operator import methodcaller
from typing import TypeAlias

from more_itertools import first, first_true
from msgspec import Struct

from gamestore.files.reading import Line
from gamestore.sequences import find
from gamestore.text import quoted

Splitter: TypeAlias = Callable[[str], Sequence[str]]

DELIMITERS = "\t;|,:"  # the comma comes late, since it may be a decimal mark
WIDE_GAP = re.compile(r"\s{2,}")
NOTHING = re.compile(r"[-\u2010-\u2015:=_+\s]*")  # an empty cell, a dash, or part of a ruled line
NUMBER = re.compile(r"'?([+-]?[0-9]{1,9}(?:[.,][0-9]{0,15})?(?:[eE][+-]0?[0-9])?)")
THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
LONGEST_NUMBER = 40
MOST_TITLES = 100
MOST_COLUMNS = 100


class Row(Struct, frozen=True):
    line: Line
    cells: tuple[str, ...]  # "" where there is nothing

    @property
    def filled(self) -> tuple[int, ...]:
        """The indexes of the cells that hold something."""
        return tuple(compress(range(len(self.cells)), self.cells))

    @property
    def numbers(self) -> int:
        return sum(map(is_number, self.cells))

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def pick(self, columns: Sequence[int]) -> tuple[str, ...]:
        return tuple(map(self.cell, columns))

    def headed(self, pattern: re.Pattern[str]) -> tuple[int, ...]:
        """The indexes of the cells that match."""
        return tuple(filter(lambda column: pattern.fullmatch(self.cells[column]), self.filled))


class Grid(Struct, frozen=True):
    above: tuple[Row, ...]
    headings: Row
    below: tuple[Row, ...]
    is_delimited: bool  # or else only spaces part the cells, and an empty one cannot be seen


def find_grid(lines: Sequence[Line], is_tabbed: bool, any_headings: bool) -> Grid | None:
    """Two numbers under a row of words are a surer sign of the table than one.

    With `any_headings`, the first row may hold numbers too, as in `Player,1,2,3`.
    """

    def found(fewest_numbers: int) -> Grid | None:
        grid_by = partial(_grid, lines, partial(_starts_table, fewest_numbers, any_headings))
        return grid_by(methodcaller("split", "\t"), True) if is_tabbed else _best_grid(grid_by)

    grid = found(1) if any_headings else found(2) or found(1)
    too_wide = grid and find(lambda row: row.cell(MOST_COLUMNS), (grid.headings, *grid.below))
    if too_wide:
        raise too_wide.line.error(f"it is over the limit of {MOST_COLUMNS} columns.")
    return grid


def _best_grid(grid_by: Callable[[Splitter, bool], Grid | None]) -> Grid | None:
    delimited = map(lambda delimiter: grid_by(partial(_delimited, delimiter), True), DELIMITERS)
    found = first(filter(None, delimited), None)
    if found:
        return found
    # A name may hold a single space, so wide gaps are tried first.
    spaced = tuple(filter(None, (grid_by(_by_wide_gaps, False), grid_by(str.split, False))))
    return first_true(spaced, first(spaced, None), lambda grid: len(grid.headings.cells) == len(grid.below[0].cells))


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(plain_number(cell)) is not None


def check_not_thousands(line: Line, number: str) -> None:
    if THOUSANDS.fullmatch(number):
        raise line.error(f"{quoted(number)} could have decimals or thousands; write it as a plain whole number.")


def whole_number(line: Line, cell: str) -> int:
    """An empty cell is 0."""
    number = NUMBER.fullmatch(plain_number(cell or "0"))
    if number is None:
        raise line.error(f"{quoted(cell)} is not a number of points.")
    check_not_thousands(line, number[1])
    value = Decimal(number[1].replace(",", "."))
    if value != int(value):
        raise line.error(f"{quoted(cell)} is not a whole number of points.")
    return int(value)


def _starts_table(fewest_numbers: int, any_headings: bool, pair: tuple[Row, Row]) -> bool:
    """The headings are the first row of words that has numbers right under it."""
    upper, lower = pair
    has_points = lower.numbers >= min(len(lower.filled), fewest_numbers) and len(lower.cells) > 1
    return len(upper.filled) > 1 and (any_headings or not upper.numbers) and has_points


def _grid(
    lines: Sequence[Line], starts_table: Callable[[tuple[Row, Row]], bool], split: Splitter, is_delimited: bool
) -> Grid | None:
    def rows(some: Sequence[Line]) -> tuple[Row, ...]:
        return tuple(filter(lambda row: any(row.cells), map(partial(_row, split), some)))

    top = rows(lines[: MOST_TITLES + 2])
    headings, _ = first(filter(starts_table, pairwise(top)), (None, None))
    if headings is None:
        return None
    below = rows(lines[lines.index(headings.line) + 1 :])
    uncommented = tuple(filterfalse(partial(_is_comment, headings), below))
    return Grid(top[: top.index(headings)], headings, uncommented or below, is_delimited)


def _row(split: Splitter, line: Line) -> Row:
    """Whatever lies beyond the last column that is allowed becomes one cell, so a wide row costs no more."""
    cells = split(line.raw)
    kept = (*cells[:MOST_COLUMNS], "".join(cells[MOST_COLUMNS:])) if len(cells) > MOST_COLUMNS else cells
    return Row(line, tuple(map(lambda cell: "" if NOTHING.fullmatch(cell) else cell.strip(), kept)))


def _is_comment(headings: Row, row: Row) -> bool:
    """`#3` may be a deal's number, and a spreadsheet shows `###` for points that do not fit their column."""
    rest = row.pick(row.filled[1:])
    are_points = tuple(map(lambda cell: is_number(cell) or not cell.strip("#"), rest))
    is_deal = any(are_points) and (all(are_points) or len(row.cells) == len(headings.cells))
    is_lone_score = not rest and len(row.cells) > 1 and row.cells[0].endswith("##")
    return row.line.is_comment and not (row.line.text[1:2].isdigit() or is_deal or is_lone_score)


def _delimited(delimiter: str, text: str) -> Sequence[str]:
    try:
        return first(csv.reader((text,), delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return (text,)


def _by_wide_gaps(text: str) -> Sequence[str]:
    return WIDE_GAP.split(text.strip())


def plain_number(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).replace("\u2212", "-") if len(cell) <= LONGEST_NUMBER else ""
