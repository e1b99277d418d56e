"""What a Take5 score sheet can hold."""

from gamestore.game import Scoring
from gamestore.games.take5.board import HIGHEST_CARD, heads
from gamestore.games.take5.setup import settings

ALL_HEADS = sum(map(heads, range(1, HIGHEST_CARD + 1)))


def _why_negative(points: tuple[int, ...]) -> str | None:
    return f"heads count up from 0, so nobody takes {min(points)}" if min(points) < 0 else None


def _why_impossible(points: tuple[int, ...]) -> str | None:
    if min(points) >= 0 and sum(points) > ALL_HEADS:
        return f"its heads add up to {sum(points):,}, and the whole deck has {ALL_HEADS}"
    return _why_negative(points)


SCORING = Scoring(
    usual_options={"rules": "official"},  # the ones in the box
    why_impossible=_why_impossible,
    why_impossible_totals=_why_negative,
    is_over=lambda setup, deals, scores: settings(setup).end_after(deals, scores),
)
