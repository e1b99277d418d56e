"""What users stored with release 1.0.0 opens whole."""

from hashlib import sha256
from pathlib import Path

import pytest
from alembic.config import Config
from alembic.script import ScriptDirectory

from tests.console import Console
from tests.released import clients, scripts
from tests.released.frozen import ALEMBIC_INI, FIXTURES, RELEASE, SECOND, assert_kept, logs
from tests.web.server.serving import Served

RECEIPTS = RELEASE / "receipts.txt"


def assert_logs_export_unchanged(command):
    for name, file in logs().items():
        assert command.run("export", name, "--format", "log", "--reveal").stdout_bytes == file.read_bytes(), name


def assert_receipts_hold(command):
    audit = command.json("audit", "--receipts", RECEIPTS)
    assert audit["ok"]
    assert {game["name"] for game in audit["games"] if game["receipts_checked"]} == set(logs())


def test_the_database_opens_whole_and_is_the_same_after_a_reindex(any_command):
    assert_kept("stored_games", scripts.stored_games(any_command))
    assert_logs_export_unchanged(any_command)
    *of_games, of_journal = any_command.lines("receipts")
    assert of_journal.startswith("journal ")
    assert sorted(of_games) == sorted(RECEIPTS.read_text().splitlines())
    listed = any_command.json("list", "--simulated")
    any_command.run("reindex")
    assert any_command.json("list", "--simulated") == listed
    assert_receipts_hold(any_command)


def test_unfinished_games_play_on_to_the_same_end_and_new_ones_start(any_command):
    assert_kept("playing_on", scripts.playing_on(any_command))
    assert any_command.json("new", "take5", "--seats", "bot:greedy,bot:random")["status"] == "finished"
    assert_receipts_hold(any_command)


def test_stored_links_still_work(any_command):
    with Served(any_command.env["GAMESTORE_DB"]) as server:
        assert_kept("stored_links", clients.stored_links(server))
    assert any_command.json("audit", "served", "gathering")["ok"]


def test_exported_logs_audit_and_import(tmp_path):
    command = Console(tmp_path)
    for file in logs().values():
        assert command.json("audit", "--log", file)["ok"]
        command.run("import", file)
    assert_logs_export_unchanged(command)
    assert_receipts_hold(command)


@pytest.mark.parametrize(
    ("revision", "digest"),
    [
        ("gamestore_0001", "3ccd087051ddc70bdc157a22e4ef2d40a4880032a06df216313f4afb9d03f7f7"),
        ("gamestore_0002", "27391fe9dc4fdd6cec0fa2dc88a3e16b7459b02a22662e96b6ce656098319592"),
    ],
)
def test_a_released_migration_is_unchanged(revision, digest):
    file = Path(ScriptDirectory.from_config(Config(ALEMBIC_INI)).get_revision(revision).path)
    assert sha256(file.read_text(encoding="utf-8").encode()).hexdigest() == digest


def test_the_frozen_fixtures_are_unchanged():
    lines = (FIXTURES / "SHA256SUMS").read_text().splitlines()
    sums = {name: digest for digest, name in map(str.split, lines)}
    assert {name: sha256((FIXTURES / name).read_bytes()).hexdigest() for name in sums} == sums
    assert {file.relative_to(FIXTURES).as_posix() for file in (*RELEASE.rglob("*.*"), *SECOND.rglob("*.*"))} <= set(
        sums
    )
