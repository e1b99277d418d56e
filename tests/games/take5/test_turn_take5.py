from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamestore import turn_take5

START = [[67, 70], [9, 18, 19], [8], [13, 30, 50, 88, 93]]


def test_one_card_after_another():
    board = deepcopy(START)
    assert [turn_take5(board, card) for card in (17, 22, 99, 5)] == [[], [], [13, 30, 50, 88, 93], [8, 17]]
    assert board == [[67, 70], [9, 18, 19, 22], [5], [99]]


@pytest.mark.parametrize(("card", "taken", "index", "row"), [(89, [], 0, [67, 70, 89]), (6, [8], 2, [6])])
def test_only_rightmost_cards_count(card, taken, index, row):
    board = deepcopy(START)
    assert turn_take5(b=board, c=card) == taken
    assert board == [*START[:index], row, *START[index + 1 :]]


@pytest.mark.parametrize(
    ("board", "card", "reason"),
    [
        *((START, card, "whole number") for card in (0, 105, 17.0, "17", True, None)),
        (START, 30, "30 is already"),
        (None, 5, "4 rows"),
        (START[:3], 5, "4 rows"),
        ([[1], [2], [3], []], 5, "1 to 5 cards"),
        ([[1], [2], [3], (4,)], 5, "must be a list"),
        ([[1], [2], [3], [10, 11, 12, 13, 14, 15]], 5, "1 to 5 cards"),
        ([[1], [2], [3], [9, 8]], 5, "increasing"),
        ([[1], [2], [3], [105]], 5, "whole number"),
        ([[1], [2], [3], [2, 8]], 5, "2 is already"),
    ],
)
def test_a_bad_board_or_card_changes_nothing(board, card, reason):
    given_board = deepcopy(board)
    with pytest.raises(ValueError, match=reason):
        turn_take5(given_board, card)
    assert given_board == board


@given(st.permutations(range(1, 105)))
def test_a_whole_deck_leaves_a_legal_board_and_loses_no_card(deck):
    board, taken = [[card] for card in deck[:4]], []
    for card in deck[4:]:
        taken += turn_take5(board, card)
        assert all(1 <= len(row) <= 5 and row == sorted(row) for row in board)
        assert card in [row[-1] for row in board]
    assert sorted(taken + [card for row in board for card in row]) == sorted(deck)
