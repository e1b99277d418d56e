import pytest

from gamestore.game import EVERYTHING, PUBLIC
from gamestore.play.creation import Plan
from gamestore.play.replay import as_change
from gamestore.play.views.screens import frames, recap
from tests.support import played

DUEL = Plan(game="take5", seats=("ann", "bo"), options={"deals": 2})


def test_a_frame_draws_the_board_once_and_a_new_deal_once_more():
    for frame in frames(played(DUEL), EVERYTHING):
        boards = sum(line.startswith("  Row 1") for line in frame.story + frame.drawing)
        assert boards == (2 if frame.turn == 11 else 1), frame.turn


def test_a_match15_turn_fits_one_screen():
    *turns, _result = frames(played(Plan(game="match15")), EVERYTHING)
    assert max(len(frame.story + frame.drawing) for frame in turns) <= 20
    assert max(len(line) for frame in turns for line in frame.drawing if "Deck" not in line) <= 80


@pytest.mark.parametrize(("turns", "heading"), [(0, "The deal:"), (3, "After turn 3:"), (10, "After turn 10:")])
def test_a_recap_ends_with_the_present_board(turns, heading):
    log = played(DUEL, turns=turns)
    position = log.position
    lines = recap(as_change(log))
    board = position.game.wording.draw(position.view(PUBLIC), log.position.names)[:4]
    assert lines[1] == heading
    assert tuple(line for line in lines if line.startswith("  Row"))[-4:] == board
