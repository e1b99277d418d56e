"""Which columns of a score sheet are players. A wrong guess would change the winner, so doubt is refused."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import count, filterfalse

from more_itertools import first, is_sorted
from msgspec import Struct
from msgspec.structs import replace

from gamestore.files.grids import Row, is_number, plain_number
from gamestore.sequences import among
from gamestore.text import quoted

_DEAL = "deal|round|rnd|hand|game|turn|no|nr|number|runde|spiel|manche|ronde|[#№]"
_DEAL_OR_NAME = "donne|ronda|runda|mano"
DEAL_HEADING = re.compile(rf"(?:{_DEAL}|player|name)s?\.?(?:[ _]?(?:#|no|nr|number)\.?)?:?", re.IGNORECASE)
DEAL_NUMBER = re.compile(
    rf"(?:(?:{_DEAL}|{_DEAL_OR_NAME}|[dr])\.? ?#?)?([0-9]{{1,4}})(?:[.,]0+|[.:)]|st|nd|rd|th)?", re.IGNORECASE
)
_TOTAL = "total[es]?|totaal|sum|summe|summ?a|gesamt|final|[\u03a3\u2211]"
TOTAL = re.compile(rf"(?:grand |final )?(?:{_TOTAL})(?: (?:points|scores?|heads))?[:.]?", re.IGNORECASE)
REMARKS = re.compile(r"notes?|comments?|remarks?|dealer|date|time", re.IGNORECASE)


class Columns(Struct, frozen=True):
    """Indexes into a row."""

    numbering: tuple[int, ...]
    players: tuple[int, ...]
    sums: tuple[int, ...]
    unheaded: tuple[int, ...]
    passed_over: tuple[int, ...]  # those whose heading does not say that they are deals' numbers or sums


def with_corner(headings: Row, played: Sequence[Row]) -> Row:
    """A column of deal numbers may have no cell over it at all."""
    is_wider = len(played) > 1 and all(map(lambda row: len(row.cells) == len(headings.cells) + 1, played))
    return replace(headings, cells=("", *headings.cells)) if is_wider and _counts_up(played, 0) else headings


def find_columns(headings: Row, played: Sequence[Row], totals: Sequence[Row], table_sizes: range) -> Columns:
    def headed(pattern: re.Pattern[str]) -> tuple[int, ...]:
        return tuple(filter(lambda column: pattern.fullmatch(headings.cells[column]), headings.filled))

    start, sums, numbering = headings.filled[0], headed(TOTAL), headed(DEAL_HEADING)
    is_numbered = bool(numbering) or any(map(lambda row: any(row.cells[:start]), played))
    guessed = (start,) if not is_numbered and _first_is_numbering(headings, played, totals) else ()
    passed_over = (*guessed, *filterfalse(partial(has_numbers, played), headed(REMARKS)))
    players = tuple(filterfalse(among({*numbering, *sums, *passed_over}), headings.filled))
    if len(players) - 1 in table_sizes:
        _refuse_any(headings, set(players) & set(headed(REMARKS)), "a remark; remove the column, or change the name")
        if not (is_numbered or guessed or totals):
            doubtful = filter(partial(_could_number_deals, played, start), players)
            _refuse_any(headings, set(doubtful), "the deals' numbers; head it 'Deal', or add a total")
    unheaded = filterfalse(lambda column: headings.cells[column], range(start, len(headings.cells)))
    return Columns((*range(start), *numbering, *guessed), players, sums, tuple(unheaded), passed_over)


def has_numbers(rows: Sequence[Row], column: int) -> bool:
    return any(map(lambda row: is_number(row.cell(column)), rows))


def deal_number(row: Row, column: int) -> int | None:
    found = DEAL_NUMBER.fullmatch(plain_number(row.cell(column)))
    return int(found[1]) if found else None


def _first_is_numbering(headings: Row, played: Sequence[Row], totals: Sequence[Row]) -> bool:
    """Under an unknown word, it is if its cells are like `Deal 1`, or if the total leaves it out."""
    start = headings.filled[0]
    if not _could_number_deals(played, start, start):
        return False
    total = first(totals, None)
    is_left_out = total is not None and total.filled[-1] < len(headings.cells) and not is_number(total.cell(start))
    return is_left_out or not has_numbers(played, start)


def _could_number_deals(played: Sequence[Row], start: int, column: int) -> bool:
    """The first column may skip a number, or leave the last row blank. Any other must run 1, 2, 3."""
    if column != start:
        return len(played) > 2 and _counts_up(played, column)
    numbered = played if played and played[-1].cell(column) else played[:-1]
    numbers = tuple(map(lambda row: -1 if (number := deal_number(row, column)) is None else number, numbered))
    rises = is_sorted(numbers, strict=True)
    return bool(numbers) and rises and numbers[0] in (0, 1) and 0 < numbers[-1] < 2 * len(numbers)


def _counts_up(rows: Sequence[Row], column: int) -> bool:
    return all(map(lambda row, number: deal_number(row, column) == number, rows, count(1)))


def _refuse_any(headings: Row, doubtful: set[int], other_reading: str) -> None:
    if doubtful:
        raise headings.line.error(f"{quoted(headings.cells[min(doubtful)])} could be a player or {other_reading}.")
