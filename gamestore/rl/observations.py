"""From a seat's view and answers to what a policy takes. Nothing else goes in, in an environment or a real game."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import index
from typing import Any, SupportsIndex, TypedDict

import numpy as np
from msgspec import convert
from numpy.typing import NDArray

from gamestore.contract import plugins
from gamestore.errors import BotError, InputError
from gamestore.game import Encoding, Options
from gamestore.games import GAMES, game_named
from gamestore.sequences import picked
from gamestore.text import listed, shortened


class Observation(TypedDict):
    """What an agent is given. The mask is 1 for each legal action."""

    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]


def encoding_of(kind: str, options: Options) -> Encoding[Any]:
    plugins.install_and_warn()
    game = game_named(kind)
    if game.encoding is None:
        encoded = sorted(filter(lambda name: GAMES[name].encoding, GAMES))
        raise InputError(f"{game.wording.title} has no encoding for learning agents; choose {listed(encoded, 'or')}.")
    encoding = game.under(options).encoding
    if encoding is None:
        played = f"{game.wording.title} ({game.variant(game.with_defaults(options))})"
        raise InputError(f"{played} has no encoding for learning agents; choose another variant.")
    return encoding


def observation(encoding: Encoding[Any], view: Any, seat: int, legal: Iterable[int]) -> Observation:
    mask = np.zeros(encoding.actions, np.int8)
    mask.put(tuple(legal), 1)
    return {
        "observation": np.frombuffer(encoding.observe(view, seat), np.uint8).astype(np.float32),
        "action_mask": mask,
    }


def action_number(action: Any) -> int | None:
    """NumPy's integers will do too. None for anything else."""
    try:
        return index(action)
    except TypeError:
        return None


def not_allowed(player: str, action: object, legal: Iterable[int]) -> str:
    number = action_number(action)
    shown = shortened(repr(action if number is None else number), 70)
    return f"{player} chose the action {shown}, but its mask allows only {listed(legal, 'or')}."


class PolicyBot:
    def __init__(self, policy: Callable[[Observation], SupportsIndex]) -> None:
        self._policy = policy
        self.__name__: str = getattr(policy, "__name__", type(policy).__name__)  # a simulation seats it under this

    def __call__(self, shown: Mapping[str, Any], answers: Sequence[str]) -> str:
        encoding = encoding_of(shown["game"], shown.get("options", {}))
        view = convert(dict(shown), encoding.view_type)
        legal = dict(zip(picked(encoding.numbering(view), answers), answers, strict=True))
        seat = shown.get("seat") or shown["waiting_for"][0]  # a view names its seat if several can be asked at once
        action = self._policy(observation(encoding, view, seat, legal))
        number = action_number(action)
        if number is None or number not in legal:
            raise BotError(not_allowed(self.__name__, action, legal))
        return legal[number]
