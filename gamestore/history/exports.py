"""A game as a score file, CSV, JSON or a portable log, holding only what its viewer may see."""

import codecs
import csv
from functools import partial
from io import StringIO
from itertools import chain

from msgspec import json

from gamestore.files.logs import log_bytes
from gamestore.files.scores import score_text
from gamestore.files.spreadsheets import as_text
from gamestore.game import Names, Viewer
from gamestore.history.perspective import Perspective
from gamestore.play.audit import AuditedLog
from gamestore.play.replay import Transition, as_change, ledger, points, transitions, undone
from gamestore.play.views.visibility import Disclosed, check_log_is_open, disclosed, snapshot

COLUMNS = ("seq", "at", "turn", "type", "seat", "player", "card", "points", "data")


def as_scores(log: AuditedLog, _viewer: Viewer) -> bytes:
    position = log.position
    return score_text(position.outcome.scores, position.winners).encode()


def as_csv(log: AuditedLog, viewer: Viewer) -> bytes:
    """A row for each event. One that was taken back has no points, so the column adds up to the scores."""
    text = StringIO()
    game = as_change(log)
    opening_then_steps = chain((None, None), transitions(game))
    rows = map(partial(_row, log.position.names, undone(game)), disclosed(log, viewer), opening_then_steps)
    csv.writer(text).writerows(chain((COLUMNS,), rows))
    return text.getvalue().encode()


def as_excel(log: AuditedLog, viewer: Viewer) -> bytes:
    """Without the mark, Excel reads a CSV in the system's code page. With it, many programs misread the heading."""
    return codecs.BOM_UTF8 + as_csv(log, viewer)


def as_json(log: AuditedLog, viewer: Viewer) -> bytes:
    document = {**snapshot(log.stream, viewer), "ledger": ledger(log), "log": tuple(disclosed(log, viewer))}
    return json.format(json.encode(document)) + b"\n"


def as_log(log: AuditedLog, _viewer: Viewer) -> bytes:
    """It is for no one viewer, since it holds everything."""
    return log_bytes(log.records)


EXPORTS = {"scores": as_scores, "csv": as_csv, "excel": as_excel, "json": as_json, "log": as_log}


def exported(game: Perspective, form: str) -> bytes:
    """In any format but `html`, which is the page's."""
    if form == "log":
        check_log_is_open(game.log.stream, game.asker, game.viewer)
    return EXPORTS[form](game.log, game.viewer)


def _row(
    names: Names, taken_back: frozenset[int], event: Disclosed, transition: Transition | None
) -> tuple[object, ...]:
    seat = event.data.get("seat")
    scored = points(transition) if transition and event.seq not in taken_back else None
    return (
        event.seq,
        event.at,
        transition.turn if transition else 0,
        event.type,
        seat,
        as_text(names[seat - 1]) if seat else None,
        event.data.get("card"),
        scored.points if scored else None,
        # JSON can spell these characters as escapes, so that no spreadsheet splits a name out of this cell.
        json.encode(event.data).decode().replace(";", "\\u003b"),
    )
