"""What the page needs to draw a game that it did not watch. The exported page embeds the same."""

from functools import partial
from typing import Any

from msgspec import Struct

from gamestore.analysis import review
from gamestore.errors import DeniedError, InputError
from gamestore.game import AnyGame, Lines, Viewer
from gamestore.history.audit import Log
from gamestore.history.disclosure import overview
from gamestore.history.names import BOT
from gamestore.history.narration import introduction
from gamestore.history.receipts import receipt
from gamestore.history.replay import LedgerLine, Turn, ledger, turns
from gamestore.history.table import Table
from gamestore.sequences import places
from gamestore.server.messages import Kind, Step
from gamestore.server.pushes import public_step

MOST_TURNS = 1_000
MOST_CHOICES_REVIEWED = 1_000


class TurnDocument(Struct, frozen=True):
    turn: int
    steps: tuple[Step, ...]
    scores: tuple[int, ...]
    view: Any  # afterwards, for the document's viewer
    seat_views: dict[int, Any]  # afterwards, for each seat that the viewer may look through
    drawing: Lines


class AuditResult(Struct, frozen=True):
    """A document is only ever made from a log that has passed."""

    events: int
    receipt: str | None


class ReplayDocument(Struct, frozen=True):
    kind: Kind
    game: dict[str, Any]
    introduction: Lines
    turns: tuple[TurnDocument, ...]
    ledger: tuple[LedgerLine, ...]
    audit: AuditResult


def kind(game: AnyGame) -> Kind:
    return Kind(
        name=game.name,
        title=game.wording.title,
        rules=game.wording.rules,
        fewest_players=game.players[0],
        most_players=game.players[-1],
        default_seats=game.default_seats,
        bots=tuple(map(BOT.__add__, game.bots)),
        options=game.options,
        has_expert=game.appraise is not None,
        legend=dict(game.legend),
    )


def replay_document(log: Log, viewer: Viewer) -> ReplayDocument:
    table = log.table
    if table.position.outcome.turns > MOST_TURNS:
        raise InputError(f"A page replays up to {MOST_TURNS:,} turns; use 'gamestore replay' for this game.")
    return ReplayDocument(
        kind=kind(table.position.game),
        game=overview(table),
        introduction=introduction(table),
        turns=tuple(map(partial(_turn, table, viewer), turns(log))),
        ledger=ledger(log),
        audit=AuditResult(table.last.seq, str(receipt(table)) if table.ended else None),
    )


def review_for(log: Log, viewer: Viewer) -> review.Review:
    if not log.table.ended:
        raise DeniedError(f"{log.table.entry.name} is unfinished, and its review opens only when it ends.")
    seats = tuple(filter(viewer.sees, places(log.table.names)))
    decisions = review.decisions(log, seats)
    if len(decisions) > MOST_CHOICES_REVIEWED:
        raise InputError(
            f"A page reviews up to {MOST_CHOICES_REVIEWED:,} choices; use 'gamestore review' for this game."
        )
    return review.summed_up(log, seats, map(review.judge, decisions))


def _turn(table: Table, viewer: Viewer, turn: Turn) -> TurnDocument:
    end = turn.end
    view, seats = end.view(viewer), tuple(filter(viewer.sees, places(table.names)))
    return TurnDocument(
        turn=turn.number,
        steps=tuple(map(public_step, turn.steps)),
        scores=end.outcome.scores,
        view=view,
        seat_views=dict(zip(seats, map(end.view, map(Viewer, seats)), strict=True)),
        drawing=end.game.wording.draw(view, table.names),
    )
