"""Mending a reported game. Nothing is edited: a new game is stored, and the old one makes way in that transaction."""

from typing import Any

from msgspec import Struct

from gamestore.core.cycle import decide
from gamestore.core.stream import Addition
from gamestore.errors import InputError, StaleError
from gamestore.game import Lines
from gamestore.league.abandoned import ABANDONMENT, AbandonedBy
from gamestore.league.events import GameReplaced
from gamestore.league.rules import NO_CORRECTIONS
from gamestore.play.events import GameAbandoned
from gamestore.play.game_stream import GameStream
from gamestore.play.names import name_key, tidied
from gamestore.play.reporting import Report
from gamestore.store.writer import Writer
from gamestore.text import quoted

USUAL_REASON = "Replaced by a corrected result."
THE_SCORER = "the scorer, for a corrected sheet"


class Replacement(Struct, frozen=True):
    additions: tuple[Addition[Any], ...] = ()  # to append once the new game is there
    notes: Lines = ()


def replacement(writer: Writer, report: Report, new: GameStream, public: bool) -> Replacement:
    if report.replaces is None:
        return Replacement()
    old = writer.load(writer.find_public(report.replaces) if public else writer.find(report.replaces)).stream
    if not old.state.game.is_reported:
        raise InputError(f"{old.ref.name} was not played with real cards, so no sheet can replace it; void it instead.")
    if old.state.status == "abandoned":
        raise StaleError(f"{old.ref.name} is abandoned, so there is nothing to replace.")
    if old.state.ended and not new.state.ended:
        raise StaleError(f"{old.ref.name} is confirmed, so only a finished game can replace it.")
    if new.state.ended and not old.state.ended:
        raise InputError(f"{old.ref.name} has no result to replace; correct its deals, or abandon it.")
    return _of_a_result(writer, old, new, tidied(report.reason)) if old.state.ended else _of_a_sheet(writer, old, new)


def _of_a_result(writer: Writer, old: GameStream, new: GameStream, reason: str) -> Replacement:
    """The journal files a correction under one league, so another's audit would never hear of it."""
    league = old.state.created.league
    if name_key(league or "") != name_key(new.state.created.league or ""):
        where = f"the league {quoted(league)}" if league else "no league"
        raise InputError(f"{old.ref.name} is in {where}, and mending cannot move it; void it, and record it again.")
    replaced = GameReplaced(game=old.ref.id, replacement=new.ref.id, reason=reason or USUAL_REASON)
    addition = decide(writer.load_stream(NO_CORRECTIONS), lambda _corrections: (replaced,), writer.now())
    return Replacement((addition,), (f"{old.ref.name} is void, and {new.ref.name} takes its place in the ratings.",))


def _of_a_sheet(writer: Writer, old: GameStream, new: GameStream) -> Replacement:
    """Names, date and league are in a game's first event, so an open sheet is started again with its deals."""
    if old.state.game_state.deals != new.state.game_state.deals:
        raise StaleError("Someone else has written on the sheet; look at it, then try again.")
    abandoned = decide(old, lambda _position: (GameAbandoned(),), writer.now())
    by = decide(ABANDONMENT.empty(old.ref.id), lambda _name: (AbandonedBy(THE_SCORER),), writer.now())
    return Replacement((abandoned, by) if old.state.created.league else (abandoned,))
