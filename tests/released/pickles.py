"""Pickles from whichever gamestore is installed. As a script, it writes them to a folder and prints what they hold."""

import json
import pickle
import sys
from pathlib import Path

import gamestore
from gamestore import rl


def played_on(folder):
    game, env = (pickle.loads((folder / name).read_bytes()) for name in ("game.pickle", "environment.pickle"))
    seen = {"name": game.name, "turn": game.turn, "events": len(game.events)}
    while game.waiting_for:
        game = game.play(1, game.moves(1)[0])
    return seen | {"scores": game.scores, "observation": env.last()[0]["observation"].tolist()}


def write(folder):
    game = gamestore.start("take5", name="pickled", seats=["ann", "bot:greedy"], seed=7, league="spring")
    env = rl.env("take5", players=2)
    env.reset(seed=3)
    for _ in range(3):
        env.step(int(env.last()[0]["action_mask"].argmax()))
    (folder / "game.pickle").write_bytes(pickle.dumps(game.play(1, game.moves(1)[0])))
    (folder / "environment.pickle").write_bytes(pickle.dumps(env))


if __name__ == "__main__":
    write(Path(sys.argv[1]))
    print(json.dumps(played_on(Path(sys.argv[1]))))
