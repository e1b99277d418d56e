"""All that gamestore would give one viewer of one step."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from msgspec import Struct

from gamestore.contract.trials import Step, Trial
from gamestore.core.event import Event
from gamestore.game import PUBLIC, AnyGame, Lines, Move, Outcome, Points, Viewer


class Question(Struct, frozen=True):
    moves: tuple[Move, ...]
    prompt: Lines


class Sight(Struct, frozen=True):
    disclosed: tuple[tuple[str, Mapping[str, Any]], ...]  # each event's type and fields
    view: tuple[Any, ...]  # after each event
    narration: tuple[Lines, ...]
    question: Question | None
    waiting: tuple[bool, ...]  # for each seat
    points: tuple[Points | None, ...]
    outcome: Outcome


def sight(trial: Trial, step: Step, viewer: Viewer) -> Sight:
    game = trial.game
    return Sight(
        disclosed=tuple(map(lambda event: (event.type, game.disclose(event, viewer)), step.events)),
        view=tuple(map(lambda state: game.view(state, viewer), step.states)),
        narration=tuple(map(partial(_narration, trial), step.events, step.states)),
        question=question(trial, step.after, viewer.seat) if viewer.seat else None,
        waiting=tuple(map(lambda seat: bool(game.moves(step.after, seat)), trial.seats)),
        points=tuple(map(game.points, step.events)),
        outcome=game.outcome(step.after),
    )


def question(trial: Trial, state: Any, seat: int) -> Question | None:
    game, moves = trial.game, trial.game.moves(state, seat)
    return Question(moves, game.wording.prompt(game.view(state, Viewer(seat)), trial.names)) if moves else None


def is_secret(game: AnyGame, event: Event) -> bool:
    return isinstance(event, Move) and event.ask in game.secret_asks


def _narration(trial: Trial, event: Event, state: Any) -> Lines:
    game = trial.game
    return () if is_secret(game, event) else game.wording.narrate(game.view(state, PUBLIC), event, trial.names)
