import pytest

from gamestore.game import Setup, Viewer
from gamestore.games.take5 import TAKE5
from gamestore.games.take5.setup import Settings
from gamestore.games.take5.view import _prospect, _prospects


def test_a_seat_has_a_view_before_the_first_deal():
    view = TAKE5.view(TAKE5.initial(Setup(2, TAKE5.with_defaults({}))), Viewer(1))
    assert view.hand == view.prospects == ()


@pytest.mark.parametrize("rules", ["simple", "official"])
@pytest.mark.parametrize(
    "board", [((1,), (104,), (50, 55), (3, 4, 5, 6, 56)), ((9,), (8,), (10, 11, 12, 13, 20), (7,))]
)
def test_a_whole_hands_prospects_are_those_of_its_cards(rules, board):
    settings, hand = Settings(rules, False), tuple(sorted(set(range(1, 105)).difference(*board)))
    assert _prospects(settings, board, hand) == tuple(_prospect(settings, board, card) for card in hand)
