"""PettingZoo's parallel interface: every agent acts in each step, and one that is not asked waits."""

import warnings
from collections.abc import Mapping
from typing import Any, TypeAlias

from pettingzoo.utils.env import ParallelEnv

from gamestore.errors import InputError, MoveError
from gamestore.game import Move
from gamestore.games import game_named
from gamestore.play.decisions import bot_move
from gamestore.rl.environment import Environment
from gamestore.rl.observations import Observation, action_number, not_allowed
from gamestore.rl.seating import Seating
from gamestore.sequences import each, keyed

Observations: TypeAlias = dict[str, Observation]
Flags: TypeAlias = dict[str, bool]
Infos: TypeAlias = dict[str, dict[str, Any]]

REPLACED = "An action was outside its action_mask, so bot:random moved instead. Each such info has illegal_action."


class Simultaneous(Environment, ParallelEnv[str, Observation, Any]):
    def __init__(self, seating: Seating, render_mode: str | None) -> None:
        if seating.encoding.wait is None:
            raise InputError(f"{game_named(seating.plan.game).wording.title} is played in turns; use env() for it.")
        super().__init__(seating, render_mode)
        self.agents = []

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observations, Infos]:
        self._deal(seed)
        self.agents = list(self.possible_agents)
        return self._observations(), self._new_infos()

    def step(self, actions: dict[str, Any]) -> tuple[Observations, dict[str, float], Flags, Flags, Infos]:
        """PettingZoo's tools step a parallel environment without its masks, so a masked action is only replaced."""
        episode, agents = self._episode, self.agents
        if not agents:
            raise MoveError("This episode is over; call reset() for another.")
        asked = tuple(filter(self._legal, agents))
        chosen = keyed(lambda agent: self._move(agent, actions.get(agent)), asked)
        infos = self._new_infos()
        masked = filter(lambda agent: not chosen[agent], asked)
        each(lambda agent: infos[agent].update(illegal_action=True), masked)
        episode.play(tuple(map(lambda agent: chosen[agent] or self._in_place_of(agent), asked)))
        ended = episode.position.ended
        self.agents = [] if ended else agents
        self._show()
        return (
            self._observations(),
            self._new_rewards(episode),
            dict.fromkeys(agents, ended),
            dict.fromkeys(agents, False),
            infos,
        )

    def _legal(self, agent: str) -> Mapping[int, Move]:
        return self._episode.legal(self._seating.agents[agent])

    def _move(self, agent: str, action: Any) -> Move | None:
        """None for an action that is masked. One that is missing, or not in the action space, is refused."""
        legal, number = self._legal(agent), action_number(action)
        if number is None or not (number in legal or number in range(self._seating.encoding.actions)):
            raise MoveError(not_allowed(agent, action, legal))
        return legal.get(number)

    def _in_place_of(self, agent: str) -> Move:
        warnings.warn(REPLACED, stacklevel=3)
        return bot_move(self._episode.position, self._seating.agents[agent], "random")

    def _observations(self) -> Observations:
        seats = self._seating.agents
        return dict(zip(seats, map(self._episode.observe, seats.values()), strict=True))
