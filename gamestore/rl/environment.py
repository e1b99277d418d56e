"""What the turn-based and the parallel environment share: spaces, seeds, rewards and drawing."""

import secrets
from itertools import accumulate, pairwise, starmap
from operator import sub
from typing import Any

import numpy as np
from gymnasium import spaces

from gamestore.errors import InputError
from gamestore.game import PUBLIC, Feature
from gamestore.library.arguments import whole
from gamestore.library.playthrough import Playthrough
from gamestore.play.creation import LARGEST_SEED
from gamestore.play.shuffle import seeded_secret
from gamestore.rl.episode import Episode
from gamestore.rl.seating import Seating
from gamestore.sequences import keyed, until
from gamestore.text import listed, quoted

RENDER_MODES = ("ansi", "human")


class Environment:
    def __init__(self, seating: Seating, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(f"The render mode is {listed(RENDER_MODES, 'or')}, not {quoted(str(render_mode))}.")
        encoding, agents = seating.encoding, list(seating.agents)
        features = encoding.features(len(agents) + len(seating.bots))
        self.metadata: dict[str, Any] = {
            "name": f"{seating.plan.game}_v0",
            "render_modes": list(RENDER_MODES),
            "is_parallelizable": False,  # by PettingZoo's wrapper, which needs every agent to act in every cycle
        }
        self.render_mode = render_mode
        self.possible_agents = agents
        self.layout = _layout(features)
        # Each agent has spaces of its own, since a space holds the seed that it samples with.
        self.observation_spaces = keyed(lambda agent: _observed(features, encoding.actions), agents)
        self.action_spaces: dict[str, spaces.Space[Any]] = keyed(
            lambda agent: spaces.Discrete(encoding.actions), agents
        )
        self._seating = seating
        self._next_seed: int | None = None  # until a seed is given, so that copies deal differently
        self._current: Episode | None = None
        self._rewarded: tuple[int, ...] = ()  # the scores that rewards have been given for

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def playthrough(self) -> Playthrough:
        """The episode so far, as a game to save, replay, audit or review."""
        return self._episode.playthrough()

    def render(self) -> str | None:
        """What everyone at the table can see."""
        position = self._episode.position
        drawing = "\n".join(position.game.wording.draw(position.view(PUBLIC), position.names))
        if self.render_mode != "human":
            return drawing
        print(drawing)
        return None

    def close(self) -> None:
        """There is nothing to release."""

    @property
    def _episode(self) -> Episode:
        return self._dealt()

    def _dealt(self) -> Episode:
        if self._current is None:
            raise InputError("No cards have been dealt yet; call reset() first.")
        return self._current

    def _deal(self, seed: int | None) -> None:
        if seed is not None:
            self._next_seed = whole("seed", seed) % (LARGEST_SEED + 1)
        self._current = until(self._with_a_choice)
        self._rewarded = (0,) * len(self._current.position.created.seats)
        self._show()

    def _with_a_choice(self) -> Episode | None:
        """PettingZoo has no episode that ends before its first step, so a game that asks no agent is passed over."""
        if (seed := self._next_seed) is None:
            seed = secrets.randbelow(LARGEST_SEED)
        else:
            self._next_seed = int(seeded_secret(f"after {seed}"), 16) % LARGEST_SEED
        episode = Episode.dealt(self._seating, seed)
        return None if episode.position.ended else episode

    def _new_rewards(self, episode: Episode) -> dict[str, float]:
        """The points since this was last asked, counted against an agent where the fewest win."""
        position, agents = episode.position, self._seating.agents
        before, after = self._rewarded, position.outcome.scores
        if before == after:
            return dict.fromkeys(agents, 0.0)
        self._rewarded = after
        gains = tuple(map(sub, after, before) if position.game.best == "most" else map(sub, before, after))
        return keyed(lambda agent: float(gains[agents[agent] - 1]), agents)

    def _new_infos(self) -> dict[str, dict[str, Any]]:
        return keyed(lambda agent: {}, self.possible_agents)

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()


def _layout(features: tuple[Feature, ...]) -> dict[str, slice]:
    edges = accumulate(map(lambda feature: feature.size, features), initial=0)
    return dict(zip(map(lambda feature: feature.name, features), starmap(slice, pairwise(edges)), strict=True))


def _observed(features: tuple[Feature, ...], actions: int) -> spaces.Space[Any]:
    most = np.concatenate(tuple(map(lambda feature: np.full(feature.size, feature.most, np.float32), features)))
    return spaces.Dict(
        {"observation": spaces.Box(0, most, dtype=np.float32), "action_mask": spaces.Box(0, 1, (actions,), np.int8)}
    )
