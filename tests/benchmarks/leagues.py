"""Standings and corrections in a large store.

python -m tests.benchmarks.leagues FOLDER

A league of 500 games is played through the real rules. The store is then filled with copies of those games outside the
league, which takes a minute or so and 1.5 GB. The copies would fail an audit, but no command here opens their logs.
"""

import argparse
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import median

from gamestore.features import open_writer
from gamestore.league import snapshots
from gamestore.play.creation import Plan
from tests.benchmarks.scale import FOUR, add_games, events_in, seconds
from tests.support import COMMAND, play_on

LEAGUE, GAMES = "spring", 500
COPY = f"""
INSERT INTO games SELECT number + :by, printf('%016x', number + :by), 'copy-' || (number + :by), imported, NULL
    FROM games WHERE number <= {GAMES};
INSERT INTO events SELECT game_number + :by, seq, at, type, data, hash FROM events WHERE game_number <= {GAMES};
INSERT INTO stream_events SELECT stream, seq + :by, at, type, data, hash FROM stream_events WHERE seq <= {GAMES};
INSERT INTO endings SELECT position + :by, game_number + :by, day, place + :by
    FROM endings WHERE game_number <= {GAMES};
INSERT INTO results SELECT game_number + :by, seat, player, game, variant, ended_at, simulated, points, rank, win
    FROM results WHERE game_number <= {GAMES};
INSERT INTO summaries SELECT game_number + :by, game, status, simulated,
    json_set(summary, '$.id', printf('%016x', game_number + :by), '$.league', NULL), NULL
    FROM summaries WHERE game_number <= {GAMES}
"""


def build(path, events):
    if Path(path).exists():
        return
    for seed in range(GAMES // 100):
        add_games((path, seed), league=LEAGUE)
    copies = -(-events // events_in(path)) - 1
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA synchronous=OFF")
        for copy in range(1, copies + 1):
            with db:
                for statement in COPY.split(";"):
                    db.execute(statement, {"by": copy * GAMES})
    with closing(open_writer(path)) as writer:
        snapshots.renew(writer.database)


def correction_during_play(path, *words):
    """The command's time, and the longest that a move took meanwhile."""
    longest = 0
    with closing(open_writer(path)) as writer, ThreadPoolExecutor(1) as pool:
        stream = writer.create(Plan(game="take5", seats=FOUR, options={"deals": 1000}, seed=1)).after
        correcting = pool.submit(seconds, COMMAND, *words, db=path)
        while not correcting.done():
            started = time.perf_counter()
            stream = play_on(writer, stream, turns=stream.state.outcome.turns + 1)  # every seat's move
            longest = max(longest, time.perf_counter() - started)
            time.sleep(0.05)
    return correcting.result(), longest


def measure(path, rounds):
    commands = {"list": ("list",), "standings of the league": ("standings", LEAGUE), "stats": ("stats",)}
    times = [[seconds(COMMAND, *words, db=path) for words in commands.values()] for _ in range(rounds)]
    print(f"{events_in(path):,} events")
    for index, name in enumerate(commands):
        took, ratio = median(row[index] for row in times), median(row[index] / row[0] for row in times)
        print(f"  {name}: {took:.2f} s, {ratio:.2f} times list")
    print(f"  standings of everything: {seconds(COMMAND, 'standings', db=path):.2f} s")
    for words in (("void", "0-0", "--reason", "the first game"), ("restore", "0-0")):
        took, longest = correction_during_play(path, *words)
        print(f"  {words[0]}: {took:.2f} s; the slowest turn of four moves meanwhile: {longest:.3f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--events", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    for size in options.events:
        path = str(options.folder.absolute() / f"league-{size}.db")
        build(path, size)
        measure(path, options.rounds)


if __name__ == "__main__":
    main()
