"""Upgrades as their owner meets them, and servers that share a database."""

import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib.metadata import version

import pytest

from gamestore.store.migrate import REVISION, number_of
from tests.evidence import tamper
from tests.released.frozen import RELEASE, SECOND
from tests.support import ROOT
from tests.web.server.tables import InThread, eventually, locked

pytestmark = pytest.mark.slow


def test_each_release_has_a_number_of_its_own():
    assert version("gamestore") != "1.0.0"


def test_an_upgrade_says_what_it_did_once(cli):
    shutil.copyfile(SECOND / "games.sqlite", cli.db)
    notice = cli.run("list").stderr
    assert "Upgraded the database" in notice and "upgrade and restart any server" in notice
    assert cli.run("list").stderr == ""


def test_a_view_that_stands_in_the_way_is_named(cli):
    shutil.copyfile(RELEASE / "games.sqlite", cli.db)
    with closing(sqlite3.connect(cli.db)) as connection:
        connection.execute("CREATE VIEW winners AS SELECT player FROM results WHERE win > 0")
        refusal = cli.run("list", status=1).stderr
        assert "your view 'winners'" in refusal and "drop that view" in refusal
        connection.execute("DROP VIEW winners")
    assert cli.json("audit")["ok"]


def test_an_older_server_can_store_no_result_that_the_journal_would_lack(writer):
    with closing(sqlite3.connect(writer.database.location)) as connection, pytest.raises(sqlite3.IntegrityError):
        connection.execute("INSERT INTO endings (position, game_number) VALUES (1, 1)")


def test_a_server_that_is_out_of_date_says_so(tmp_path):
    with InThread(tmp_path / "games.db") as server:
        tamper(tmp_path / "games.db", "UPDATE alembic_version SET version_num = 'gamestore_9999'")
        assert "out of date" in server.api("POST", "/games", {"game": "take5"}, status=503)["error"]
        assert b"out of date" in server.request("GET", "/health")[1]


def test_a_new_revision_is_usable_and_a_script_is_refused(tmp_path):
    def alembic(*words):
        env = {**os.environ, "GAMESTORE_DB": str(tmp_path / "games.db")}
        return subprocess.run([sys.executable, "-m", "alembic", *words], cwd=tmp_path, env=env, capture_output=True)

    shutil.copy(ROOT / "alembic.ini", tmp_path)
    shutil.copytree(ROOT / "migrations", tmp_path / "migrations")
    assert alembic("revision", "-m", "x").returncode == 0
    assert (tmp_path / f"migrations/versions/gamestore_{number_of(REVISION) + 1:04}_x.py").exists()
    refused = alembic("upgrade", "head", "--sql")
    assert b"leave out --sql" in refused.stdout + refused.stderr and b"Traceback" not in refused.stderr


def test_one_sheet_sent_to_two_servers_at_once_is_stored_once_by_both(any_database):
    with InThread(any_database, rate=9999) as first, InThread(any_database, rate=9999) as second:
        for number in range(12):
            sheet = {
                "id": f"{number:06}" + "a" * 10,
                "game": "take5",
                "seats": ["ann", "bo"],
                "played_on": "2026-03-06",
            }
            with ThreadPoolExecutor(2) as pool:
                sending = [pool.submit(one.request, "POST", "/api/v1/sheets", sheet) for one in (first, second)]
            assert [sent.result()[0] for sent in sending] == [201, 201]
        assert len(first.api("GET", "/games")) == 12


def test_looking_never_writes_and_a_table_hears_of_its_games_end_unasked(cli, writer):
    with InThread(cli.db) as server:
        table = f"/tables/{server.api('POST', '/tables', {'game': 'take5', 'people': 1})['id']}"
        (game,) = server.api("POST", f"{table}/seats", {"name": "ann"}, "a" * 32)["games"]
        cli.run("abandon", game)
        stream = writer.features.stream_named(f"gathering-{table[8:]}")
        eventually(lambda: writer.read(stream.ref)[-1].type == "game_ended")
        cli.run("new", "take5", "--name", "bots", "--seats", "bot:greedy,bot:random")
        with locked(cli.db):
            assert server.api("GET", table)["status"] == "waiting"
            assert server.api("GET", "/games/bots/review?as=1")["choices"]
    with closing(sqlite3.connect(cli.db)) as connection:
        assert connection.execute("SELECT * FROM reviews").fetchall() == []
