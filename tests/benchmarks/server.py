"""Our server beside npm's boardgame.io, both playing Take5 on loopback. Needs Node.js and Linux.

npm install --no-package-lock --prefix tests/benchmarks/load
python -m tests.benchmarks.server
"""

import argparse
import json
import os
import re
import sqlite3
import subprocess
import tempfile
from collections import defaultdict
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from tests.support import COMMAND, Cli
from tests.web.server.serving import Served

LOAD = Path(__file__).with_name("load")
WARM_UP = 20  # moves at each table, as in drive.cjs
MOVES_A_DEAL = 40
IN_MEMORY = "boardgame.io, in memory"


def drive(kind, process, port, tables, moves, at_once):
    words = ["node", LOAD / "drive.cjs", kind, *map(str, (process.pid, port, tables, moves, at_once))]
    return json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE, timeout=320).stdout)


def gamestore(kind, tables, moves, at_once, command=COMMAND):
    """Whole games of Take5. Afterwards every move must be in the log, and every game must pass the audit."""
    with tempfile.TemporaryDirectory() as folder:
        cli = Cli(Path(folder))
        with Served(cli.db, "--rate", 100_000, command=(command,)) as served:
            result = drive(kind, served.process, served.port, tables, moves, at_once)
            status = Path(f"/proc/{served.process.pid}/status").read_text()
            served.kill()
        with closing(sqlite3.connect(cli.db)) as db:
            [[stored]] = db.execute("SELECT count(*) FROM events WHERE type = 'card_chosen'")
        audited = cli.json("audit")["games"]
    assert stored == result["sent"]
    assert [(game["ok"], game["status"]) for game in audited] == [(True, "finished")] * tables
    return {**result, "megabytes": int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1024}


def peer(tables, moves, at_once, on_files=False):
    env, deals = {**os.environ, "NODE_ENV": "production"}, (WARM_UP + moves) // MOVES_A_DEAL
    with tempfile.TemporaryDirectory() as folder:
        words = ["node", LOAD / "peer.cjs", str(deals), *([folder] if on_files else [])]
        with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, env=env) as process:
            try:
                port = next(line.split()[1] for line in process.stdout if line.startswith("port"))
                return drive("boardgame.io", process, port, tables, moves, at_once)
            finally:
                process.kill()


def servers(options):
    sides = {IN_MEMORY: peer, "gamestore, as the page": partial(gamestore, "gamestore-page")}
    if options.other:
        sides["the other, as the page"] = partial(gamestore, "gamestore-page", command=options.other)
    if not options.short:
        sides["gamestore, as join"] = partial(gamestore, "gamestore")
        sides["boardgame.io, on files"] = partial(peer, on_files=True)
    return sides


def compare(sides, rounds, moves, at_once):
    results = defaultdict(list)
    for number in range(rounds):
        for name in list(sides)[:: 1 if number % 2 else -1]:
            results[name].append(sides[name](tables=50, moves=moves, at_once=at_once))
    print(f"50 tables, {at_once} of four seats moving at once; medians of {rounds} rounds")
    for name in sides:
        rate, cost, p50, p99 = (median(one[key] for one in results[name]) for key in ("rate", "cost", "p50", "p99"))
        ratio = median(a["rate"] / b["rate"] for a, b in zip(results[name], results[IN_MEMORY], strict=True))
        print(f"  {name:<25}{rate:>6,.0f} moves/s ({ratio:.2f}), median {p50:.0f} ms, p99 {p99:.0f} ms", end=", ")
        print(f"{cost:,.0f} µs of processor time a move", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--deals", type=int, default=5, help="at each table")
    parser.add_argument("--other", metavar="COMMAND", help="another gamestore to measure too, such as a release")
    parser.add_argument("--short", action="store_true", help="leave out the peer's file store, and join")
    parser.add_argument("--many-tables", type=int, default=500)
    options = parser.parse_args()
    for at_once in (1, 4):
        compare(servers(options), options.rounds, options.deals * MOVES_A_DEAL - WARM_UP, at_once)
    if options.many_tables:
        many = gamestore("gamestore-page", options.many_tables, moves=60, at_once=4)
        print(
            f"{options.many_tables} tables: {many['rate']:,.0f} moves/s, p99 {many['p99']:.0f} ms, "
            f"{many['megabytes']:.0f} MB at the peak; all {many['sent']:,} moves stored, and every game audited"
        )


if __name__ == "__main__":
    main()
