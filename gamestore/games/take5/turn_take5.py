"""`turn_take5`: the game's own placement, for plain lists."""

from itertools import chain

from more_itertools import duplicates_everseen, first, is_sorted

from gamestore.games.take5.board import (
    HIGHEST_CARD,
    ROW_LENGTH,
    ROWS,
    Board,
    Row,
    cards_taken,
    lowest_row,
    place,
    row_for,
)


def turn_take5(b: list[list[int]], c: int) -> list[int]:
    """Place card `c` on board `b` under simple rules, changing `b`, and return the cards taken.

    A bad board or card raises `ValueError` and leaves `b` as it was.
    """
    board, card = _checked_board(b), _checked_card(c)
    doubled = first(duplicates_everseen(chain(*board, (card,))), None)
    if doubled is not None:
        raise ValueError(f"Card {doubled} is already on the board.")
    row = row_for(board, card) or lowest_row(board)
    taken = cards_taken(board, row, card)
    b[row - 1] = list(place(board, row, card, taken)[row - 1])
    return list(taken)


def _checked_board(board: object) -> Board:
    if not isinstance(board, list) or len(board) != ROWS:
        raise ValueError(f"A board must be a list of {ROWS} rows.")
    return tuple(map(_checked_row, board))


def _checked_row(row: object) -> Row:
    if not isinstance(row, list) or not 1 <= len(row) <= ROW_LENGTH:
        raise ValueError(f"A row must be a list of 1 to {ROW_LENGTH} cards, not {row!r}.")
    cards = tuple(map(_checked_card, row))
    if not is_sorted(cards, strict=True):
        raise ValueError(f"A row must be in strictly increasing order, not {row!r}.")
    return cards


def _checked_card(card: object) -> int:
    if isinstance(card, bool) or not isinstance(card, int) or not 1 <= card <= HIGHEST_CARD:
        raise ValueError(f"A card must be a whole number from 1 to {HIGHEST_CARD}, not {card!r}.")
    return card
