"""Turns a second in the environments, against PettingZoo's own Leduc Hold'em: python -m tests.benchmarks.environments

The loop is that of PettingZoo's `performance_benchmark`, on the processor's clock. Needs the extras rl and benchmark.
"""

import argparse
import random
import time
from statistics import median

import numpy as np
from pettingzoo.classic.rlcard_envs import leduc_holdem

from gamestore import rl

PEER = "leduc_holdem"


def turns_a_second(env, seconds):
    """Counting every step, as PettingZoo does, and counting only those that make a move."""
    steps = moves = 0
    started = time.process_time()
    while (spent := time.process_time() - started) < seconds:
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            over = terminated or truncated
            env.step(None if over else random.choice(np.flatnonzero(observation["action_mask"]).tolist()))
            steps, moves = steps + 1, moves + (not over)
    return steps / spent, moves / spent


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    envs = {
        PEER: leduc_holdem.env(),
        f"{PEER}, without wrappers": leduc_holdem.raw_env(),
        "take5": rl.env("take5"),
        "take5, official": rl.env("take5", rules="official"),
        "match15": rl.env("match15"),
    }
    runs = [{name: turns_a_second(env, 0.4) for name, env in envs.items()} for _ in range(rounds)]
    print(f"{'':32}{'turns/s':>9}{'ratio':>7}{'moves/s':>9}{'ratio':>7}")
    for name in envs:
        rates = [median(run[name][way] for run in runs) for way in (0, 1)]
        ratios = [median(run[name][way] / run[PEER][way] for run in runs) for way in (0, 1)]
        print(f"{name:32}" + "".join(f"{rate:9,.0f}{ratio:7.2f}" for rate, ratio in zip(rates, ratios, strict=True)))


if __name__ == "__main__":
    main()
