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
from gamestore.games.take5.expert.conditions import Conditions

Bytes: TypeAlias = NDArray[np.uint8]
Mask: TypeAlias = NDArray[np.bool_]

HEADS = np.array((0, *map(heads, range(1, HIGHEST_CARD + 1))), np.uint8)
ROW_ORDER = np.arange(ROWS, dtype=np.uint8).reshape(ROWS, 1, 1)


class Boards(Struct, frozen=True):
    """All that matters of each row. Axes: row, move, deal."""

    starts: Bytes | None  # only where rows grow to the left too
    ends: Bytes
    lengths: Bytes
    heads: Bytes
    simple_rules: bool


class Placed(Struct, frozen=True):
    """The boards after `card`, and the heads that each player has taken on the way."""

    boards: Boards
    card: Bytes
    heads: Bytes
    misfit: Bytes  # the card that fitted no row, or 0. It ends a row, so every later card fits.


def boards_of(boards: tuple[Board, ...], conditions: Conditions) -> Boards:
    """One board for each move."""
    starts, ends, lengths, row_heads = np.array(tuple(map(_summary, boards)), np.uint8).transpose(1, 2, 0)[..., None]
    return Boards(starts if conditions.professional else None, ends, lengths, row_heads, conditions.simple_rules)


def fresh_boards(cards: Bytes, conditions: Conditions) -> Boards:
    """The boards that these cards start, one to a row."""
    starts = cards if conditions.professional else None
    return Boards(starts, cards, np.ones_like(cards), HEADS.take(cards), conditions.simple_rules)


def ones(mask: Mask) -> Bytes:
    """A mask as ones and zeros, which multiply with bytes without a conversion."""
    return mask.view(np.uint8)


def either(mask: Mask, if_true: Bytes, if_false: Bytes) -> Bytes:
    return if_false + ones(mask) * (if_true - if_false)


def forfeit_row(boards: Boards) -> Mask:
    """The row that a card takes when it fits none. Given the choice, players take the first cheapest."""
    order = boards.ends if boards.simple_rules else boards.heads * np.uint8(ROWS) + ROW_ORDER
    row: Mask = order == order.min(axis=0)
    return row


def place_all(boards: Boards, cards: Bytes) -> Placed:
    """Place a turn's cards (axes: player, move, deal), lowest first."""
    nothing = np.zeros_like(cards)
    return reduce(partial(_place_next, cards), range(len(cards)), Placed(boards, nothing[0], nothing, nothing[0]))


def _place_next(cards: Bytes, last: Placed, placed: int) -> Placed:
    boards, floor, misfit = last.boards, last.card + np.uint8(1), last.misfit
    card = (cards - floor).min(axis=0) + floor  # cards already placed wrap round to large numbers
    row, gap = _nearest_row(boards, card)
    taken = row & (boards.lengths == ROW_LENGTH)
    if not placed or boards.starts is not None:  # or else the last card placed ends a row below this one
        fits = gap < HIGHEST_CARD
        forfeited = forfeit_row(boards) & ~fits
        row, taken, misfit = (row & fits) | forfeited, (taken & fits) | forfeited, misfit + card * ones(~fits)
    heads_taken = (boards.heads * ones(taken)).max(axis=0)
    return Placed(_grown(boards, row, taken, card), card, last.heads + heads_taken * ones(cards == card), misfit)


def _nearest_row(boards: Boards, card: Bytes) -> tuple[Mask, Bytes]:
    """With the gap to it. A place on the wrong side of the card wraps round to a gap larger than any card."""
    rights = card - boards.ends
    right = rights.min(axis=0)
    if boards.starts is None:
        return rights == right, right
    lefts = boards.starts - card
    gap = np.minimum(right, lefts.min(axis=0))
    return (rights == gap) | ((lefts == gap) & (gap < right)), gap


def _grown(boards: Boards, row: Mask, taken: Mask, card: Bytes) -> Boards:
    kept = ones(~taken)
    return Boards(
        starts=None if boards.starts is None else either(taken | (row & (card < boards.starts)), card, boards.starts),
        ends=np.maximum(boards.ends * kept, ones(row) * card),
        lengths=boards.lengths * kept + ones(row),
        heads=boards.heads * kept + ones(row) * HEADS.take(card),
        simple_rules=boards.simple_rules,
    )


def _summary(board: Board) -> tuple[tuple[int, ...], ...]:
    return tuple(map(min, board)), tuple(map(max, board)), tuple(map(len, board)), tuple(map(total_heads, board))
