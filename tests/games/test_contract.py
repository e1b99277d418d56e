import pytest

from gamestore.contract import check_game
from gamestore.games import GAMES
from gamestore_duel import DUEL


@pytest.mark.parametrize("game", [*GAMES.values(), DUEL], ids=lambda game: game.name)
def test_it_keeps_the_contract(game):
    check_game(game)
