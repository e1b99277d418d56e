"""How soon the screen is drawn, against `gamestore show`, and how soon it answers a key.

python -m tests.benchmarks.screen [--rounds N] [--deals N]

Each command is a whole process on a pseudo-terminal of 80 by 24, in a game of Take5 at the start of its last deal.
"""

import argparse
import os
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pexpect

from gamestore.features import open_writer
from gamestore.play.creation import Plan
from gamestore.play.decisions import Answer
from gamestore.play.referee import moves, waiting_for
from tests.support import COMMAND

RIGHT = "\033[C"
STYLES = r"(\033\[[0-9;]*m)*"
PRESSES = 8


def store_game(path, deals):
    """Gives the first seat's hand."""
    writer = open_writer(str(path))
    stream = writer.create(
        Plan(game="take5", seed=1, seats=("ann", *["bot:greedy"] * 3), options={"deals": deals})
    ).after
    while stream.state.outcome.deals < deals:
        seat = waiting_for(stream.state)[0]
        stream = writer.execute(stream, Answer(seat, moves(stream.state, seat)[0].answer)).after
    writer.database.close()
    return [move.answer for move in moves(stream.state, 1)]


def opened(path, words, last_drawn):
    began = time.perf_counter()
    env = os.environ | {"TERM": "xterm-256color"}
    child = pexpect.spawn(COMMAND, ["--db", str(path), *words], env=env, dimensions=(24, 80), encoding="utf-8")
    child.delaybeforesend = child.delayafterread = None
    child.expect_exact(last_drawn)
    return child, time.perf_counter() - began


def answered(child, key, drawn):
    """From the key, at a person's pace, to the first thing drawn that only it can have caused."""
    child.expect([pexpect.TIMEOUT], timeout=0.1)
    child.buffer = ""
    began = time.perf_counter()
    child.send(key)
    child.expect(drawn)
    return time.perf_counter() - began


def measure(path, hand, seconds):
    child, took = opened(path, ["show", "last"], "Row 4")
    seconds["show"].append(took)
    child.close()
    for name, words, last_drawn, answers in (
        ("home", [], "quit", []),
        ("resume", ["resume", "--screen"], "which card", [rf"\?{STYLES} {STYLES}{card}\033" for card in hand]),
        ("replay", ["replay"], "quit", [f"turn {turn} of" for turn in range(1, PRESSES + 1)]),
    ):
        child, took = opened(path, words, last_drawn)
        seconds[name].append(took)
        seconds[f"key in {name}"] += [answered(child, RIGHT, drawn) for drawn in answers[:PRESSES]]
        child.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--deals", type=int, nargs="+", default=[2, 1000])
    arguments = parser.parse_args()
    for deals in arguments.deals:
        with TemporaryDirectory() as folder:
            path, seconds = Path(folder) / "games.db", defaultdict(list)
            hand = store_game(path, deals)
            for _ in range(arguments.rounds):
                measure(path, hand, seconds)
        show = median(seconds["show"])
        print(f"{deals} deals: show takes {show:.2f} s")
        for name in ("home", "resume", "replay"):
            keys = [1000 * took for took in seconds[f"key in {name}"]]
            answer = f"; a key {median(keys):.0f} ms, at worst {max(keys):.0f}" if keys else ""
            print(f"  {name}: first screen {median(seconds[name]) / show:.1f} times show{answer}")


if __name__ == "__main__":
    main()
