"""Thousands of boards at once, and the rules' placement on all of them.

Everything is a byte, and choices are made by multiplying with masks: NumPy does that many times faster
than `where`, `argmin` or `sort` along a short axis.
"""

from functools import partial, reduce
from typing import TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from gamestore.games.take5.board import HIGHEST_CARD, ROW_LENGTH, ROWS, Board, heads, total_heads

Bytes: TypeAlias = NDArray[np.uint8]
Mask: TypeAlias = NDArray[np.bool_]

HEADS = np.array((0, *map(heads, range(1, HIGHEST_CARD + 1))), np.uint8)
ROW_ORDER = np.arange(ROWS, dtype=np.uint8).reshape(ROWS, 1, 1)


class Boards(Struct, frozen=True):
    """All that matters of each row. Axes: row, move, deal."""

    ends: Bytes
    lengths: Bytes
    heads: Bytes
    simple_rules: bool


class Placed(Struct, frozen=True):
    """The boards after `card`, and the heads that each player has taken on the way."""

    boards: Boards
    card: Bytes
    heads: Bytes


def boards_of(boards: tuple[Board, ...], simple_rules: bool) -> Boards:
    """One board for each move."""
    ends, lengths, row_heads = np.array(tuple(map(_summary, boards)), np.uint8).transpose(1, 2, 0)[..., None]
    return Boards(ends, lengths, row_heads, simple_rules)


def ones(mask: Mask) -> Bytes:
    """A mask as ones and zeros, which multiply with bytes without a conversion."""
    return mask.view(np.uint8)


def either(mask: Mask, if_true: Bytes, if_false: Bytes) -> Bytes:
    return if_false + ones(mask) * (if_true - if_false)


def forfeit_row(boards: Boards) -> Mask:
    """The row that a card takes when it is too low. Given the choice, players take the first cheapest."""
    order = boards.ends if boards.simple_rules else boards.heads * np.uint8(ROWS) + ROW_ORDER
    row: Mask = order == order.min(axis=0)
    return row


def place_all(boards: Boards, cards: Bytes) -> Placed:
    """Place a turn's cards (axes: player, move, deal), lowest first."""
    lowest = cards.min(axis=0)
    too_low = lowest < boards.ends.min(axis=0)
    # Only the lowest card can be too low: after that, it ends a row below all the others.
    row = (forfeit_row(boards) & too_low) | (_nearest_row(boards, lowest) & ~too_low)
    taken = row & (too_low | (boards.lengths == ROW_LENGTH))
    first = _place(Placed(boards, lowest, np.zeros_like(cards)), row, taken, lowest, cards)
    return reduce(partial(_place_next, cards), range(len(cards) - 1), first)


def _place_next(cards: Bytes, last: Placed, _count: int) -> Placed:
    floor = last.card + np.uint8(1)
    card = (cards - floor).min(axis=0) + floor  # cards already placed wrap round to large numbers
    row = _nearest_row(last.boards, card)
    return _place(last, row, row & (last.boards.lengths == ROW_LENGTH), card, cards)


def _nearest_row(boards: Boards, card: Bytes) -> Mask:
    gaps = card - boards.ends  # rows that end above the card wrap round to large gaps
    row: Mask = gaps == gaps.min(axis=0)
    return row


def _place(last: Placed, row: Mask, taken: Mask, card: Bytes, cards: Bytes) -> Placed:
    before, kept = last.boards, ones(~taken)
    after = Boards(
        ends=either(row, card, before.ends),
        lengths=before.lengths * kept + ones(row),
        heads=before.heads * kept + ones(row) * HEADS.take(card),
        simple_rules=before.simple_rules,
    )
    heads_taken = (before.heads * ones(taken)).max(axis=0)
    return Placed(after, card, last.heads + heads_taken * ones(cards == card))


def _summary(board: Board) -> tuple[tuple[int, ...], ...]:
    return tuple(map(max, board)), tuple(map(len, board)), tuple(map(total_heads, board))
