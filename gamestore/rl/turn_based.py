"""PettingZoo's AEC interface: one agent acts at a time, and a card that is chosen face down stays hidden."""

from typing import Any

from pettingzoo.utils.env import AECEnv, AECIterable

from gamestore.errors import MoveError
from gamestore.rl.environment import Environment
from gamestore.rl.episode import Episode
from gamestore.rl.observations import Observation, action_number, not_allowed


class TurnBased(Environment, AECEnv[str, Observation, Any]):
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._deal(seed)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = self._new_infos()
        self.agent_selection = self._next_agent(self._episode)

    def observe(self, agent: str) -> Observation:
        return self._episode.observe(self._seating.agents[agent])

    def last(self, observe: bool = True) -> tuple[Observation | None, float, bool, bool, dict[str, Any]]:
        self._dealt()
        return super().last(observe)

    def agent_iter(self, max_iter: int = 2**63) -> AECIterable[str, Observation, Any]:
        self._dealt()
        return super().agent_iter(max_iter)

    def step(self, action: Any) -> None:
        """An action that the mask does not allow raises `MoveError`, and changes nothing."""
        episode, agent = self._episode, self.agent_selection
        if not self.agents:
            raise MoveError("This episode is over; call reset() for another.")
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        legal, number = episode.legal(self._seating.agents[agent]), action_number(action)
        if number is None or number not in legal:
            raise MoveError(not_allowed(agent, action, legal))
        episode.play((legal[number],))
        self._cumulative_rewards[agent] = 0.0
        self.rewards = self._new_rewards(episode)
        self._accumulate_rewards()
        if not episode.next_seat:
            self.terminations = dict.fromkeys(self.agents, True)
        self.agent_selection = self._next_agent(episode)
        self._show()

    def _next_agent(self, episode: Episode) -> str:
        return episode.position.created.seats[episode.next_seat - 1] if episode.next_seat else self.agents[0]
