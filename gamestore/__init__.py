"""An event-sourced card game server, and its games as a library.

These names are public, and so are those that `gamestore.game`, `gamestore.contract` and `gamestore.rl` list.
The rest is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "EmptyError",
    "FullError",
    "GamestoreError",
    "MoveError",
    "Playthrough",
    "Queue",
    "Stack",
    "Store",
    "View",
    "connect",
    "review",
    "simulate",
    "start",
    "turn_take5",
]

if TYPE_CHECKING:
    from gamestore import rl as rl
    from gamestore.containers import EmptyError, FullError, Queue, Stack
    from gamestore.errors import GamestoreError, MoveError
    from gamestore.games.take5.turn_take5 import turn_take5
    from gamestore.library.playthrough import Playthrough, start
    from gamestore.library.review import review
    from gamestore.library.simulation import simulate
    from gamestore.library.store import Store, connect
    from gamestore.library.view import View
else:
    # Each is loaded on first use, so `gamestore --help` waits for no game, and a game in memory for no database.
    # A type checker must not see this, or it would pass any misspelt name.
    _HOMES = {
        **dict.fromkeys(("EmptyError", "FullError", "Queue", "Stack"), "containers"),
        **dict.fromkeys(("GamestoreError", "MoveError"), "errors"),
        **dict.fromkeys(("Playthrough", "start"), "library.playthrough"),
        **dict.fromkeys(("Store", "connect"), "library.store"),
        "review": "library.review",
        "simulate": "library.simulation",
        "View": "library.view",
        "turn_take5": "games.take5.turn_take5",
    }

    def __getattr__(name: str) -> object:
        if name == "rl":
            return import_module("gamestore.rl")
        if name not in _HOMES:
            raise AttributeError(f"module 'gamestore' has no attribute {name!r}")
        return getattr(import_module(f"gamestore.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
