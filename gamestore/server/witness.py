"""What a client saw and did during a game, to hold against the log that the server hands over at the end."""

from collections.abc import Mapping
from functools import partial
from itertools import chain
from typing import Any

from more_itertools import first
from msgspec import Struct, json

from gamestore.game import PUBLIC, Move, Viewer
from gamestore.history import replay
from gamestore.history.audit import Fault, Log
from gamestore.history.disclosure import fields, overview
from gamestore.history.events import WordAdded
from gamestore.history.referee import question_id
from gamestore.server.messages import LiveMove, State, Step
from gamestore.text import shortened

PROMISED = ("id", "game", "seats", "options", "commitment", "parent", "turn_seconds")
HOW_DEALT = {"seeded", "stacked"}


class Testimony(Struct, frozen=True):
    states: tuple[State, ...]  # every one received, in order
    moves: tuple[LiveMove, ...]  # every one that the server accepted


def steps_of(state: State) -> tuple[Step, ...]:
    return json.decode(state.steps, type=tuple[Step, ...])


def game_of(state: State) -> dict[str, Any]:
    return json.decode(state.game, type=dict[str, Any])


def contradictions(seen: Testimony, log: Log) -> tuple[Fault, ...]:
    """The log has passed the audit, so its deals follow from its secret and words. Is it the game that we saw?"""
    logged = dict(map(lambda step: (step.seq, step), replay.steps(replay.whole(log))))
    steps = chain.from_iterable(map(steps_of, seen.states))
    faults = (
        _broken_promise(game_of(seen.states[0]), log),
        *map(partial(_other_step, logged), steps),
        *map(partial(_other_view, logged), seen.states),
        *map(partial(_lost_move, _moves_of(seen.states[0].seat, logged)), seen.moves),
    )
    return tuple(filter(None, faults))


def _broken_promise(announced: Mapping[str, Any], log: Log) -> Fault | None:
    def promise(game: Mapping[str, Any]) -> dict[str, Any]:
        dealt = sorted(HOW_DEALT.intersection(game.get("labels", ())))
        return {**dict(zip(PROMISED, map(game.get, PROMISED), strict=True)), "dealt": dealt}

    return _difference(1, promise(announced), promise(_as_json(overview(log.table))))


def _other_step(logged: Mapping[int, replay.Step], step: Step) -> Fault | None:
    if step.seq not in logged:
        return Fault(step.seq, "the event that was pushed", "none")
    actual = logged[step.seq]
    public = {"type": actual.event.type, **fields(actual.after, actual.event, PUBLIC)}
    return _difference(step.seq, {"type": step.type, **step.data}, _as_json(public))


def _other_view(logged: Mapping[int, replay.Step], state: State) -> Fault | None:
    """This covers the seat's own hand, which no public step shows."""
    if state.seq not in logged:
        return Fault(state.seq, "the event that was pushed", "none") if state.seq > 2 else None
    return _difference(state.seq, state.view, _as_json(logged[state.seq].after.view(Viewer(state.seat))))


def _moves_of(seat: int | None, logged: Mapping[int, replay.Step]) -> frozenset[LiveMove | None]:
    def as_sent(step: replay.Step) -> LiveMove | None:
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
    field = first(filter(lambda name: name in seen and seen[name] != logged[name], logged), None)
    if field is None:
        return None
    return Fault(seq, shortened(f"{field} {seen[field]}, as seen in play", 300), shortened(str(logged[field]), 300))


def _as_json(value: object) -> Any:
    return json.decode(json.encode(value))
