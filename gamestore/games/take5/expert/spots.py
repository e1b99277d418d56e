"""A spot is where a card would land, as one number: the gap to its row, and that row's length and heads.

A card that is too low lands on a row of length 0 that ends in 0, with the heads of the row that it would take.
"""

from functools import reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gamestore.games.take5.board import HIGHEST_CARD, ROW_LENGTH
from gamestore.games.take5.expert.boards import Boards, Bytes, Mask, either, forfeit_row, ones

Spots: TypeAlias = NDArray[np.uint16]

ROW_KINDS = 64
MOST_FORFEIT = 13  # dearer rows count as this
SURPLUSES = 10  # a row has from 0 to 9 more heads than cards, or counts as 9
SPOTS = (HIGHEST_CARD + 1) * ROW_KINDS

# What each spot stands for.
GAP, _KIND = np.divmod(np.arange(SPOTS), ROW_KINDS)
LENGTH = np.clip((_KIND - MOST_FORFEIT - 1) // SURPLUSES + 1, 0, ROW_LENGTH)
ROW_HEADS = np.where(LENGTH == 0, _KIND, LENGTH + (_KIND - MOST_FORFEIT - 1) % SURPLUSES)


def spots(boards: Boards, cards: Bytes, counts_cheapest: Mask) -> Spots:
    """Where each card would land. Some players reckon on the cheapest row even where the rules give another."""
    surplus = np.minimum(boards.heads - boards.lengths, np.full_like(boards.heads, SURPLUSES - 1))
    kinds = boards.lengths * np.uint8(SURPLUSES) + surplus + np.uint8(MOST_FORFEIT + 1 - SURPLUSES)
    forfeit = _forfeit(boards, counts_cheapest)
    scaled = _scaled(cards)
    too_low = scaled + np.minimum(forfeit, np.full_like(forfeit, MOST_FORFEIT)).astype(np.uint16)

    def nearer(nearest: Spots, row: Spots) -> Spots:
        spot: Spots = np.minimum(nearest, scaled - row)  # rows that end above a card wrap round to large gaps
        return spot

    return reduce(nearer, _scaled(boards.ends) - kinds, too_low)


def _forfeit(boards: Boards, counts_cheapest: Mask) -> Bytes:
    cheapest: Bytes = boards.heads.min(axis=0)
    if not boards.simple_rules:
        return cheapest
    return either(counts_cheapest, cheapest, (boards.heads * ones(forfeit_row(boards))).max(axis=0))


def _scaled(cards: Bytes) -> Spots:
    return cards.astype(np.uint16) * np.uint16(ROW_KINDS)
