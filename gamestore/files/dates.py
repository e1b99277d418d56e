"""A column of dates, as people and spreadsheets write them."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import accumulate

from more_itertools import filter_map, first

from gamestore.files.grids import Row
from gamestore.sequences import find, keyed, picked
from gamestore.text import quoted

TIME_OF_DAY = re.compile(r"[T ]\d\d?:\d\d.*")
FILLER = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b|,", re.IGNORECASE)
PLAIN = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d.%m.%y")
SPELLED = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%Y", "%d-%b-%y")
DAY_FIRST = (*PLAIN, *SPELLED, "%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y")
MONTH_FIRST = (*PLAIN, *SPELLED, "%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y")
ADVICE = "write year, month and day, as in 2026-03-31"


def read_dates(rows: Sequence[Row], column: int) -> tuple[str | None, ...]:
    """Each row's date in ISO form; a blank repeats the one above. `02/10/2026` needs another to show the month."""
    cells = tuple(map(lambda row: row.cell(column), rows))
    day_first, month_first = map(lambda forms: keyed(partial(_date, forms), set(cells)), (DAY_FIRST, MONTH_FIRST))
    written = set(filter(None, cells))
    fitting = tuple(filter(lambda dates: all(picked(dates, written)), (day_first, month_first)))
    if not fitting:
        unread = find(lambda row: row.cell(column) and not is_date(row.cell(column)), rows)
        wrong = unread or first(filter(lambda row: row.cell(column) and not day_first[row.cell(column)], rows))
        raise wrong.line.error(f"{quoted(wrong.cell(column))} is not a date; {ADVICE}.")
    unclear = find(lambda row: fitting[0][row.cell(column)] != fitting[-1][row.cell(column)], rows)
    if unclear:
        raise unclear.line.error(f"{quoted(unclear.cell(column))} could start with the day or the month; {ADVICE}.")
    return tuple(accumulate(picked(fitting[0], cells), _or_above))


def is_date(cell: str) -> bool:
    return bool(_date(DAY_FIRST, cell) or _date(MONTH_FIRST, cell))


def is_day(cell: str) -> bool:
    """A date that may lack its year, as `6 Mar` and `6/3` do."""
    return is_date(cell) or any(map(lambda gap: is_date(f"{cell.rstrip('.')}{gap}2000"), " ./-"))  # a leap year


def _or_above(above: str | None, day: str | None) -> str | None:
    return day or above


def _date(forms: Sequence[str], cell: str) -> str | None:
    day = FILLER.sub("", TIME_OF_DAY.sub("", cell)).strip()
    return first(filter_map(partial(_in_form, day), forms), None)


def _in_form(day: str, form: str) -> str | None:
    try:
        return datetime.strptime(day, form).replace(tzinfo=UTC).date().isoformat()
    except ValueError:
        return None
