"""Tampering with a database, by someone who can run any SQL and recompute any hash."""

import json
import os
import shutil

import pytest

from gamestore import parallel
from gamestore.errors import GamestoreError
from gamestore.files.logs import log_bytes, read_log
from gamestore.history import auditor
from gamestore.play.creation import Plan
from gamestore.play.effects import fresh_opening
from gamestore.play.game_stream import first_addition
from gamestore.store.schema import events, games, results, summaries
from tests.evidence import FIXTURES, contents, forged, reports, run, tamper
from tests.support import NOON, play_on

pytestmark = pytest.mark.slow

WRONG_VALUES = ("'x' || char(27)", "x'ff00'", "CAST(x'ff41' AS TEXT)", "-7", "9223372036854775807")
NOT_UTF8 = b'{"secret":"\xff"}'
ROWS = {events: "game_number = 1 AND seq = 9", games: "number = 1", summaries: "game_number = 1"}
ROWS[results] = "game_number = 1 AND seat = 1"
DELETE_TAKE5 = [f"DELETE FROM {table} WHERE game_number = 2" for table in ("events", "summaries", "results")]
DELETE_TAKE5 += ["DELETE FROM games WHERE number = 2", "DELETE FROM endings WHERE game_number = 2"]
# Its entry is the journal's last, so the journal can be cut short too.
DELETE_TAKE5 += [f"DELETE FROM {table} WHERE seq = 2" for table in ("stream_events", "journal_facts")]


@pytest.fixture
def db(tmp_path):
    return shutil.copy(FIXTURES / "games.sqlite", tmp_path / "games.db")


@pytest.fixture
def receipts(db, tmp_path):
    path = tmp_path / "receipts.txt"
    path.write_text(run(db, "receipts", "match15", "take5").stdout)
    return path


@pytest.mark.parametrize("column", [column for table in ROWS for column in table.c], ids=str)
def test_any_wrong_value_in_any_field_is_caught_and_stops_no_other_game(db, column):
    run(db, "list")  # which upgrades it
    upgraded = db.read_bytes()
    for value in WRONG_VALUES[3:] if column in (games.c.number, summaries.c.game_number) else WRONG_VALUES:
        db.write_bytes(upgraded)
        tamper(db, f"UPDATE {column.table} SET {column.name} = {value} WHERE {ROWS[column.table]}")
        found = reports(db)
        assert found.pop("take5")["ok"], value
        assert not any(game["ok"] or "\x1b" in game["name"] for game in found.values()), value
        listed = run(db, "list").stdout
        assert "77eb4bfa" in listed and "\x1b" not in listed
    assert "bot:greedy wins!" in run(db, "replay", "take5").stdout


@pytest.mark.parametrize(
    ("statement", "seq"),
    [
        ("UPDATE events SET at = '2026-01-01T12:00:00.001Z' WHERE seq = 40", 40),
        ("UPDATE events SET data = data || ' ' WHERE seq = 40", 40),
        ("UPDATE events SET data = CAST(x'ff' AS TEXT) WHERE seq = 40", 40),
        ("UPDATE events SET data = CAST(data AS BLOB) WHERE seq = 40", 40),
        (f"UPDATE events SET type = 'secret_shown', data = x'{NOT_UTF8.hex()}' WHERE seq = 40", 40),
        ("UPDATE events SET hash = zeroblob(32) WHERE seq = 40", 40),
        ("DELETE FROM events WHERE seq = 40", 40),
        ("DELETE FROM events WHERE seq > 10", 11),
        ("INSERT INTO events SELECT 2, 182, at, type, data, hash FROM events WHERE seq = 181", 182),
    ],
)
def test_a_damaged_game_shows_its_valid_prefix_and_takes_no_more(db, statement, seq):
    tamper(db, statement)
    found = reports(db, "take5")["take5"]
    assert (found["faults"][0]["seq"], found["valid_events"]) == (seq, seq - 1)
    shown = run(db, "log", "take5", "--json", status=1)
    assert len(shown.stdout.splitlines()) == seq - 1
    assert f"damaged at event {seq}" in shown.stderr
    for words in (("replay",), ("show",), ("export",), ("abandon",), ("resume",)):
        assert f"damaged at event {seq}" in run(db, *words, "take5", status=1).stderr
    assert "gets no receipt" in run(db, "receipts", status=1).stderr
    assert run(db, "reindex").stdout == "Reindexed 2 games.\n"


def test_a_game_without_its_opening_or_its_entry_is_reported(db):
    tamper(db, "DELETE FROM events WHERE game_number = 1", "DELETE FROM games WHERE number = 2")
    found = reports(db)
    assert found["match15"]["faults"] == [{"seq": 1, "expected": "game_created", "found": "the end of the log"}]
    assert not found["game number 2"]["ok"]


def test_tampering_is_caught_on_either_database(any_writer, any_database):
    for game in ("match15", "take5"):
        run(any_database, "import", FIXTURES / f"{game}.jsonl")
    unprotect = (
        "DROP TRIGGER events_no_update" if any_writer.database.is_sqlite else "DROP FUNCTION refuse_change CASCADE"
    )
    with any_writer.database.writing() as connection:
        connection.exec_driver_sql(unprotect)
        connection.exec_driver_sql("UPDATE events SET data = replace(data, '66', '55') WHERE type = 'card_chosen'")
    found = reports(any_database)
    assert (found["match15"]["ok"], found["take5"]["faults"][0]["seq"]) == (True, 8)


@pytest.mark.parametrize("change", ["game = x'00'", "variant = x'00'"])
def test_a_damaged_result_crashes_nothing_that_builds_on_it(writer, change):
    db = writer.database.location
    for name in ("first", "second"):
        play_on(writer, writer.create(Plan(game="take5", name=name, seats=("ann", "bo"))).after)
    tamper(db, f"UPDATE results SET {change} WHERE game_number = 1 AND seat = 1")
    assert "gamestore reindex" in reports(db)["first"]["faults"][0]["found"]
    assert "gamestore reindex" in run(db, "stats", "--json", status=1).stderr
    run(db, "reindex")
    assert len(reports(db, status=0)) == 2


def cut_tail(records):
    return records[:9]


def legal_rewrite(records):
    """Two seats' secret choices change places."""
    told = contents(records)
    told[8], told[9] = told[9], told[8]
    return forged(told)


@pytest.mark.parametrize(
    ("rewrite", "seq", "expected"),
    [(cut_tail, 10, "181 events, as on the receipt"), (legal_rewrite, 181, "the receipt's hash 0b137554")],
)
def test_only_a_receipt_sees_a_cut_tail_or_a_legal_rewrite(db, receipts, tmp_path, rewrite, seq, expected):
    log = tmp_path / "rewritten.jsonl"
    log.write_bytes(log_bytes(rewrite(read_log(FIXTURES / "take5.jsonl"))))
    tamper(db, *DELETE_TAKE5)
    run(db, "import", log)
    for source in ((), ("take5",), ("--log", log)):
        assert reports(db, *source, status=0)["take5"]["ok"]
        (fault,) = reports(db, *source, "--receipts", receipts)["take5"]["faults"]
        assert fault["seq"] == seq and fault["expected"].startswith(expected)


@pytest.mark.parametrize("named", [(), ("match15",)])
def test_only_a_receipt_sees_a_deleted_game(db, receipts, named):
    tamper(db, *DELETE_TAKE5)
    assert list(reports(db, *named, status=0)) == ["match15"]
    run(db, "new", "take5", "--name", "77eb4bfa81636138")  # an impostor, named after the id
    report = run(db, "audit", *named, "--receipts", receipts, status=1).stdout
    assert "FAULT 77eb4bfa81636138: expected the game on the receipt, found that it is missing" in report


def test_a_log_needs_no_database_and_must_be_on_the_receipts(tmp_path, receipts):
    unused = tmp_path / "unused.db"
    words = ("--log", FIXTURES / "take5.jsonl", "--receipts", receipts)
    assert reports(unused, *words, status=0)["take5"]["receipts_checked"] == 1
    receipts.write_text(receipts.read_text().splitlines()[0])
    assert reports(unused, *words)["take5"]["faults"][0]["found"] == "only receipts for other games"
    assert not unused.exists()


def test_an_early_receipt_and_the_one_that_play_prints_both_hold(db, tmp_path):
    run(db, "new", "match15", "--name", "friday", "--seed", 1)
    early = run(db, "receipts", "friday").stdout
    printed = run(db, "resume", "friday", "--scores", tmp_path / "scores.txt", answers="d\n" * 20).stdout
    (tmp_path / "kept.txt").write_text(early + printed[printed.index("Receipt:") :].partition("\nThe scores")[0])
    assert reports(db, "friday", "--receipts", tmp_path / "kept.txt", status=0)["friday"]["receipts_checked"] == 2


def test_the_ledger_traces_every_point(db):
    for name in ("match15", "take5"):
        game = reports(db, name, status=0)[name]
        seats = range(1, len(game["scores"]) + 1)
        assert [sum(line["points"] for line in game["ledger"] if line["seat"] == seat) for seat in seats] == game[
            "scores"
        ]
        assert all(line["cards"] and line["turn"] for line in game["ledger"])


def test_workers_audit_many_games_in_order_with_their_receipts(any_writer, any_database, tmp_path, monkeypatch):
    names = [f"game{number}" for number in range(25)]
    any_writer.append([first_addition(fresh_opening(Plan(game="take5", name=name)), (), NOON) for name in names])
    lines = run(any_database, "receipts").stdout.splitlines()
    lines[17] = lines[17][:-64] + "0" * 64
    (tmp_path / "receipts.txt").write_text("\n".join(lines))
    monkeypatch.setattr(auditor, "GAMES_A_JOB", 4)
    monkeypatch.setattr(parallel, "cores", lambda: 2)

    report = json.loads(run(any_database, "audit", "--receipts", tmp_path / "receipts.txt", "--json", status=1).stdout)

    assert [game["name"] for game in report["games"]] == names
    assert [game["name"] for game in report["games"] if not game["ok"]] == ["game17"]
    assert {game["receipts_checked"] for game in report["games"]} == {1}


def test_a_worker_that_dies_is_a_refusal():
    with pytest.raises(GamestoreError, match="worker process was killed"):
        list(parallel.in_parallel(os._exit, (1, 1), workers=2))
