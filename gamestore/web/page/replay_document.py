"""What the page needs to draw a game that it did not watch. The exported page embeds the same."""

from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from gamestore.core.receipts import receipt
from gamestore.errors import DeniedError, InputError
from gamestore.game import EVERYTHING, PUBLIC, AnyGame, Lines, Viewer
from gamestore.history.audit_report import scope
from gamestore.league import voids
from gamestore.play.audit import AuditedLog
from gamestore.play.game_stream import GameStream
from gamestore.play.names import as_bot
from gamestore.play.replay import LedgerLine, Turn, ledger, turns
from gamestore.play.views.excerpts import replayed
from gamestore.play.views.narration import introduction
from gamestore.play.views.visibility import overview
from gamestore.play.views.voids import marked_void
from gamestore.sequences import keyed, places
from gamestore.store.repository import Repository
from gamestore.study.choices import played_moves
from gamestore.study.review import Review, Reviewer, review
from gamestore.web.protocol.messages import Kind, Step
from gamestore.web.protocol.updates import public_step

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
    events: int  # those that passed
    receipt: str | None
    failed_at: int | None = None  # the first event that did not; the fault's own words could quote a hidden card
    scope: tuple[str, ...] = ()


class ReplayDocument(Struct, frozen=True):
    kind: Kind
    game: dict[str, Any]
    introduction: Lines
    turns: tuple[TurnDocument, ...]
    ledger: tuple[LedgerLine, ...]
    audit: AuditResult
    seat: int | None  # the one that it was asked for


def kind(game: AnyGame) -> Kind:
    return Kind(
        name=game.name,
        title=game.wording.title,
        rules=game.wording.rules,
        fewest_players=game.players[0],
        most_players=game.players[-1],
        default_seats=game.default_seats,
        bots=tuple(map(as_bot, game.bots)),
        options=game.options,
        has_expert=game.appraise is not None,
        legend=dict(game.legend),
        reported=game.is_reported,
    )


def replay_document(log: AuditedLog, viewer: Viewer, void_reason: str | None = None) -> ReplayDocument:
    stream = log.stream
    if stream.state.outcome.turns > MOST_TURNS:
        raise InputError(f"A page replays up to {MOST_TURNS:,} turns; use 'gamestore replay' for this game.")
    return ReplayDocument(
        kind=kind(stream.state.game),
        game=marked_void(overview(stream), void_reason),
        introduction=introduction(stream),
        turns=tuple(map(partial(_turn, stream, EVERYTHING if viewer.everything else viewer), _turns(log))),
        ledger=ledger(log),
        audit=AuditResult(
            stream.last.seq, str(receipt(stream)) if stream.state.ended else None, scope=scope(stream.state)
        ),
        seat=viewer.seat,
    )


def valid_part(repository: Repository, game: str) -> ReplayDocument:
    """Of a damaged game, for anyone. It may still have been running, so its hidden cards stay hidden."""
    ref = repository.find_public(game)
    checked = repository.audit(ref)
    log = checked.log or checked.or_raise(ref.name)
    document = replay_document(
        log, EVERYTHING if log.position.ended else PUBLIC, voids.reason_for(repository.database, ref)
    )
    return replace(document, audit=AuditResult(log.stream.last.seq, None, checked.fault.seq if checked.fault else None))


def review_for(log: AuditedLog, viewer: Viewer, reviewer: Reviewer = review) -> Review:
    if not log.position.ended:
        raise DeniedError(f"{log.ref.name} is unfinished, and its review opens only when it ends.")
    seats = tuple(filter(viewer.sees, places(log.position.names)))
    if len(played_moves(log, seats)) > MOST_CHOICES_REVIEWED:
        remedy = "choose one seat, or use" if len(seats) > 1 else "use"
        raise InputError(f"A page reviews up to {MOST_CHOICES_REVIEWED:,} choices; {remedy} 'gamestore review'.")
    return reviewer(log, seats)


def _turns(log: AuditedLog) -> tuple[Turn, ...]:
    """A turn in which the game was abandoned is no turn, so what there is of it joins the one before."""
    *earlier, latest = turns(log)
    if latest.complete or not earlier or not log.position.ended:
        return *earlier, latest
    return *earlier[:-1], Turn(earlier[-1].number, earlier[-1].transitions + latest.transitions, latest.end)


def _turn(stream: GameStream, viewer: Viewer, turn: Turn) -> TurnDocument:
    end, shown = turn.end, partial(replayed, stream.state, turn)
    view, seats = shown(end.view(viewer)), tuple(filter(viewer.sees, places(stream.state.names)))
    steps = map(public_step, turn.transitions)
    return TurnDocument(
        turn=turn.number,
        steps=tuple(map(lambda step: replace(step, view=shown(step.view)), steps)),
        scores=end.outcome.scores,
        view=view,
        seat_views=keyed(lambda seat: shown(end.view(Viewer(seat))), seats),
        drawing=end.game.wording.draw(view, stream.state.names),
    )
