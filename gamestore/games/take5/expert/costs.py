"""A quick estimate of what a card costs to play, for the expert's own later turns in a rollout.

A spot is where a card lands: the length of the row, and the gap to its end. Length 0 means too low.
"""

from functools import cache, partial
from itertools import product, starmap
from math import comb
from typing import TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from gamestore.games.take5.board import ROW_LENGTH
from gamestore.games.take5.expert.boards import Bytes, Mask, ones

Table: TypeAlias = NDArray[np.int16]

HEAD = 32  # costs are in 32nds of a bull head
GAPS = 32  # wider gaps all count as the widest
SPOTS = tuple(product(range(ROW_LENGTH + 1), range(GAPS)))


class Weights(Struct, frozen=True):
    """Each tuple goes by the length of the row, from 0."""

    base: tuple[int, ...]
    per_ten_gap: tuple[int, ...]
    highness: int
    extremity: int


# Fitted to take the fewest heads with no search, at tables of four random, loose or greedy players.
WEIGHTS = {
    "official": Weights((-6, 2, -41, -32, 2, 103), (0, -1, 48, 39, 6, 19), highness=-59, extremity=-101),
    "simple": Weights((-46, -13, -34, -18, -17, 96), (0, -14, 20, 6, -12, 35), highness=120, extremity=-97),
}


class Costs(Struct, frozen=True):
    """A card costs `per_head` of its spot for each head at stake, plus `of_spot`, plus `of_card`."""

    per_head: Table
    of_spot: Table
    of_card: Table


def spots(lengths: Bytes, gaps: Bytes, too_low: Mask) -> NDArray[np.intp]:
    """Places in `SPOTS`."""
    capped = np.minimum(gaps, np.full_like(gaps, GAPS - 1))
    places: Bytes = (lengths * np.uint8(GAPS) + capped) * ones(~too_low)
    return places.astype(np.intp)


@cache
def costs_for(rules: str, opponents: int, highest_card: int) -> Costs:
    weights = WEIGHTS[rules]
    return Costs(
        per_head=np.fromiter(starmap(partial(_per_head, opponents, highest_card), SPOTS), np.int16),
        of_spot=np.fromiter(starmap(partial(_of_spot, weights), SPOTS), np.int16),
        of_card=np.fromiter(map(partial(_of_card, weights, highest_card), range(highest_card + 1)), np.int16),
    )


def _per_head(opponents: int, highest_card: int, length: int, gap: int) -> int:
    """The chance that just enough other cards land in the gap to make this one the sixth."""
    if length == 0:
        return HEAD
    needed = ROW_LENGTH - length
    if needed > opponents or gap == 0:
        return 0
    inside = min(gap - 1, highest_card // 2)
    ways = comb(opponents, needed) * inside**needed * (highest_card - inside) ** (opponents - needed)
    return int(HEAD * ways // highest_card**opponents)


def _of_spot(weights: Weights, length: int, gap: int) -> int:
    return weights.base[length] + weights.per_ten_gap[length] * gap // 10


def _of_card(weights: Weights, highest_card: int, card: int) -> int:
    """Cards from either end of the deck get harder to place, so it pays to be rid of them."""
    off_centre = 2 * card - highest_card
    return weights.highness * card // highest_card + weights.extremity * off_centre**2 // highest_card**2
