"""Our store beside PyPI's `eventsourcing`, with raw sqlite3 as the floor.

python -m tests.benchmarks.store
"""

import argparse
import sqlite3
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from more_itertools import sliced
from msgspec.structs import replace

from gamestore.core.cycle import fold
from gamestore.core.records import ORIGIN, chained
from gamestore.core.stream import Addition, Change
from gamestore.features import open_writer
from gamestore.play.creation import Plan
from gamestore.play.effects import now
from gamestore.play.position import initial
from tests.benchmarks.peer import Peer, calls
from tests.support import played

WHOLE = 10**6
TASKS = ("audit", "rebuild", "append 5", "append game")


class Ours:
    """Folds, encodes, hashes and commits through the one writer, caches and ratings included."""

    def __init__(self, path):
        self.writer = open_writer(str(path))

    def append(self, game, size):
        log, events = game
        opening = chained(ORIGIN, (log.opening.created, log.opening.kept), now())
        stream = replace(log.stream, state=initial(log.opening), created_at=opening[0].at, last=opening[-1])
        start = self._addition(stream, events[: size - 2])
        [created] = self.writer.append([replace(start, records=opening + start.records)])
        stream = created.after
        for batch in sliced(events[size - 2 :], size):
            ready = self._addition(stream, batch)
            self.writer.append([ready])
            stream = ready.change.after
        return created.before

    def rebuild(self, opened):
        return self.writer.catch_up(opened).after.state.outcome.scores

    def audit(self, opened):
        return self.writer.load(opened.ref).stream.state.outcome.scores

    def close(self):
        self.writer.close()

    def _addition(self, stream, events):
        records = chained(stream.last, events, now())
        after = replace(stream, state=fold(stream, events), last=records[-1])
        return Addition(Change(stream, events, after), records)


class Floor:
    """Rows that are encoded and hashed already, and never decoded."""

    def __init__(self, path):
        self.db = sqlite3.connect(path, isolation_level=None)
        self.db.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
            "CREATE TABLE events (game, seq, at, type, data, hash, PRIMARY KEY (game, seq)) WITHOUT ROWID"
        )

    def append(self, rows, size):
        for batch in sliced(rows, size):
            self.db.execute("BEGIN IMMEDIATE")
            self.db.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", batch)
            self.db.execute("COMMIT")
        return rows[0][0]

    def rebuild(self, game):
        return self.db.execute("SELECT type, data FROM events WHERE game = ? ORDER BY seq", (game,)).fetchall()

    def close(self):
        self.db.close()


def timed(work, items, *arguments):
    started = time.perf_counter()
    results = [work(item, *arguments) for item in items]
    return results, time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--games", type=int, default=100)
    options = parser.parse_args()
    plan = Plan(game="take5", seats=("ann", "bo", "cy", "di"), options={"rules": "official", "deals": 5})
    logs = [played(plan, seed) for seed in range(options.games)]
    few = max(1, options.games // 10)
    events = {count: sum(len(log.records) for log in logs[:count]) for count in (few, len(logs))}
    sides = {
        "gamestore": (Ours, [(log, log.events) for log in logs]),
        "eventsourcing": (Peer, [calls(log) for log in logs]),
        "sqlite3": (Floor, [[(n, r.seq, r.at, r.type, r.data, r.hash) for r in g.records] for n, g in enumerate(logs)]),
    }
    scores = [log.position.outcome.scores for log in logs]
    figures = defaultdict(list)
    for number in range(options.rounds):
        for name in list(sides)[:: 1 if number % 2 else -1]:
            kind, games = sides[name]
            with tempfile.TemporaryDirectory() as folder:
                side = kind(Path(folder, "small.db"))
                figures[name, "append 5"].append(events[few] / timed(side.append, games[:few], 5)[1])
                side.close()
                side = kind(path := Path(folder, "whole.db"))
                keys, seconds = timed(side.append, games, WHOLE)
                figures[name, "append game"].append(events[len(logs)] / seconds)
                for task, read in (("rebuild", side.rebuild), ("audit", getattr(side, "audit", side.rebuild))):
                    results, seconds = timed(read, keys)
                    assert kind is Floor or results == scores
                    figures[name, task].append(events[len(logs)] / seconds)
                side.close()
                figures[name, "bytes"].append(path.stat().st_size / events[len(logs)])

    print(f"{len(logs)} games of {events[len(logs)] / len(logs):.0f} events; medians of {options.rounds} rounds")
    print(f"{'events/s':<12}" + "".join(f"{name:>15}" for name in (*sides, "ratio")))
    for task in TASKS:
        ratio = median(a / b for a, b in zip(figures["gamestore", task], figures["eventsourcing", task], strict=True))
        print(f"{task:<12}" + "".join(f"{median(figures[n, task]):>15,.0f}" for n in sides) + f"{ratio:>15.1f}")
    print(f"{'bytes':<12}" + "".join(f"{median(figures[name, 'bytes']):>15.0f}" for name in sides))


if __name__ == "__main__":
    main()
