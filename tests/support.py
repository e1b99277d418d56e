"""What many tests share: the installed command, and games played in memory or in a store."""

import json
import os
import random
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from gamestore.core.cycle import decide
from gamestore.play.audit import audit
from gamestore.play.creation import opening
from gamestore.play.decisions import Answer
from gamestore.play.game_stream import first_addition
from gamestore.play.referee import moves, waiting_for

ROOT = Path(__file__).parent.parent
COMMAND = str(Path(sys.executable).with_name("gamestore"))
EVERY_CARD = [*range(1, 105)] * 20  # as answers, these play a deal of Take5: whatever is not allowed is asked again
NOON = "2026-01-01T12:00:00.000Z"


class Cli:
    """The real command in a scratch folder, with a database of its own."""

    def __init__(self, folder, db=None):
        self.folder = folder
        self.db = str(db or folder / "games.db")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("GAMESTORE", "NO_COLOR"))}
        self.env["GAMESTORE_DB"] = self.db

    def words(self, *words):
        return [COMMAND, *map(str, words)]

    def run(self, *words, answers=(), status=0):
        typed = "".join(f"{answer}\n" for answer in answers)
        done = subprocess.run(
            self.words(*words),
            input=typed,
            capture_output=True,
            encoding="utf-8",
            cwd=self.folder,
            env=self.env,
            timeout=120,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert status is None or done.returncode == status, done.stderr
        return done

    def json(self, *words):
        return json.loads(self.run(*words, "--json").stdout)


@contextmanager
def time_zone(name):
    try:
        with patch.dict(os.environ, TZ=name):
            time.tzset()
            yield
    finally:
        time.tzset()


def random_move(position, rng):
    return rng.choice(moves(position, rng.choice(waiting_for(position))))


def addition(stream, events, at=NOON):
    return decide(stream, lambda _state: events, at)


def played(plan, seed=0, turns=None):
    """The audited log of a game of random moves, in memory: to its end, or until `turns` have ended."""
    rng = random.Random(seed)
    step = first_addition(opening(plan, f"{rng.getrandbits(64):016x}", f"{rng.getrandbits(256):064x}"), (), NOON)
    records = list(step.records)
    while not (stream := step.change.after).state.ended and stream.state.outcome.turns != turns:
        step = addition(stream, (random_move(stream.state, rng),), NOON)
        records += step.records
    return audit(tuple(records)).or_raise("The test's game")


def play_on(writer, stream, seed=0, turns=None):
    """Random moves through the writer: to the end, or until `turns` have ended."""
    rng = random.Random(seed)
    while not stream.state.ended and stream.state.outcome.turns != turns:
        move = random_move(stream.state, rng)
        stream = writer.execute(stream, Answer(move.seat, move.answer)).after
    return stream
