"""A game as a score file, CSV, JSON or a portable log, holding only what its viewer may see."""

import csv
import re
from io import StringIO
from itertools import chain, repeat

from msgspec import json

from gamestore.errors import InputError
from gamestore.files.logs import log_bytes
from gamestore.files.scores import score_text
from gamestore.game import Names, Viewer
from gamestore.history.audit import Log
from gamestore.history.disclosure import Disclosed, disclosed, snapshot
from gamestore.history.replay import Step, ledger, points, steps, whole

COLUMNS = ("seq", "at", "turn", "type", "seat", "player", "card", "points", "data")
# Where a spreadsheet would start a formula. In much of the world it also starts a cell after a semicolon.
FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")


def as_scores(log: Log, _viewer: Viewer) -> bytes:
    position = log.table.position
    return score_text(position.outcome.scores, position.winners).encode()


def as_csv(log: Log, viewer: Viewer) -> bytes:
    """A row for each event."""
    text = StringIO()
    opening_then_steps = chain((None, None), steps(whole(log)))
    rows = map(_row, repeat(log.table.names), disclosed(log, viewer), opening_then_steps)
    csv.writer(text).writerows(chain((COLUMNS,), rows))
    return text.getvalue().encode()


def as_json(log: Log, viewer: Viewer) -> bytes:
    document = {**snapshot(log.table, viewer), "ledger": ledger(log), "log": tuple(disclosed(log, viewer))}
    return json.format(json.encode(document)) + b"\n"


def as_log(log: Log, viewer: Viewer) -> bytes:
    if not (viewer.everything or log.table.ended):
        raise InputError(
            f"{log.table.entry.name} is unfinished, and its log shows every card; add --reveal to export it."
        )
    return log_bytes(log.records)


EXPORTS = {"scores": as_scores, "csv": as_csv, "json": as_json, "log": as_log}


def _row(names: Names, event: Disclosed, step: Step | None) -> tuple[object, ...]:
    seat = event.data.get("seat")
    scored = points(step) if step else None
    return (
        event.seq,
        event.at,
        step.turn if step else 0,
        event.type,
        seat,
        _as_text(names[seat - 1]) if seat else None,
        event.data.get("card"),
        scored.points if scored else None,
        # JSON can spell these characters as escapes, so that no spreadsheet splits a name out of this cell.
        json.encode(event.data).decode().replace(";", "\\u003b"),
    )


def _as_text(cell: str) -> str:
    return FORMULA.sub(r"\1'", cell)
