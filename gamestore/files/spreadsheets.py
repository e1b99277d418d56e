"""Rows as CSV or JSON Lines, in which nobody's text becomes a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from io import StringIO
from typing import TypeAlias

from msgspec import json

Cell: TypeAlias = str | int | float | None
Row: TypeAlias = tuple[Cell, ...]

# Where a spreadsheet would start a formula. In much of the world it also starts a cell after a semicolon.
FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")


def as_csv(rows: Iterable[Row], bom: bool = False) -> bytes:
    """Without a byte order mark, Excel misreads accents."""
    text = StringIO()
    csv.writer(text).writerows(map(lambda row: map(_harmless, row), rows))
    return text.getvalue().encode("utf-8-sig" if bom else "utf-8")


def as_json_lines(columns: Sequence[str], rows: Iterable[Row]) -> bytes:
    return json.Encoder().encode_lines(map(lambda row: dict(zip(columns, row, strict=False)), rows))


def _harmless(cell: Cell) -> Cell:
    return as_text(cell) if isinstance(cell, str) else cell


def as_text(cell: str) -> str:
    return FORMULA.sub(r"\1'", cell)
