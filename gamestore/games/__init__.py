"""Every game there is: a folder here and an entry in `GAMES`, to which `plugins.py` adds those of other packages."""

from gamestore.errors import InputError
from gamestore.game import AnyGame
from gamestore.games.match15 import MATCH15
from gamestore.games.take5 import TAKE5
from gamestore.text import listed, quoted

GAMES: dict[str, AnyGame] = {"match15": MATCH15, "take5": TAKE5}


def game_named(name: str) -> AnyGame:
    if name not in GAMES:
        raise InputError(f"There is no game called {quoted(name)}; choose {listed(GAMES, 'or')}.")
    return GAMES[name]
