"""Measure the expert, or another bot, through the real rules, with its seat rotated.

python tests/benchmarks/strength.py take5 --against cautious --games 3000
python tests/benchmarks/strength.py take5 --players 2 --program "python my_bot.py"
"""

import argparse
import shlex
import subprocess
import time
from statistics import fmean

import baseline
from msgspec import json
from tables import play, share_of_win, with_error

from gamestore.game import Setup
from gamestore.games import GAMES
from gamestore.study.levels import LEVELS


def careless(view, moves, seed):
    """The Take5 expert, but drafting at random."""
    return GAMES["take5"].bots["random" if view.pool else "expert"](view, moves, seed)


BASELINES = {"cautious": baseline.cautious, "competitive": baseline.competitive, "careless": careless}


def clocked(bot, milliseconds):
    """The bot, noting the processor time of each move that is not forced."""

    def move(view, moves, seed):
        start = time.process_time()
        chosen = bot(view, moves, seed)
        if len(moves) > 1:
            milliseconds.append(1000 * (time.process_time() - start))
        return chosen

    return move


def outside(command):
    """A program that speaks the bots' line protocol, of which it gets the view, the question and the moves."""
    program = subprocess.Popen(shlex.split(command), stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)

    def move(view, moves, _seed):
        answers = [move.answer for move in moves]
        request = {"seat": moves[0].seat, "ask": moves[0].ask, "moves": answers, "view": view}
        program.stdin.write(json.encode(request) + b"\n")
        return moves[answers.index(program.stdout.readline().decode().strip())]

    return move


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--bot", choices=LEVELS, default="expert")
    parser.add_argument("--against", choices=("random", *LEVELS, *BASELINES), default="greedy")
    parser.add_argument("--program", help="play against this command instead")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--rules", choices=("simple", "official"), default="official", help="Take5 only")
    parser.add_argument("--tactics", action="store_true", help="Take5 only")
    parser.add_argument("--professional", action="store_true", help="Take5 only")
    parser.add_argument("--logic", action="store_true", help="Take5 only")
    parser.add_argument("--target", type=int, help="Take5 only: play to this score, not a single deal")
    arguments = parser.parse_args()

    game = GAMES[arguments.game]
    opponents = {**game.bots, **(BASELINES if game.name == "take5" else {})}
    if arguments.logic and arguments.against in ("cautious", "competitive"):
        parser.error(f"{arguments.against} cannot draft")
    if arguments.players not in game.players or arguments.games < 2 or arguments.against not in opponents:
        parser.error("give a number of players and an opponent that the game has, and at least 2 games")
    length = {"target": arguments.target} if arguments.target else {"deals": 1}
    variants = {name: True for name in ("professional", "logic") if getattr(arguments, name)}
    take5_options = {"rules": arguments.rules, "tactics": arguments.tactics, **variants, **length}
    setup = Setup(arguments.players, take5_options if game.name == "take5" else {})
    opponent = outside(arguments.program) if arguments.program else opponents[arguments.against]

    milliseconds, wins, own, others = [], [], [], []
    for number in range(arguments.games):
        bots, index = [opponent] * setup.players, number % setup.players
        bots[index] = clocked(game.bots[arguments.bot], milliseconds)
        scores = play(game, setup, bots, (arguments.seed, number))
        wins.append(100 * share_of_win(game, scores, index))
        own.append(scores[index])
        others.append((sum(scores) - scores[index]) / (setup.players - 1))
    slow = sorted(milliseconds)[len(milliseconds) * 99 // 100]
    print(", ".join(f"{name} {value}" for name, value in vars(arguments).items() if value))
    print(f"won {with_error(wins, 1)}%, scoring {with_error(own)} to an opponent's {with_error(others)}")
    print(f"{fmean(milliseconds):.1f} ms a move, 99th percentile {slow:.1f} ms")


if __name__ == "__main__":
    main()
