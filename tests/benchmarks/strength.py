"""Measure the expert through the real rules, with its seat rotated, beside greedy on the same decks.

python tests/benchmarks/strength.py take5 --against random --deals 3000
"""

import argparse
import hashlib
import time
from collections import deque
from math import sqrt
from statistics import fmean, stdev

from gamestore.game import Setup, Viewer
from gamestore.games import GAMES


def hashed(*parts):
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:8])


def play(game, setup, bots, seed):
    """The scores of one game."""
    deck = tuple(sorted(game.cards(setup), key=lambda card: hashed(seed, card)))
    state = game.initial(setup)
    while not game.outcome(state).over:
        for event in game.follow(state) or game.deal(state, lambda _deal: deck) or decide(game, state, bots, seed):
            state = game.evolve(state, event)
    return game.outcome(state).scores


def decide(game, state, bots, seed):
    for seat, bot in enumerate(bots, 1):
        if moves := game.moves(state, seat):
            move_seed = hashed(seed, seat, game.outcome(state).turns, moves[0].ask)
            return (bot(game.view(state, Viewer(seat)), moves, move_seed),)
    raise AssertionError("The game waits for nobody.")


def clocked(bot, milliseconds):
    """The bot, noting the processor time of each move that is not forced."""

    def move(view, moves, seed):
        start = time.process_time()
        chosen = bot(view, moves, seed)
        if len(moves) > 1:
            milliseconds.append(1000 * (time.process_time() - start))
        return chosen

    return move


def scores_of(bot, game, setup, arguments):
    scores = []
    for deal in range(arguments.deals):
        bots = deque([bot] + [game.bots[arguments.against]] * (setup.players - 1))
        place = deal % setup.players
        bots.rotate(place)
        scores.append(play(game, setup, bots, (arguments.seed, deal))[place])
    return scores


def with_error(values):
    return f"{fmean(values):.2f} ± {stdev(values) / sqrt(len(values)):.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--against", choices=("random", "greedy", "expert"), default="greedy")
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--rules", choices=("simple", "official"), default="official", help="Take5 only")
    parser.add_argument("--tactics", action="store_true", help="Take5 only")
    arguments = parser.parse_args()

    game = GAMES[arguments.game]
    if arguments.players not in game.players or arguments.deals < 2:
        parser.error("give a number of players that the game allows, and at least 2 deals")
    take5_options = {"rules": arguments.rules, "tactics": arguments.tactics, "deals": 1}
    setup = Setup(arguments.players, take5_options if game.name == "take5" else {})

    milliseconds = []
    expert = scores_of(clocked(game.bots["expert"], milliseconds), game, setup, arguments)
    greedy = scores_of(game.bots["greedy"], game, setup, arguments)
    differences = [ours - theirs for ours, theirs in zip(expert, greedy, strict=True)]
    slow = sorted(milliseconds)[len(milliseconds) * 99 // 100]
    print(", ".join(f"{name} {value}" for name, value in vars(arguments).items()))
    print(f"expert {with_error(expert)}, greedy {with_error(greedy)}, difference {with_error(differences)}")
    print(f"{fmean(milliseconds):.1f} ms a move, 99th percentile {slow:.1f} ms")


if __name__ == "__main__":
    main()
