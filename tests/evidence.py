"""What the tests of evidence share: the command in this process, and a forger's tools."""

import json
import sqlite3
from contextlib import closing

from click.testing import CliRunner

from gamestore.cli.main import gamestore
from gamestore.core.records import ORIGIN, Record, canonical, link
from tests.support import ROOT

FIXTURES = ROOT / "tests" / "fixtures"


def run(db, *words, answers="", status=0):
    """Any exception that would have been a traceback fails the test."""
    done = CliRunner().invoke(gamestore, ["--db", str(db), *map(str, words)], input=answers, catch_exceptions=False)
    assert status is None or done.exit_code == status, done.output
    return done


def reports(db, *words, status=1):
    return {
        game["name"]: game for game in json.loads(run(db, "audit", *words, "--json", status=status).stdout)["games"]
    }


def tamper(db, *statements):
    """As the owner of a SQLite database could: drop the triggers, then change anything."""
    with closing(sqlite3.connect(db, isolation_level=None)) as connection:
        connection.execute("PRAGMA synchronous=OFF")
        for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
            connection.execute(f"DROP TRIGGER {name}")
        for statement in statements:
            connection.execute(statement)


def contents(records):
    return [(record.at, record.type, json.loads(record.data)) for record in records]


def forged(events):
    """A perfect chain around any (time, type, data)."""
    records = [ORIGIN]
    for seq, (at, kind, data) in enumerate(events, 1):
        text = data if isinstance(data, str) else canonical(data)
        records.append(Record(seq, at, kind, text, link(records[-1].hash, seq, at, kind, text)))
    return tuple(records[1:])
