"""PettingZoo environments that run the real rules. They need the extra `rl`."""

import sys
from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING, SupportsIndex

from gamestore.errors import GamestoreError
from gamestore.game import OptionValue
from gamestore.library.simulation import Bot
from gamestore.play import creation, events
from gamestore.rl.observations import Observation, PolicyBot
from gamestore.rl.seating import Opponents, Seating

if TYPE_CHECKING:
    from gamestore.rl.parallel import Simultaneous
    from gamestore.rl.turn_based import TurnBased

# Environments that an earlier release pickled name these modules as they were called then.
sys.modules.update({"gamestore.gameplay.creation": creation, "gamestore.gameplay.events": events})

__all__ = ["Observation", "as_bot", "env", "parallel_env"]


class MissingExtraError(GamestoreError, ImportError):
    """PettingZoo is not installed."""


def env(
    kind: str, players: int = 4, *, opponents: Opponents = (), render_mode: str | None = None, **options: OptionValue
) -> "TurnBased":
    """An environment in which one agent acts at a time. `options` are the game's own, such as `rules="official"`.

    `opponents` are built-in bots: one name for every seat but the first, a list for the last seats, or names by seat.
    """
    _check_extra()
    from gamestore.rl.turn_based import TurnBased

    return TurnBased(Seating.of(kind, players, opponents, options), render_mode)


def parallel_env(
    kind: str, players: int = 4, *, opponents: Opponents = (), render_mode: str | None = None, **options: OptionValue
) -> "Simultaneous":
    """An environment in which all the agents act at once, for a game that is played so. It takes what `env` takes."""
    _check_extra()
    from gamestore.rl.parallel import Simultaneous

    return Simultaneous(Seating.of(kind, players, opponents, options), render_mode)


def as_bot(policy: Callable[[Observation], SupportsIndex]) -> Bot:
    """A policy as a function from a view and the legal answers to one of those, for `simulate` or any real game."""
    return PolicyBot(policy)


def _check_extra() -> None:
    if not (find_spec("pettingzoo") and find_spec("gymnasium")):
        raise MissingExtraError("The environments need PettingZoo; install gamestore with its extra, gamestore[rl].")
