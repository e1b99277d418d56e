"""Each choice beside the best one, judged on what that seat could see."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import TypeAlias

from more_itertools import first, unique_everseen
from msgspec import Struct

from gamestore.errors import InputError
from gamestore.game import Move
from gamestore.gameplay.audit import AuditedLog
from gamestore.gameplay.decisions import appraisals, check_is_dealt_here
from gamestore.gameplay.game_stream import GameStream
from gamestore.gameplay.position import is_shared
from gamestore.gameplay.referee import moves
from gamestore.gameplay.replay import Transition, as_change, transitions

# The best of up to ten noisy estimates looks better than it is, so two standard errors would be too few.
STANDARD_ERRORS = 3
SMALLEST_MISTAKE = 0.5
NOTABLE_LUCK = 3
NEGLIGIBLE = 0.05  # a loss that would be shown as 0.0

ScoresByDeal: TypeAlias = dict[int, tuple[int, ...]]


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
    mistake: bool

    @property
    def is_best(self) -> bool:
        return self.loss < NEGLIGIBLE


class SeatReview(Struct, frozen=True):
    """`points` is `expected`, made worse by `loss` and better by `luck`. Only a finished game tells its luck."""

    seat: int
    player: str
    points: int
    expected: float | None
    loss: float
    luck: float | None
    choices: int
    mistakes: int


class Review(Struct, frozen=True):
    id: str
    name: str
    choices: tuple[Choice, ...]
    seats: tuple[SeatReview, ...]


def summed_up(log: AuditedLog, seats: Collection[int], judged: Iterable[Choice]) -> Review:
    stream, choices, scores = log.stream, tuple(judged), _scores_by_deal(log)
    reviews = map(partial(_seat_review, stream, scores, choices), seats)
    return Review(stream.ref.id, stream.ref.name, choices, tuple(reviews))


def decisions(log: AuditedLog, seats: Collection[int]) -> tuple[Transition, ...]:
    """The real choices of these seats, in turns that are over: a review must not serve as a hint."""
    game, completed = log.position.game, log.position.outcome.turns
    check_is_dealt_here(log.position)
    if game.appraise is None:
        raise InputError(f"{game.wording.title} has no expert to review it.")

    def is_decision(transition: Transition) -> bool:
        move = transition.event
        if not isinstance(move, Move) or is_shared(move) or move.seat not in seats:
            return False
        return transition.turn <= completed and len(moves(transition.before, move.seat)) > 1

    return tuple(filter(is_decision, transitions(as_change(log))))


def judge(transition: Transition) -> Choice:
    move, position = transition.event, transition.before
    assert isinstance(move, Move)
    ranked = appraisals(position, move.seat)
    best, played = first(ranked), first(filter(lambda appraisal: appraisal.move == move, ranked))
    loss = played.loss
    return Choice(
        turn=transition.turn,
        deal=position.outcome.deals,
        seq=transition.seq,
        seat=move.seat,
        ask=move.ask,
        played=move.answer,
        best=best.move.answer,
        expected=round(position.outcome.scores[move.seat - 1] + best.expected, 3),
        loss=round(loss, 3),
        stderr=round(played.stderr, 3),
        mistake=loss > max(STANDARD_ERRORS * played.stderr, SMALLEST_MISTAKE),
    )


def comment(choice: Choice, player: str) -> str:
    """One choice, in a line."""
    played = f"{player} chose {'row ' * (choice.ask == 'row')}{choice.played}"
    if choice.is_best:
        return f"{played}: the best choice." if choice.played == choice.best else f"{played}: as good as {choice.best}."
    loss = f"{choice.best} was better by {choice.loss:.1f} +/- {choice.stderr:.1f}"
    return f"{played}: a mistake, {loss}." if choice.mistake else f"{played}: close, {loss}."


def summary_of(seat: SeatReview) -> str:
    """A seat's game in a few words."""
    play = "loose play" if seat.loss > SMALLEST_MISTAKE * seat.choices else "sound play"
    if seat.luck is None:
        return play
    luck = "even" if abs(seat.luck) < NOTABLE_LUCK else "good" if seat.luck > 0 else "bad"
    return f"{play}, {luck} luck"


def _scores_by_deal(log: AuditedLog) -> ScoresByDeal:
    """The last scores that each deal had."""
    outcomes = map(lambda transition: transition.after.outcome, transitions(as_change(log)))
    return dict(map(lambda outcome: (outcome.deals, outcome.scores), outcomes))


def _seat_review(stream: GameStream, scores: ScoresByDeal, choices: Sequence[Choice], seat: int) -> SeatReview:
    position = stream.state
    own = tuple(filter(lambda choice: choice.seat == seat, choices))
    points, loss = position.outcome.scores[seat - 1], sum(map(lambda choice: choice.loss, own))
    # What each deal added to the score, beyond what the seat's first choice in it promised.
    openings = unique_everseen(own, key=lambda choice: choice.deal)
    surprise = sum(map(lambda choice: scores[choice.deal][seat - 1] - choice.expected, openings))
    gain = surprise if position.game.best == "most" else -surprise
    is_finished = position.status == "finished"
    return SeatReview(
        seat=seat,
        player=stream.state.names[seat - 1],
        points=points,
        expected=round(points - surprise, 2) if is_finished else None,
        loss=round(loss, 2),
        luck=round(gain + loss, 2) if is_finished else None,
        choices=len(own),
        mistakes=sum(map(lambda choice: choice.mistake, own)),
    )
