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
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import median

from tests.server.serving import Served
from tests.support import Cli

LOAD = Path(__file__).with_name("load")


def drive(kind, port, tables, moves):
    words = ["node", LOAD / "drive.cjs", kind, *map(str, (port, tables, moves))]
    return json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE, timeout=320).stdout)


def gamestore(tables, moves):
    """Whole games of Take5. Afterwards every move must be in the log, and every game must pass the audit."""
    with tempfile.TemporaryDirectory() as folder:
        cli = Cli(Path(folder))
        with Served(cli.db, "--rate", 100_000) as served:
            result = drive("gamestore", served.port, tables, moves)
            status = Path(f"/proc/{served.process.pid}/status").read_text()
            served.kill()
        with closing(sqlite3.connect(cli.db)) as db:
            [[stored]] = db.execute("SELECT count(*) FROM events WHERE type = 'card_chosen'")
        audited = cli.json("audit")["games"]
    assert stored == result["sent"]
    assert [(game["ok"], game["status"]) for game in audited] == [(True, "finished")] * tables
    return {**result, "megabytes": int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1024}


def boardgame_io(tables, moves):
    env = {**os.environ, "NODE_ENV": "production"}
    with subprocess.Popen(["node", LOAD / "peer.cjs"], stdout=subprocess.PIPE, text=True, env=env) as peer:
        try:
            port = next(line.split()[1] for line in peer.stdout if line.startswith("port"))
            return drive("boardgame.io", port, tables, moves)
        finally:
            peer.kill()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--many-tables", type=int, default=500)
    options = parser.parse_args()
    results = defaultdict(list)
    for number in range(options.rounds):
        for side in (gamestore, boardgame_io)[:: 1 if number % 2 else -1]:
            results[side].append(side(tables=50, moves=180))
    for side, rounds in results.items():
        rate, p50, p99 = (median(result[name] for result in rounds) for name in ("rate", "p50", "p99"))
        print(f"{side.__name__:<13} 50 tables: {rate:,.0f} moves/s, median {p50:.0f} ms, p99 {p99:.0f} ms")
    pairs = zip(results[gamestore], results[boardgame_io], strict=True)
    print(f"ratio {median(ours['rate'] / theirs['rate'] for ours, theirs in pairs):.2f}")
    if options.many_tables:
        many = gamestore(options.many_tables, moves=60)
        print(
            f"{options.many_tables} tables: {many['rate']:,.0f} moves/s, p99 {many['p99']:.0f} ms, "
            f"{many['megabytes']:.0f} MB at the peak; all {many['sent']:,} moves stored, and every game audited"
        )


if __name__ == "__main__":
    main()
