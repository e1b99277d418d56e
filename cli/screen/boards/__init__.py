"""How each game is drawn. One that has no drawing of its own is shown in its own words."""

from gamestore.game import AnyGame

from .board import Board
from .match15 import Match15Board
from .take5 import Take5Board

BOARDS = {"take5": Take5Board, "match15": Match15Board}


def board_for(game: AnyGame) -> Board:
    return Board(game) if game.is_reported else BOARDS.get(game.name, Board)(game)
