"""Each choice beside the best one, judged on what that seat could see. It needs a log, and no database."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

from more_itertools import first, unique_everseen
from msgspec import Struct
from msgspec.structs import replace

from gamestore.game import Lines, Viewer
from gamestore.play.audit import AuditedLog
from gamestore.play.position import Position
from gamestore.play.replay import as_change, in_force
from gamestore.study.choices import (
    MISTAKES,
    ONE_CORE,
    Effort,
    Grade,
    JudgedMove,
    Maker,
    PlayedMove,
    Ranking,
    judged,
    played_moves,
)

ScoresByDeal: TypeAlias = Mapping[int, tuple[int, ...]]


class Choice(Struct, frozen=True):
    turn: int
    deal: int
    seq: int
    seat: int
    ask: str
    played: str
    best: str
    expected: float  # the seat's score at the end of this deal, had it chosen the best
    loss: float
    stderr: float
    mistake: bool  # of any size, from an inaccuracy up
    grade: Grade
    why: str
    options: tuple[JudgedMove, ...]  # every legal move, best first
    move_names: dict[str, str]  # each of them, as a sentence names it
    made_by: Maker
    # The position that the seat faced.
    score: int
    view: Any
    drawing: Lines

    @property
    def is_own(self) -> bool:
        return self.made_by == "player"

    @property
    def verdict(self) -> JudgedMove:
        return option_for(self.options, self.played)


class SeatReview(Struct, frozen=True):
    """`points` is `expected`, made worse by `loss` and better by `luck`. Only a finished game tells its luck.

    `loss` is more than good play would have saved, so no screen shows it as a total.
    """

    seat: int
    player: str
    points: int
    expected: float | None
    loss: float
    luck: float | None
    choices: int
    mistakes: int
    grades: dict[Grade, int]


class Review(Struct, frozen=True):
    id: str
    name: str
    choices: tuple[Choice, ...]
    seats: tuple[SeatReview, ...]

    def __str__(self) -> str:
        seats = map("Seat {0.seat}, {0.player}: points {0.points}, mistakes {0.mistakes}".format, self.seats)
        choice = "Turn {0.turn}, seat {0.seat}: {0.ask} {0.played}, {0.grade} (best {0.best}, loss {0.loss:.1f})"
        return "\n".join((f"Review of {self.name}.", *seats, *map(choice.format, self.choices)))


Reviewer: TypeAlias = Callable[[AuditedLog, Collection[int]], Review]


def review(log: AuditedLog, seats: Collection[int], effort: Effort = ONE_CORE) -> Review:
    made = played_moves(log, seats)
    return summed_up(log, seats, made, tuple(judged(made, effort)))


def summed_up(
    log: AuditedLog, seats: Collection[int], made: Iterable[PlayedMove], rankings: Iterable[Ranking]
) -> Review:
    choices = tuple(map(_choice, made, rankings))
    reviews = map(partial(_seat_review, log.position, _scores_by_deal(log), choices), seats)
    return Review(log.ref.id, log.ref.name, choices, tuple(reviews))


def costliest(choices: Iterable[Choice]) -> tuple[Choice, ...]:
    """Those that the players made themselves, costliest first."""
    return tuple(sorted(filter(lambda choice: choice.is_own, choices), key=lambda choice: -choice.loss))


def only_worst(found: Review, count: int) -> Review:
    return replace(found, choices=costliest(found.choices)[:count])


def option_for(options: Ranking, answer: str) -> JudgedMove:
    return first(filter(lambda option: option.move == answer, options))


def _choice(made: PlayedMove, options: Ranking) -> Choice:
    transition, move, position = made.transition, made.move, made.transition.before
    best, played, view = options[0], option_for(options, move.answer), position.view(Viewer(move.seat))
    answers = tuple(map(lambda option: option.move, options))
    return Choice(
        turn=transition.turn,
        deal=position.outcome.deals,
        seq=transition.seq,
        seat=move.seat,
        ask=move.ask,
        played=played.move,
        best=best.move,
        expected=best.expected,
        loss=played.loss,
        stderr=played.stderr,
        mistake=played.grade in MISTAKES,
        grade=played.grade,
        why=played.why,
        options=options,
        move_names=dict(zip(answers, map(partial(position.game.wording.move_name, move.ask), answers), strict=True)),
        made_by=made.made_by,
        score=position.outcome.scores[move.seat - 1],
        view=view,
        drawing=position.game.wording.draw(view, position.names),
    )


def _scores_by_deal(log: AuditedLog) -> ScoresByDeal:
    """The last scores that each deal had."""
    outcomes = map(lambda transition: transition.after.outcome, in_force(as_change(log)))
    return dict(map(lambda outcome: (outcome.deals, outcome.scores), outcomes))


def _seat_review(position: Position, scores: ScoresByDeal, choices: Sequence[Choice], seat: int) -> SeatReview:
    in_this_game = tuple(filter(lambda choice: choice.seat == seat and choice.made_by != "parent", choices))
    own = tuple(filter(lambda choice: choice.is_own, in_this_game))
    points, loss = position.outcome.scores[seat - 1], sum(map(lambda choice: choice.loss, own), 0.0)
    better = 1 if position.game.best == "most" else -1
    luck = better * _surprise(scores, in_this_game)
    is_finished = position.status == "finished"
    return SeatReview(
        seat=seat,
        player=position.names[seat - 1],
        points=points,
        expected=round(points + better * (loss - luck), 2) if is_finished else None,
        loss=round(loss, 2),
        luck=round(luck, 2) + 0.0 if is_finished else None,  # the sum turns -0.0 into 0.0
        choices=len(own),
        mistakes=sum(map(lambda choice: choice.mistake, own)),
        grades=dict(Counter(map(lambda choice: choice.grade, own))),
    )


def _surprise(scores: ScoresByDeal, choices: Sequence[Choice]) -> float:
    """The points that one seat's moves brought, beyond those that were due when it made them."""
    openings = unique_everseen(choices, key=lambda choice: choice.deal)
    brought = sum(map(lambda choice: scores[choice.deal][choice.seat - 1] - choice.score, openings))
    return brought - sum(map(lambda choice: choice.verdict.due, choices), 0.0)
