"""An event-sourced card game server. These names are the public Python interface; the rest is internal."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gamestore.containers import EmptyError, FullError, Queue, Stack
    from gamestore.games.take5.turn_take5 import turn_take5

__all__ = ["EmptyError", "FullError", "Queue", "Stack", "turn_take5"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `gamestore --help` does not wait for the games.
    if name not in __all__:
        raise AttributeError(f"module 'gamestore' has no attribute {name!r}")
    home = "gamestore.games.take5.turn_take5" if name == "turn_take5" else "gamestore.containers"
    return getattr(import_module(home), name)


def __dir__() -> list[str]:
    return __all__
