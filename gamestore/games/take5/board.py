"""Cards, bull heads, and where a card goes."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TypeAlias

from gamestore.sequences import places, put

Row: TypeAlias = tuple[int, ...]
Board: TypeAlias = tuple[Row, ...]
RowFor: TypeAlias = Callable[[Board, int], int | None]  # the row in which a card fits, if any

HIGHEST_CARD = 104
ROWS = 4
ROW_LENGTH = 5
HAND_SIZE = 10


@cache
def heads(card: int) -> int:
    if card == 55:
        return 7
    if card % 11 == 0:
        return 5
    if card % 10 == 0:
        return 3
    return 2 if card % 5 == 0 else 1


@lru_cache(maxsize=4096)
def total_heads(cards: Row) -> int:
    return sum(map(heads, cards))


def row_for(board: Board, card: int) -> int | None:
    """The row whose rightmost card is the closest one below `card`, if any is below it."""
    ends = _ends(board)
    rising = sorted(ends)
    below = bisect_left(rising, card)
    return ends.index(rising[below - 1]) + 1 if below else None


def lowest_row(board: Board) -> int:
    """The row with the smallest rightmost card: the one that simple rules give for a card that is too low."""
    ends = _ends(board)
    return ends.index(min(ends)) + 1


def cheapest_row(board: Board) -> int:
    return min(places(board), key=lambda row: total_heads(board[row - 1]))


def cards_taken(board: Board, row: int, card: int, row_for: RowFor = row_for) -> Row:
    cards = board[row - 1]
    fits = card > cards[-1] or row_for(board, card) is not None
    return () if fits and len(cards) < ROW_LENGTH else cards


def place(board: Board, row: int, card: int, taken: Row) -> Board:
    if taken:
        return put(board, row, (card,))
    cards = board[row - 1]
    return put(board, row, (*cards, card) if card > cards[-1] else (card, *cards))


def _ends(board: Board) -> Row:
    first, second, third, fourth = board
    return first[-1], second[-1], third[-1], fourth[-1]


def discomfort(board: Board, card: int, row_for: RowFor = row_for) -> tuple[int, int, int, int]:
    """Heads taken if placed now, the length of its row, the gap to that row, and its number."""
    row = row_for(board, card)
    if row is None:
        return min(map(total_heads, board)), 0, 0, card
    cards = board[row - 1]
    gap = max(card - cards[-1], cards[0] - card)
    return total_heads(cards) if len(cards) == ROW_LENGTH else 0, len(cards), gap, card
