"""kill -9 at random moments of play, import, migration and a busy server, then check what is left.

    python -m tests.benchmarks.kills --kills 1000

Each victim is forked from this process, which has run every command once, so no kill lands in Python's imports.
"""

import argparse
import os
import random
import shutil
import signal
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import chdir, closing, nullcontext
from pathlib import Path

from click.testing import CliRunner

from gamestore.cli.main import gamestore
from gamestore.features import open_writer
from tests.benchmarks.served_kills import Server
from tests.evidence import FIXTURES

ANSWERS = "s\n" * 20
GAMES = {
    "match15": ("match15", "--seats", "ann,bo,bot:random,bot:greedy"),
    "take5": ("take5", "--seats", "bot:random,bot:greedy,bot:random", "--rules", "official", "--deals", "2"),
}
WAL_WRITE_LOCK = 120  # the byte of the -shm file that SQLite's one writer holds


def run(*words, db="games.db"):
    done = CliRunner().invoke(gamestore, ["--db", db, *words], input=ANSWERS, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def events(db):
    """Those after the opening, without their times, which is what a seed repeats."""
    with closing(open_writer(db)) as writer:
        return [(record.type, record.data) for record in writer.load(writer.find("victim")).records[2:]]


def is_stored():
    return '"victim"' in run("list", "--json")


class Play:
    share = 0.2  # of all the kills

    def __init__(self, game, from_first_line):
        self.name = f"play {game}, from {'its first line' if from_first_line else 'the start'}"
        self.from_first_line = from_first_line
        self.words = ("play", *GAMES[game], "--name", "victim", "--seed", "7")
        run(*self.words, db=f"{self.name}.db")
        self.undisturbed = events(f"{self.name}.db")

    def check(self, shown):
        if not is_stored():
            assert not shown, "a game was shown but not stored"
            return "no game yet"
        told = shown.partition("Receipt:")[0]
        assert run("replay", "victim").startswith(told), "a move was shown but not stored"
        if events("games.db") == self.undisturbed:
            return "finished"
        run("resume", "victim")
        assert events("games.db") == self.undisturbed, "the resumed game went another way"
        return "resumed to the same end"


class Import:
    name = "import"
    share = 0.15
    from_first_line = False

    def __init__(self, log):
        self.log = log
        self.words = ("import", str(log))
        run("new", *GAMES["take5"][:-1], "20", "--name", "victim", "--seed", "7", db="source.db")
        run("export", "victim", "--format", "log", "-o", str(log), db="source.db")

    def check(self, shown):
        stored = is_stored()
        assert stored or not shown, "an import was reported but not stored"
        if not stored:
            run(*self.words)
        assert run("export", "victim", "--format", "log") == self.log.read_text(), "an import was half stored"
        return "whole" if stored else "nothing stored"


class Migration:
    name = "first migration"
    share = 0.05
    database = None
    words = ("list",)
    from_first_line = False

    def check(self, _shown):
        with closing(sqlite3.connect("games.db")) as connection:
            left = schema(connection)
        run("new", "take5")
        with closing(sqlite3.connect("games.db")) as connection:
            assert left in ([], schema(connection)), "a schema was half made"
        return "whole schema" if left else "no schema"


class Upgrade:
    name = "upgrade from 1.0.0"
    share = 0.1
    words = ("list",)
    from_first_line = False
    database = next((FIXTURES / "1.0.0").glob("*.sqlite"))

    def __init__(self):
        shutil.copy(self.database, "released.db")
        self.before = contents("released.db")
        run("list", db="released.db")
        self.after = contents("released.db")

    def check(self, _shown):
        left = contents("games.db")
        assert left in (self.before, self.after), "an upgrade was half made"
        return "upgraded" if left == self.after else "as it was"


def contents(db):
    with closing(sqlite3.connect(db)) as connection:
        return schema(connection), connection.execute("SELECT * FROM events").fetchall()


def prepare(scenario):
    database = getattr(scenario, "database", scenario.empty)
    if database:
        shutil.copy(database, "games.db")


def schema(connection):
    return connection.execute("SELECT name, sql FROM sqlite_master ORDER BY name").fetchall()


def start(scenario):
    Path("answers").write_text(ANSWERS)
    Path("shown").touch()
    sys.stdout.flush()
    pid = os.fork()
    if pid:
        deadline = time.monotonic() + 60
        while scenario.from_first_line and not Path("shown").stat().st_size:
            assert time.monotonic() < deadline, "the command printed nothing"
            time.sleep(0.0005)
        return pid
    try:
        with Path("answers").open() as sys.stdin, Path("shown").open("w") as sys.stdout:
            gamestore.main(["--db", "games.db", *scenario.words], standalone_mode=False)
        os._exit(0)
    finally:
        os._exit(1)


def is_writing():
    try:
        with Path("games.db-shm").open("rb+") as shared:
            shared.seek(WAL_WRITE_LOCK)
            os.lockf(shared.fileno(), os.F_TEST, 1)
    except FileNotFoundError:
        return False
    except OSError:
        return True
    return False


def kill_after(pid, seconds):
    """Whether it died inside a write transaction, or None if it had already ended."""
    time.sleep(seconds)
    os.kill(pid, signal.SIGSTOP)  # holds it still, to look at its lock
    status = os.waitpid(pid, os.WUNTRACED)[1]
    if not os.WIFSTOPPED(status):
        assert status == 0, "the command failed by itself"
        return None
    writing = is_writing()
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    return writing


def trial(scenario, seconds):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        prepare(scenario)
        pid = start(scenario)
        with getattr(scenario, "meanwhile", nullcontext)():
            writing = kill_after(pid, seconds)
        if writing is None:
            return None
        outcome = scenario.check(Path("shown").read_text())
        run("audit")
        with closing(sqlite3.connect("games.db")) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return writing, outcome


def duration(scenario):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        run(*scenario.words, db="warm.db")
        prepare(scenario)
        pid = start(scenario)
        began = time.monotonic()
        assert os.waitpid(pid, 0)[1] == 0
        return time.monotonic() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        plays = (Play("match15", False), Play("match15", True), Play("take5", True))
        scenarios = (*plays, Import(Path(folder) / "victim.jsonl"), Migration(), Upgrade(), Server())
        run("list", db="empty.db")
        for scenario in scenarios:
            scenario.empty, fixed_span = Path(folder) / "empty.db", getattr(scenario, "seconds", None)
            span, outcomes, in_transaction = fixed_span or duration(scenario), Counter(), 0
            while outcomes.total() < round(arguments.kills * scenario.share):
                landed = trial(scenario, rng.uniform(0, fixed_span or span))
                # The span follows the machine's load, so that about one run in ten outlives its kill.
                span *= 1.01 if landed else 0.91
                if landed:
                    in_transaction += landed[0]
                    outcomes[landed[1]] += 1
            kills = f"{outcomes.total()} kills, {in_transaction} inside a write transaction"
            print(f"{scenario.name}: {kills}, no faults; {dict(outcomes)}", flush=True)


if __name__ == "__main__":
    main()
