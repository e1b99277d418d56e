"""What a client saw and did during a game, to hold against the log that the server hands over at the end."""

from collections.abc import Mapping
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any

from msgspec import Struct, convert, json

from gamestore.core.audit import Fault
from gamestore.core.receipts import receipt
from gamestore.game import PUBLIC, Move, Names, OptionValue
from gamestore.play import replay
from gamestore.play.audit import AuditedLog
from gamestore.play.events import WordAdded
from gamestore.play.position import Status
from gamestore.play.referee import question_id
from gamestore.play.views.visibility import fields, live_viewer, overview, question
from gamestore.sequences import among, find, indexed, places
from gamestore.text import shortened
from gamestore.web.protocol.messages import LiveMove, State, Step

HOW_DEALT = ("seeded", "stacked", "forked")


class Overview(Struct, frozen=True):
    """What a client relies on in a state's `game`."""

    id: str
    game: str
    seats: Names
    options: dict[str, OptionValue]
    commitment: str
    parent: dict[str, Any] | None
    turn_seconds: int | None
    labels: tuple[str, ...]
    names: Names
    status: Status
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    waiting_for: tuple[int, ...]

    @property
    def dealt(self) -> tuple[str, ...]:
        """Empty for a fair shuffle."""
        return tuple(filter(among(self.labels), HOW_DEALT))


class SeenByClient(Struct, frozen=True):
    states: tuple[State, ...]  # every one received, in order
    moves: tuple[LiveMove, ...]  # every one that the server accepted


def steps_of(state: State) -> tuple[Step, ...]:
    return json.decode(state.steps, type=tuple[Step, ...])


def game_of(state: State) -> Overview:
    return json.decode(state.game, type=Overview)


def overview_of(log: AuditedLog) -> Overview:
    return convert(overview(log.stream), Overview)


def is_well_formed(state: State) -> bool:
    """Whether it is safe to act on. What cannot be decoded raises."""
    game, _steps = game_of(state), steps_of(state)
    seats_exist = {state.seat, *game.waiting_for} <= {None, *places(game.seats)} and len(game.names) == len(game.seats)
    return seats_exist and isinstance(state.view, dict) and (state.question is None or bool(state.question.moves))


def contradictions(seen: SeenByClient, log: AuditedLog) -> tuple[Fault, ...]:
    """The log has passed the audit, so its deals follow from its secret and words. Is it the game that we saw?"""
    logged = indexed(lambda step: step.seq, replay.transitions(replay.as_change(log)))
    steps = chain.from_iterable(map(steps_of, seen.states))
    actual, last = overview_of(log), seen.states[-1]
    faults = (
        _difference(1, _promise(game_of(seen.states[0])), _promise(actual)),
        *map(partial(_other_step, logged), steps),
        *map(partial(_other_view, logged), seen.states),
        *map(partial(_lost_move, _moves_of(seen.states[0].seat, logged)), seen.moves),
        _difference(last.seq, _result(game_of(last), last.receipt), _result(actual, str(receipt(log.stream)))),
    )
    return tuple(filter(None, faults))


def _promise(game: Overview) -> dict[str, Any]:
    promised = ("id", "game", "seats", "options", "commitment", "parent", "turn_seconds", "dealt")
    return dict(zip(promised, attrgetter(*promised)(game), strict=True))


def _result(game: Overview, head: str | None) -> dict[str, Any]:
    return {"status": game.status, "scores": game.scores, "winners": game.winners, "receipt": head}


def _other_step(logged: Mapping[int, replay.Transition], step: Step) -> Fault | None:
    if step.seq not in logged:
        return Fault(step.seq, "the event that was pushed", "none")
    actual = logged[step.seq]
    public = {"type": actual.event.type, **fields(actual.after, actual.event, PUBLIC)}
    return _difference(step.seq, {"type": step.type, **step.data}, _as_json(public))


def _other_view(logged: Mapping[int, replay.Transition], state: State) -> Fault | None:
    """This covers the seat's own hand, which no public step shows."""
    if state.seq not in logged:
        return Fault(state.seq, "the event that was pushed", "none") if state.seq > 2 else None
    position = logged[state.seq].after
    view = position.view(live_viewer(position, state.seat))
    asked = question(position, state.seat) if state.seat else None
    seen = {**state.view, "moves": state.question and state.question.moves}
    return _difference(state.seq, seen, {**_as_json(view), "moves": asked and asked.moves})


def _moves_of(seat: int | None, logged: Mapping[int, replay.Transition]) -> frozenset[LiveMove | None]:
    def as_sent(step: replay.Transition) -> LiveMove | None:
        move = step.event
        if not isinstance(move, Move) or move.seat != seat:
            return None
        return LiveMove(question_id(step.before, move), move.answer, move.word if isinstance(move, WordAdded) else "")

    return frozenset(map(as_sent, logged.values()))


def _lost_move(logged: frozenset[LiveMove | None], sent: LiveMove) -> Fault | None:
    given = sent.word or sent.answer
    return None if sent in logged else Fault(None, f"your answer {given} to question {sent.question}", "another")


def _difference(seq: int, seen: Mapping[str, Any], logged: Mapping[str, Any]) -> Fault | None:
    """Only fields that both have, since another release may show more."""
    field = find(lambda name: name in seen and seen[name] != logged[name], logged)
    if field is None:
        return None
    return Fault(seq, shortened(f"{field} {seen[field]}, as seen in play", 300), shortened(str(logged[field]), 300))


def _as_json(value: object) -> Any:
    return json.decode(json.encode(value))
