"""Our server beside npm's boardgame.io, on loopback. Needs Node.js, and Linux for the memory figure.

npm install --no-package-lock --prefix tests/benchmarks/load
python -m tests.benchmarks.server
"""

import argparse
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from tests.support import Cli
from tests.web.server.serving import Served

LOAD = Path(__file__).with_name("load")


def drive(kind, port, tables, moves, at_once):
    words = ["node", LOAD / "drive.cjs", kind, *map(str, (port, tables, moves, at_once))]
    return json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE, timeout=320).stdout)


def gamestore(kind, tables, moves, at_once):
    """Whole games of Take5. Afterwards every move must be in the log, and every game must pass the audit."""
    with tempfile.TemporaryDirectory() as folder:
        cli = Cli(Path(folder))
        with Served(cli.db, "--rate", 100_000) as served:
            result = drive(kind, served.port, tables, moves, at_once)
            status = Path(f"/proc/{served.process.pid}/status").read_text()
            served.kill()
        with closing(sqlite3.connect(cli.db)) as db:
            [[stored]] = db.execute("SELECT count(*) FROM events WHERE type = 'card_chosen'")
        audited = cli.json("audit")["games"]
    assert stored == result["sent"]
    assert [(game["ok"], game["status"]) for game in audited] == [(True, "finished")] * tables
    return {**result, "megabytes": int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1024}


def other_server(command, kind, tables, moves, at_once):
    env = {**os.environ, "NODE_ENV": "production"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as peer:
        try:
            port = next(line.split()[1] for line in peer.stdout if line.startswith("port"))
            return drive(kind, port, tables, moves, at_once)
        finally:
            peer.kill()


def compare(rounds, at_once):
    sides = {
        "boardgame.io": partial(other_server, ["node", LOAD / "peer.cjs"]),
        "gamestore": gamestore,
        "gamestore-page": gamestore,
        "floor": partial(other_server, [sys.executable, "-m", "tests.benchmarks.floor"]),
    }
    results = defaultdict(list)
    for number in range(rounds):
        for kind in list(sides)[:: 1 if number % 2 else -1]:
            results[kind].append(sides[kind](kind, tables=50, moves=180, at_once=at_once))
    print(f"50 tables, {at_once} of four seats moving at once; medians of {rounds} rounds")
    for kind in sides:
        rate, p50, p99 = (median(result[name] for result in results[kind]) for name in ("rate", "p50", "p99"))
        ratio = median(a["rate"] / b["rate"] for a, b in zip(results[kind], results["boardgame.io"], strict=True))
        print(f"  {kind:<15}{rate:>6,.0f} moves/s ({ratio:.2f}), median {p50:.0f} ms, p99 {p99:.0f} ms", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--many-tables", type=int, default=500)
    options = parser.parse_args()
    compare(options.rounds, at_once=1)
    compare(options.rounds, at_once=4)
    if options.many_tables:
        many = gamestore("gamestore-page", options.many_tables, moves=60, at_once=4)
        print(
            f"{options.many_tables} tables: {many['rate']:,.0f} moves/s, p99 {many['p99']:.0f} ms, "
            f"{many['megabytes']:.0f} MB at the peak; all {many['sent']:,} moves stored, and every game audited"
        )


if __name__ == "__main__":
    main()
