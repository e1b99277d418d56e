"""How every expert ranks its estimates, and says why a move is good, or worse than the best."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Generic, Literal, TypeVar

from msgspec import Struct

from gamestore.game import Appraisal, Move

DIGITS = 6  # figures are rounded, so that the last bit of a float, which differs between machines, decides nothing
NOTABLE_CHANCE = 0.01
NOTABLE_LOSS = 0.05  # a smaller one is shown as none, so it must not be explained as one
DECIDED = 0.1  # a game is as good as decided when every move's chance is this near to nothing, or to a certainty


class Estimate(Struct, frozen=True, kw_only=True):
    """What a search found for one move. A game adds the figures that its own reasons need."""

    move: Move
    name: str  # in a sentence
    forced: bool  # it is proved to win
    unbeaten: bool  # it won every playout
    worth: float  # what the search aims at, in points
    stderr: float  # of the difference in worth to the best move
    win: float
    expected: float
    due: float


class Reason(Struct, frozen=True):
    kind: str
    words: str


EstimateT = TypeVar("EstimateT", bound=Estimate)


class Coach(Struct, Generic[EstimateT], frozen=True):
    """A game's own words for one position. They are in the present tense, so that they serve a hint and a review."""

    best: Literal["most", "fewest"]
    merit: Callable[[EstimateT], str]  # what speaks for a move; it names no other
    fault: Callable[[EstimateT, EstimateT], Reason | None]  # given a worse and a better move, if it lies in the points


def ranked(estimates: Iterable[EstimateT], coach: Coach[EstimateT]) -> tuple[Appraisal, ...]:
    """Best first."""
    moves = sorted(estimates, key=lambda one: (not one.forced, not one.unbeaten, -round(one.worth, DIGITS)))
    chances = tuple(map(lambda one: one.win, moves))
    is_decided = max(chances) < DECIDED or min(chances) > 1 - DECIDED
    return tuple(sorted(map(partial(_appraisal, coach, is_decided, moves[0]), moves), key=lambda one: one.loss))


def percent(chance: float) -> str:
    """A chance that is neither nothing nor a certainty is never rounded to one."""
    return f"{min(max(chance, 0.01), 0.99) if 0 < chance < 1 else chance:.0%}"


def sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def _appraisal(coach: Coach[EstimateT], is_decided: bool, best: EstimateT, estimate: EstimateT) -> Appraisal:
    """In a decided game a point hardly moves the chance of winning, so it counts in full for itself."""
    worth = max(best.worth - estimate.worth, 0.0)
    points = (best.expected - estimate.expected) * (1 if coach.best == "most" else -1)
    loss = 0.0 if estimate.forced or estimate.unbeaten else round(max(worth, points if is_decided else 0.0), DIGITS)
    reason = _fault(coach, estimate, best) if loss >= NOTABLE_LOSS else _merit(coach, estimate, best)
    return Appraisal(
        move=estimate.move,
        expected=round(estimate.expected, DIGITS),
        stderr=round(estimate.stderr * max(loss / max(worth, NOTABLE_LOSS), 1), DIGITS) if loss else 0.0,
        win=1.0 if estimate.forced else round(estimate.win, DIGITS),
        loss=loss,
        due=round(estimate.due, DIGITS),
        kind=reason.kind if loss else "",
        why=reason.words,
    )


def _merit(coach: Coach[EstimateT], estimate: EstimateT, best: EstimateT) -> Reason:
    if estimate.forced:
        return Reason("", sentence(f"{estimate.name} wins the game by force, whatever the others do"))
    if estimate.unbeaten:
        return Reason("", sentence(f"after {estimate.name}, the game is as good as won"))
    tie = "" if estimate is best else f" It comes out about the same as {best.name}."
    return Reason("close call", coach.merit(estimate) + tie)


def _fault(coach: Coach[EstimateT], worse: EstimateT, better: EstimateT) -> Reason:
    if better.forced:
        rest = f"a chance of {percent(worse.win)}" if worse.win else "no chance"
        return Reason("missed win", sentence(f"{better.name} wins the game by force, and {worse.name} leaves {rest}"))
    if reason := coach.fault(worse, better):
        return reason
    if better.win - worse.win < NOTABLE_CHANCE:
        return Reason("close call", f"{coach.merit(better)} That is a better try for the win than {worse.name}.")
    return Reason(
        "ignored the scores",
        f"Play to win, and not just for points: with these scores, {better.name} wins the game more often than "
        f"{worse.name} ({percent(better.win)} against {percent(worse.win)}).",
    )
