"""Standings and corrections in a large store, and the audit of a season.

python -m tests.benchmarks.leagues FOLDER

A league of 500 games is played through the real rules. The store is then filled with copies of those games outside the
league, which takes a minute or so and 1.5 GB. The copies would fail an audit, but no command here opens their logs.
The audit needs a whole journal, so for it other leagues' games are really played.
"""

import argparse
import os
import sqlite3
import subprocess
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


def cost(path, *words):
    """The command's processor time, and its peak memory in MB as Linux counts it."""
    process = subprocess.Popen([COMMAND, "--db", path, *words], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def measure_audit(folder, others, rounds):
    path, played = folder / "season.db", 0
    path.unlink(missing_ok=True)
    names = [f"{seed}-{number}" for seed in range(GAMES // 100) for number in range(100)]
    for total in (GAMES, GAMES + others):
        for seed in range(played // 100, total // 100):
            add_games((str(path), seed), league=LEAGUE if seed < GAMES // 100 else "other")
        played = total
        runs = [(cost(path, "audit", "--league", LEAGUE), cost(path, "audit", *names)) for _ in range(rounds)]
        took, memory = map(median, zip(*(season for season, _ in runs), strict=True))
        ratio = median(season[0] / games[0] for season, games in runs)
        print(f"{total - GAMES:,} other games, {events_in(str(path)):,} events in all")
        print(f"  audit --league: {took:.2f} s, {ratio:.2f} times the audit of its games, {memory:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--events", type=int, nargs="*", default=[1_000_000, 10_000_000])
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--other-games", type=int, default=2_000)
    options = parser.parse_args()
    measure_audit(options.folder.absolute(), options.other_games, options.rounds)
    for size in options.events:
        path = str(options.folder.absolute() / f"league-{size}.db")
        build(path, size)
        measure(path, options.rounds)


if __name__ == "__main__":
    main()
