"""The Professional variant: rows grow at both ends. It replaces `board.row_for`, and nothing else."""

from functools import lru_cache

from gamestore.games.take5.board import Board, Row
from gamestore.sequences import places


@lru_cache(maxsize=4096)
def row_for(board: Board, card: int) -> int | None:
    """The row with the end that is closest to `card`, if it lies outside any. Of two as close, the one below it."""

    def distance(row: int) -> tuple[int, bool]:
        cards = board[row - 1]
        return max(card - cards[-1], cards[0] - card), card < cards[0]

    return min(filter(lambda row: _is_outside(board[row - 1], card), places(board)), key=distance, default=None)


def _is_outside(cards: Row, card: int) -> bool:
    return not cards[0] <= card <= cards[-1]
