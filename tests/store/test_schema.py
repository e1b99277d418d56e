import json
import os
import shutil
import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from gamestore.features import FEATURES
from gamestore.play.creation import Plan
from gamestore.store import lookup
from gamestore.store.migrate import REVISION
from gamestore.store.rebuilding import tables_of
from gamestore.store.schema import events, games, journal_facts, league_keys, metadata
from tests.evidence import FIXTURES, reports, run
from tests.support import ROOT, play_on

CACHES = tables_of(FEATURES.projections)
CHANGES = (
    "UPDATE events SET data = '{}' WHERE seq = 3",
    "DELETE FROM events WHERE seq = 3",
    "DELETE FROM events",
    "INSERT INTO events SELECT * FROM events WHERE true ON CONFLICT (game_number, seq) DO UPDATE SET data = '{}'",
    "UPDATE games SET name = 'other'",
    "UPDATE games SET id = 'other'",
    "UPDATE games SET number = 7",
    "UPDATE games SET imported = false",
    "DELETE FROM games",
    "UPDATE games SET unlisted_name = name",
    "UPDATE journal_facts SET facts = '{}'",
    "DELETE FROM journal_facts",
    "UPDATE league_keys SET secret = 'x'",
    "DELETE FROM league_keys",
    "UPDATE games SET imported = true",
    "INSERT INTO stream_events SELECT 'club-corrections', seq, at, type, data, hash FROM events WHERE game_number = 1",
)
ON_SQLITE = (
    "INSERT OR REPLACE INTO events SELECT game_number, seq, at, type, '{}', hash FROM events",
    "REPLACE INTO games SELECT number, 'other', 'other', imported, NULL FROM games",
    "REPLACE INTO games SELECT 7, id, 'other', imported, NULL FROM games",
    "REPLACE INTO games SELECT 7, 'other', name, imported, NULL FROM games",
    "UPDATE OR REPLACE events SET seq = 1",
    "REPLACE INTO journal_facts SELECT seq, subject, 'x', facts FROM journal_facts",
    "REPLACE INTO league_keys SELECT league, 'x' FROM league_keys",
)
ON_POSTGRESQL = ("TRUNCATE events", "TRUNCATE journal_facts", "TRUNCATE games CASCADE")


def rows(writer, *tables):
    with writer.database.connection() as connection:
        return [connection.execute(select(table).order_by(*table.primary_key)).all() for table in tables]


def test_triggers_refuse_every_change_to_the_log(any_writer, any_database):
    run(any_database, "import", FIXTURES / "take5.jsonl")
    play_on(any_writer, any_writer.create(Plan(game="take5", league="spring")).after)
    before = rows(any_writer, games, events, journal_facts, league_keys)
    with any_writer.database.engine.connect() as connection:
        for change in CHANGES + (ON_SQLITE if any_writer.database.is_sqlite else ON_POSTGRESQL):
            with pytest.raises(IntegrityError, match="are immutable"):
                connection.exec_driver_sql(change)
    assert rows(any_writer, games, events, journal_facts, league_keys) == before


def test_the_migration_makes_the_tables_that_queries_expect(any_writer):
    with any_writer.database.connection() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_the_revision_constant_is_alembics_head():
    assert ScriptDirectory(str(ROOT / "migrations")).get_heads() == [REVISION]


def test_alembic_upgrades_from_the_checkout(any_database):
    def alembic(*words, **env):
        command = [sys.executable, "-m", "alembic", *words]
        done = subprocess.run(command, cwd=ROOT, env={**os.environ, **env}, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    alembic("upgrade", "head", GAMESTORE_DB=any_database)
    assert alembic("-x", f"db={any_database}", "current").split() == [REVISION, "(head)"]


def test_reindex_brings_dropped_caches_back_as_they_were(any_writer, any_database):
    for seed, turns in enumerate((None, None, 3)):
        play_on(any_writer, any_writer.create(Plan(game="take5", seats=("ann", "bo"))).after, seed, turns)
    before = rows(any_writer, *CACHES)
    with any_writer.database.writing() as connection:
        metadata.drop_all(connection, CACHES)

    assert "run 'gamestore reindex'" in run(any_database, "list", status=1).stderr
    found = reports(any_database).values()
    assert [game["valid_turns"] for game in found if game["category"] == "game"] == [10, 10, 3]
    assert all("gamestore reindex" in game["faults"][0]["found"] for game in found)

    assert run(any_database, "reindex").stdout == "Reindexed 3 games.\n"
    assert rows(any_writer, *CACHES) == before
    assert len(reports(any_database, status=0)) == 3
    with any_writer.database.connection() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_games_are_shared_out_by_count_however_they_are_numbered(any_writer):
    with any_writer.database.writing() as connection:
        assert lookup.parts(connection, 2) == ()
        for number in (-5, 1, 2, 900, 2_000_000_000):
            row = {"number": number, "id": str(number), "name": str(number), "imported": False}
            connection.execute(games.insert(), row)
        assert lookup.parts(connection, 2) == (range(-5, 2), range(2, 2 * 10**9), range(2 * 10**9, 2 * 10**9 + 1))


def test_the_frozen_database_still_audits_lists_and_gives_the_frozen_logs(tmp_path):
    db = shutil.copy(FIXTURES / "games.sqlite", tmp_path)
    assert {name: game["scores"] for name, game in reports(db, status=0).items()} == {
        "match15": [30, 0, 45, 45],
        "take5": [33, 34, 20],
    }
    assert [game["name"] for game in json.loads(run(db, "list", "--json").stdout)] == ["take5", "match15"]
    for game in ("match15", "take5"):
        assert run(db, "export", game, "--format", "log").stdout_bytes == (FIXTURES / f"{game}.jsonl").read_bytes()
    run(db, "new", "take5")
    assert len(reports(db, status=0)) == 3


def test_reindex_makes_the_indexes_that_the_migration_made(any_writer):
    def indexes():
        on_sqlite = "SELECT sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL"
        on_postgresql = "SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'"
        with any_writer.database.connection() as connection:
            return set(
                connection.exec_driver_sql(on_sqlite if any_writer.database.is_sqlite else on_postgresql).scalars()
            )

    migrated = indexes()
    any_writer.reindex()
    assert indexes() == migrated
