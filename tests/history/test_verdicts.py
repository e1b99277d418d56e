"""What an audit says must be plain to an organiser: what is wrong, in which game, and what to do."""

import shutil
from contextlib import closing

import pytest

from gamestore.errors import NotFoundError
from gamestore.features import open_writer
from gamestore.web.client.rest import Client
from tests.evidence import run, tamper
from tests.league.season import reported
from tests.store.test_journal import deletion
from tests.web.server.tables import InThread

CUT = "DELETE FROM stream_events WHERE stream = 'journal-journal' AND seq > 2"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("verdicts") / "games.db"
    for name in ("one", "two", "three"):
        with closing(open_writer(str(path))) as writer:
            reported(writer, {"Ann": 1, "Bo": 2}, name=name)
        if name == "one":
            run(path, "void", "one", "--reason", "slip")
    return path


@pytest.fixture
def db(original, tmp_path):
    return shutil.copy(original, tmp_path / "games.db")


@pytest.mark.parametrize(
    ("statements", "words"),
    [
        (["DELETE FROM voids"], ("the game one (", "to be void for 'slip', found it counted", "reindex")),
        (["UPDATE endings SET day = '2020-01-01' WHERE position = 3"], ("the game two (", "entry 3, dated 2020-01-01")),
        (["UPDATE journal_facts SET facts = replace(facts, 'Bo', 'Cy')"], ("seats Ann, Cy, as in", "found Ann, Bo")),
        (["DELETE FROM stream_events WHERE stream = 'club-corrections'"], ("void", "deleted; restore a backup")),
        (deletion("two"), ("missing (Ann, Bo, on ", "import its log from a backup")),
        (["INSERT INTO wakeups VALUES (2, 5)"], ("FAULT two", "its bots and timer")),
    ],
)
def test_a_fault_names_what_is_wrong(db, statements, words):
    tamper(db, *statements)
    said = run(db, "audit", status=1).stdout
    assert all(word in said for word in words) and "valid prefix" not in said, said


@pytest.mark.parametrize("statements", [[CUT], [CUT, "DELETE FROM journal_facts WHERE seq > 2"]])
def test_a_cut_journal_is_not_left_to_reindex(db, statements):
    before = run(db, "standings").stdout
    tamper(db, *statements)
    said = run(db, "audit", status=1).stdout
    assert said.count("cut short; restore a backup") == 1 and "gamestore reindex" not in said
    assert "restore a backup" in run(db, "reindex", status=1).stderr
    assert run(db, "standings").stdout == before


@pytest.mark.parametrize("name", ["journal", "corrections"])
def test_the_journal_and_the_corrections_can_be_named(db, tmp_path, name):
    kept = tmp_path / "kept.txt"
    kept.write_text(run(db, "receipts", name).stdout)
    (line,) = run(db, "audit", name, "--receipts", kept).stdout.splitlines()
    assert line.startswith("OK") and name in line and "matches its receipt" in line


def test_a_servers_audit_says_void_and_answers_a_receipt_last(db, tmp_path):
    kept = tmp_path / "kept.txt"
    kept.write_text(run(db, "receipts", "two").stdout)
    with InThread(db) as server:
        void = run(db, "--server", server.url, "audit", "one").stdout
        answer = run(db, "--server", server.url, "audit", "--receipts", kept).stdout
    assert ", void" in void and void.endswith("counts in no standings or ratings: slip\n")
    before, last = answer.split("Audited 3 games")
    assert ", void" in before and "OK    two" in last and "matches its receipt" in last


def test_a_fault_outside_the_games_is_not_counted_against_them(db, tmp_path):
    kept = tmp_path / "kept.txt"
    kept.write_text(run(db, "receipts", "two").stdout)
    stranger = run(tmp_path / "other.db", "receipts", "--signer").stdout.strip()
    found = run(db, "audit", "--receipts", kept, "--signer", stranger, status=1).stdout
    assert "faults in 1 of the receipts and other logs." in found


def test_a_server_with_no_journal_is_called_older(db, monkeypatch):
    def no_such_route(*_):
        raise NotFoundError("Not found.")

    monkeypatch.setattr(Client, "get", no_such_route)
    assert "older release" in run(db, "--server", "http://127.0.0.1:1", "journal", status=None).stderr
    assert "older release" in run(db, "--server", "http://127.0.0.1:1", "audit", "journal").stderr
