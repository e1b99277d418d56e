from gamestore.contract import check_game
from gamestore_duel import DUEL


def test_duel_keeps_the_contract() -> None:
    check_game(DUEL)
