"""Train a Take5 agent with NumPy alone, measure it against bot:random, and seat it in a real game."""

import argparse
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gamestore
from gamestore import rl

Array = NDArray[Any]
LAYOUT = rl.env("take5").layout  # where each feature is in an observation
TRAITS = 9


def traits(observation: rl.Observation) -> tuple[Array, Array]:
    """The legal actions, and for each card its cost, number and gap, and how full the row is that it would join."""
    seen, actions = observation["observation"], np.flatnonzero(observation["action_mask"])
    gaps = (actions[:, None] + 1 - seen[LAYOUT["row_ends"]]) % 1000  # a row that ends higher is far away
    gap, fits = gaps.min(axis=1), gaps.min(axis=1) < 104
    length = np.where(fits, seen[LAYOUT["row_lengths"]][gaps.argmin(axis=1)], 0).astype(int)
    costs = seen[LAYOUT["costs"]][: len(actions)]
    return actions, np.column_stack((costs / 5, actions / 52, fits * gap / 20, np.eye(6)[length]))


def train(episodes: int) -> Array:
    """REINFORCE on a softmax over the cards in hand, with each turn's usual return as the baseline."""
    env, random = rl.env("take5", opponents="bot:random"), np.random.default_rng(0)
    weights, usual = np.zeros(TRAITS), np.zeros(10)
    for episode in range(episodes):
        env.reset(seed=episode)
        gradients, rewards = [], []
        while not env.terminations["player_0"]:
            actions, cards = traits(env.observe("player_0"))
            odds = np.exp(cards @ weights)
            pick = random.choice(len(actions), p=odds / odds.sum())
            env.step(actions[pick])
            gradients.append(cards[pick] - odds @ cards / odds.sum())
            rewards.append(env.rewards["player_0"])
        returns = np.cumsum(rewards[::-1])[::-1]
        usual += (returns - usual) / min(episode + 1, 100)
        weights += 0.003 * (returns - usual) @ np.array(gradients)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=1500, help="games to learn from")
    parser.add_argument("--games", type=int, default=1000, help="games to measure it in")
    parser.add_argument("--db", default="agent.db", help="where to keep the real game")
    arguments = parser.parse_args()
    weights = train(arguments.episodes)

    def trained(observation: rl.Observation) -> int:
        actions, cards = traits(observation)
        return int(actions[np.argmax(cards @ weights)])

    bot = rl.as_bot(trained)
    for seat in gamestore.simulate("take5", seats=[bot, *["bot:random"] * 3], games=arguments.games, seed=1).seats:
        print(f"{seat.player:12}{seat.mean:6.2f} +/- {seat.stderr or 0:.2f} heads, {seat.win_rate:.0%} wins")

    game = gamestore.start("take5", seats=["bot:trained", "bot:greedy", "bot:greedy", "bot:greedy"])
    while game.status == "playing":
        game = game.play(1, bot(game.view(1), game.moves(1)))
    with gamestore.connect(arguments.db) as store:
        store.save(game)
    print(f"Watch it play: gamestore --db {arguments.db} replay {game.name}")


if __name__ == "__main__":
    main()
