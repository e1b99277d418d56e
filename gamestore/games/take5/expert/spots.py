"""A spot is where a card would land, as one number: the gap to its row, and that row's length and heads.

A card that is too low lands on a row of length 0 that ends in 0, with the heads of the row that it would take.
Where rows grow at both ends, a gap counts double and one more on the left, and a card that fits no row has no gap.
"""

from functools import reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gamestore.games.take5.board import HIGHEST_CARD, ROW_LENGTH
from gamestore.games.take5.expert.boards import Boards, Bytes, Mask, either, forfeit_row, ones
from gamestore.games.take5.expert.conditions import Conditions

Spots: TypeAlias = NDArray[np.uint16]

ROW_KINDS = 64
MOST_FORFEIT = 13  # dearer rows count as this
SURPLUSES = 10  # a row has from 0 to 9 more heads than cards, or counts as 9
WIDEST_GAP = 51  # where rows grow at both ends; wider gaps count as this
SPOTS = (HIGHEST_CARD + 1) * ROW_KINDS

# What each spot stands for.
_DISTANCE, _KIND = np.divmod(np.arange(SPOTS), ROW_KINDS)
LENGTH = np.clip((_KIND - MOST_FORFEIT - 1) // SURPLUSES + 1, 0, ROW_LENGTH)
ROW_HEADS = np.where(LENGTH == 0, _KIND, LENGTH + (_KIND - MOST_FORFEIT - 1) % SURPLUSES)


def gaps_and_sides(conditions: Conditions) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """By spot: the gap to its row, and 1 if it is on the left."""
    return np.divmod(_DISTANCE, 2 if conditions.professional else 1)


def spots(boards: Boards, cards: Bytes, counts_cheapest: Mask) -> Spots:
    """Where each card would land. Some players reckon on the cheapest row even where the rules give another."""
    surplus = np.minimum(boards.heads - boards.lengths, np.full_like(boards.heads, SURPLUSES - 1))
    kinds = boards.lengths * np.uint8(SURPLUSES) + surplus + np.uint8(MOST_FORFEIT + 1 - SURPLUSES)
    forfeit = _forfeit(boards, counts_cheapest)
    misfit = np.minimum(forfeit, np.full_like(forfeit, MOST_FORFEIT)).astype(np.uint16)
    if boards.starts is None:
        scaled = _scaled(cards)
        return _nearest(scaled, _scaled(boards.ends) - kinds, scaled + misfit)
    doubled, far = _scaled(cards + cards), np.uint16(1 << 15)
    on_right = _nearest(doubled, _scaled(boards.ends + boards.ends) - kinds, far + misfit)
    # The left is the right in a mirror.
    nearest = _nearest(-doubled, -_scaled(boards.starts + boards.starts + np.uint8(1)) - kinds, on_right) & ~far
    widest = (nearest & np.uint16(2 * ROW_KINDS - 1)) + np.uint16(2 * ROW_KINDS * WIDEST_GAP)
    capped: Spots = np.minimum(nearest, widest)
    return capped


def _nearest(cards: Spots, rows: Spots, otherwise: Spots) -> Spots:
    def nearer(nearest: Spots, row: Spots) -> Spots:
        spot: Spots = np.minimum(nearest, cards - row)  # rows above a card wrap round to large gaps
        return spot

    return reduce(nearer, rows, otherwise)


def _forfeit(boards: Boards, counts_cheapest: Mask) -> Bytes:
    cheapest: Bytes = boards.heads.min(axis=0)
    if not boards.simple_rules:
        return cheapest
    return either(counts_cheapest, cheapest, (boards.heads * ones(forfeit_row(boards))).max(axis=0))


def _scaled(cards: Bytes) -> Spots:
    return cards.astype(np.uint16) * np.uint16(ROW_KINDS)
