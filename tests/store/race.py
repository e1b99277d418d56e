"""Runs commands at the same instant, a process each: `python race.py DB < COMMANDS_AS_JSON`."""

import json
import multiprocessing
import sys
import tempfile

from click.testing import CliRunner

from gamestore.cli.main import gamestore


def run(db, words):
    done = CliRunner().invoke(gamestore, ["--db", db, *words])
    crash = "" if isinstance(done.exception, SystemExit | None) else repr(done.exception)
    return {"status": done.exit_code, "error": done.stderr + crash}


def racer(start, results, place, words):
    start.wait(60)
    results.put((place, run(sys.argv[1], words)))


def main():
    commands = json.load(sys.stdin)
    with tempfile.TemporaryDirectory() as folder:
        run(f"{folder}/warm.db", ["new", "take5"])  # so that nobody is still importing when the others start
    context = multiprocessing.get_context("fork")
    start, results = context.Barrier(len(commands)), context.Queue()
    for place, words in enumerate(commands):
        context.Process(target=racer, args=(start, results, place, words), daemon=True).start()
    finished = dict(results.get(timeout=100) for _ in commands)
    print(json.dumps([finished[place] for place in range(len(commands))]))


if __name__ == "__main__":
    main()
