"""The levels between greedy and the expert."""

import pytest

from gamestore.game import Setup
from gamestore.games import GAMES
from tests.benchmarks.tables import play
from tests.games.take5.test_expert import asked, stacked

LEVELS = ("medium", "hard")


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("kind", "setup"),
    [
        ("take5", Setup(2, {"rules": "simple", "tactics": True, "deals": 1})),
        ("take5", Setup(10, {"rules": "official", "tactics": False, "deals": 1})),
        ("match15", Setup(4, {})),
    ],
)
def test_a_level_moves_by_its_view_alone_and_throws_no_dice(kind, setup, level):
    game = GAMES[kind]

    def twice(view, moves, seed):
        move = game.bots[level](view, moves, seed)
        assert move in moves and move == game.bots[level](view, moves, seed + 1)
        return move

    play(game, setup, [twice] + [game.bots["greedy"]] * (setup.players - 1), seed=1)


@pytest.mark.parametrize("level", LEVELS)
def test_a_level_sees_that_others_may_fill_a_row_first(level):
    """Greedy likes 60 for its shorter row, but two cards from 12 to 59 would make it the sixth."""
    rows = ((5, 10, 11), (61, 62, 63, 64), (1,), (65, 66, 67, 68))
    view, moves = asked(stacked(((60, 69), (20, 90), (91, 92), (93, 94)), rows))
    assert GAMES["take5"].bots["greedy"](view, moves, 0).answer == "60"
    assert GAMES["take5"].bots[level](view, moves, 0).answer == "69"
