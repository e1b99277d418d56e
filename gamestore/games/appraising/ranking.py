"""How every expert ranks its estimates, and says why one move is worse than another."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import repeat
from typing import TypeVar

from msgspec import Struct

from gamestore.game import Appraisal, Move

DIGITS = 6  # figures are rounded, so that the last bit of a float, which differs between machines, decides nothing
NOTABLE_CHANCE = 0.01
NOTABLE_LOSS = 0.05  # a smaller one is shown as none, so it must not be explained as one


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
    sentence: str


EstimateT = TypeVar("EstimateT", bound=Estimate)


def ranked(
    estimates: Iterable[EstimateT], by_points: Callable[[EstimateT, EstimateT], Reason | None]
) -> tuple[Appraisal, ...]:
    """Best first. `by_points` takes a worse and a better move, and gives the reason if it lies in the points."""
    best, *others = sorted(estimates, key=lambda one: (not one.forced, not one.unbeaten, -round(one.worth, DIGITS)))
    reasons = tuple(map(partial(_reason, by_points), others, repeat(best)))
    next_best = reasons[0] if reasons else Reason("", f"{best.name} was the only move")
    return tuple(map(partial(_appraisal, best), (best, *others), (next_best, *reasons)))


def percent(chance: float) -> str:
    """A chance that is neither nothing nor a certainty is never rounded to one."""
    return f"{min(max(chance, 0.01), 0.99) if 0 < chance < 1 else chance:.0%}"


def _appraisal(best: Estimate, estimate: Estimate, reason: Reason) -> Appraisal:
    loss = 0.0 if estimate.forced or estimate.unbeaten else round(max(best.worth - estimate.worth, 0.0), DIGITS)
    return Appraisal(
        move=estimate.move,
        expected=round(estimate.expected, DIGITS),
        stderr=round(estimate.stderr, DIGITS) if loss else 0.0,
        win=1.0 if estimate.forced else round(estimate.win, DIGITS),
        loss=loss,
        due=round(estimate.due, DIGITS),
        kind=reason.kind if loss else "",
        why=f"{reason.sentence[0].upper()}{reason.sentence[1:]}.",
    )


def _reason(by_points: Callable[[EstimateT, EstimateT], Reason | None], worse: EstimateT, better: EstimateT) -> Reason:
    both = f"{better.name} and {worse.name}"
    if worse.forced:
        return Reason("", f"{both} both won the game by force")
    if worse.unbeaten:
        return Reason("", f"{both} both won the game in every playout")
    if better.forced:
        rest = f"left a chance of {percent(worse.win)}" if worse.win else "left no chance"
        return Reason("missed win", f"{better.name} won the game by force; {worse.name} {rest}")
    is_tie = better.worth - worse.worth < NOTABLE_LOSS
    if not is_tie and (reason := by_points(worse, better)):
        return reason
    if is_tie or better.win - worse.win < NOTABLE_CHANCE:
        return Reason("close call", f"{both} came out about the same")
    return Reason(
        "ignored the scores",
        f"with these scores, the chance of winning was {percent(better.win)} after {better.name}, "
        f"and {percent(worse.win)} after {worse.name}",
    )
