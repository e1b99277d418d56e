"""The real choices in a game, whose they were, and the expert's figures for every move that was on offer."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, Literal, NamedTuple, TypeAlias

from more_itertools import first
from msgspec import Struct

from gamestore.errors import InputError
from gamestore.game import AnyGame, Appraisal, Move, Viewer
from gamestore.parallel import can_fork, cores, in_parallel
from gamestore.play.audit import AuditedLog
from gamestore.play.creation import rules_of
from gamestore.play.decisions import check_is_dealt_here
from gamestore.play.events import GameCreated, TimedOut
from gamestore.play.position import is_shared
from gamestore.play.referee import moves
from gamestore.play.replay import Transition, as_change, in_force

Grade: TypeAlias = Literal["best", "good", "inaccuracy", "mistake", "blunder"]
Maker: TypeAlias = Literal["player", "timer", "stand-in", "parent"]  # "parent" is the game that a fork came from

MISTAKES: dict[Grade, float] = {"blunder": 1.0, "mistake": 0.5, "inaccuracy": 0.2}  # as shares of `Game.blunder`
# With fewer choices than this for each, workers take longer to start than they save.
CHOICES_A_FORK = 4
CHOICES_A_NEW_PROCESS = 50


class PlayedMove(Struct, frozen=True):
    """A move, where there was more than one to choose from."""

    transition: Transition
    move: Move
    made_by: Maker


class JudgedMove(Struct, frozen=True):
    """An `Appraisal` with its grade."""

    move: str
    expected: float  # the seat's score at the end of this deal
    win: float
    loss: float
    stderr: float
    due: float
    grade: Grade
    kind: str
    why: str


Ranking: TypeAlias = tuple[JudgedMove, ...]  # best first
Progress: TypeAlias = Callable[[Iterable[Ranking], int], Iterable[Ranking]]


class Effort(Struct, frozen=True):
    """How to spend the time that judging takes."""

    all_cores: bool = False  # this may start processes, which a server or someone else's program may not want
    progress: Progress = lambda rankings, _total: rankings


ONE_CORE = Effort()


class _Job(NamedTuple):
    """All that the expert is told. It can cross to another process, which a `Game` cannot."""

    created: GameCreated
    view: Any
    moves: tuple[Move, ...]
    score: int


def played_moves(log: AuditedLog, seats: Collection[int]) -> tuple[PlayedMove, ...]:
    """Those of these seats, in turns that are over: a review must not serve as a hint."""
    game, completed = log.position.game, log.position.outcome.turns
    check_is_dealt_here(log.position)
    if game.appraise is None:
        raise InputError(f"{game.wording.title} has no expert to review it.")

    def made(previous: Transition | None, transition: Transition) -> PlayedMove | None:
        move = transition.event
        if not isinstance(move, Move) or is_shared(move) or move.seat not in seats or transition.turn > completed:
            return None
        is_choice = len(moves(transition.before, move.seat)) > 1
        return PlayedMove(transition, move, _maker(previous, transition, move.seat)) if is_choice else None

    steps = tuple(in_force(as_change(log)))
    return tuple(filter(None, map(made, chain((None,), steps), steps)))


def judged(choices: Sequence[PlayedMove], effort: Effort) -> Iterator[Ranking]:
    jobs = tuple(map(_job, choices))
    rankings = _on_all_cores(jobs) if effort.all_cores else map(_ranking, jobs)
    return iter(effort.progress(rankings, len(choices)))


def grade_of(game: AnyGame, loss: float) -> Grade:
    """By the loss as it is shown, so that two which look alike have one grade."""
    shown = round(loss, 1)
    no_mistake: Grade = "good" if shown else "best"
    return first(filter(lambda grade: shown >= MISTAKES[grade] * game.blunder, MISTAKES), no_mistake)


def _maker(previous: Transition | None, transition: Transition, seat: int) -> Maker:
    parent = transition.before.created.parent
    if parent and transition.turn <= parent.turn:
        return "parent"
    if seat in transition.before.stood_in:
        return "stand-in"
    return "timer" if previous and isinstance(previous.event, TimedOut) else "player"


def _job(made: PlayedMove) -> _Job:
    position, seat = made.transition.before, made.move.seat
    return _Job(position.created, position.view(Viewer(seat)), moves(position, seat), position.outcome.scores[seat - 1])


def _on_all_cores(jobs: Sequence[_Job]) -> Iterator[Ranking]:
    """The first is judged here, so that forked workers find the expert already loaded."""
    yield from map(_ranking, jobs[:1])
    forked = can_fork()
    workers = min(cores(), len(jobs) // (CHOICES_A_FORK if forked else CHOICES_A_NEW_PROCESS)) or 1
    yield from in_parallel(_ranking, jobs[1:], workers, forked)


def _ranking(job: _Job) -> Ranking:
    game = rules_of(job.created)
    assert game.appraise is not None
    return tuple(map(partial(_judged_move, game, job.score), game.appraise(job.view, job.moves)))


def _judged_move(game: AnyGame, score: int, appraisal: Appraisal) -> JudgedMove:
    loss = round(appraisal.loss, 3)
    return JudgedMove(
        move=appraisal.move.answer,
        expected=round(score + appraisal.expected, 3),
        win=appraisal.win,
        loss=loss,
        stderr=round(appraisal.stderr, 3),
        due=appraisal.due,
        grade=grade_of(game, loss),
        kind=appraisal.kind,
        why=appraisal.why,
    )
