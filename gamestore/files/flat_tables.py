"""Rows as CSV or JSON Lines, a batch at a time."""

import csv
from collections.abc import Iterable, Sequence
from io import StringIO

from msgspec import json

from gamestore.files.exports import as_text
from gamestore.projections.flat_tables import Cell, Row


def as_csv(rows: Iterable[Row]) -> bytes:
    text = StringIO()
    csv.writer(text).writerows(map(lambda row: map(_harmless, row), rows))
    return text.getvalue().encode()


def as_json_lines(columns: Sequence[str], rows: Iterable[Row]) -> bytes:
    return json.Encoder().encode_lines(map(lambda row: dict(zip(columns, row, strict=False)), rows))


def _harmless(cell: Cell) -> Cell:
    return as_text(cell) if isinstance(cell, str) else cell
