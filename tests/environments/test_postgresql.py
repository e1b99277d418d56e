"""PostgreSQL as it is handed out: other encodings, collations and defaults, few rights, and a bad network."""

import json
import shlex
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest
from sqlalchemy import make_url

from gamestore.errors import StoreError
from gamestore.features import open_writer
from gamestore.play.creation import Plan
from gamestore.store import migrate, summaries
from gamestore.store.sql.database import Database
from tests.evidence import FIXTURES, reports, run
from tests.relay import Relay
from tests.support import play_on
from tests.web.server.serving import Served

psycopg = pytest.importorskip("psycopg", reason="it needs the postgres extra")
pytestmark = pytest.mark.environment

PASSWORD = "hunter2-secret"
DANISH = "ENCODING 'UTF8' LOCALE_PROVIDER icu ICU_LOCALE 'da' LOCALE 'C'"
BOTS = ("--seats", "bot:greedy,bot:random", "--deals", 1)


def url(base, **changes):
    query = changes.pop("query", {})
    return make_url(base).set(**changes).update_query_dict(query).render_as_string(hide_password=False)


def connect(location):
    return psycopg.connect(url(location, drivername="postgresql"), autocommit=True)


def sql(location, *statements):
    with connect(location) as connection:
        for statement in statements:
            connection.execute(statement)


def refusal(db, *words):
    (said,) = run(db, *words, status=1).stderr.splitlines()
    assert PASSWORD not in said and "***" not in said
    return said


@pytest.fixture
def name():
    return f"gamestore_{uuid.uuid4().hex}"


@pytest.fixture
def created(postgres, name):
    """Makes a database with these clauses and default settings."""

    def create(clauses="", **settings):
        sql(postgres, f"CREATE DATABASE {name} TEMPLATE template0 {clauses}")
        sql(postgres, *(f"ALTER DATABASE {name} SET {key} = '{value}'" for key, value in settings.items()))
        return url(postgres, database=name)

    yield create
    sql(postgres, f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


@pytest.fixture
def guest(postgres, name):
    """The database's URL for a role that owns nothing."""
    sql(postgres, f"CREATE ROLE {name} LOGIN PASSWORD '{PASSWORD}'", "REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    sql(postgres, f"GRANT ALL ON DATABASE {make_url(postgres).database} TO {name}")
    yield url(postgres, username=name, password=PASSWORD)
    sql(postgres, f"REASSIGN OWNED BY {name} TO CURRENT_USER", f"DROP OWNED BY {name}", f"DROP ROLE {name}")


@pytest.fixture
def relay(postgres):
    with Relay(make_url(postgres).port or 5432) as relay:
        yield relay


def through(relay, postgres, **query):
    password = make_url(postgres).password or PASSWORD
    return url(postgres, host="127.0.0.1", port=relay.port, password=password, query=query)


ODD_DEFAULTS = {
    "client_encoding": "LATIN1",
    "default_transaction_isolation": "serializable",
    "extra_float_digits": -3,
    "bytea_output": "escape",
    "standard_conforming_strings": "off",
    "DateStyle": "German",
    "TimeZone": "Asia/Kathmandu",
}


@pytest.mark.parametrize(
    ("clauses", "settings"),
    [("ENCODING 'SQL_ASCII' LOCALE 'C'", {}), (DANISH, {}), ("ENCODING 'UTF8'", ODD_DEFAULTS)],
    ids=["SQL_ASCII", "Danish", "odd defaults"],
)
def test_an_unusual_database_gives_what_sqlite_gives(created, tmp_path, clauses, settings):
    def results(db):
        for fixture in ("take5", "match15"):
            run(db, "import", FIXTURES / f"{fixture}.jsonl")
        imported = [run(db, *words, "--json").stdout for words in (["list"], ["stats"])]
        run(db, "new", "take5", "--seats", "żółw,亀", "--name", "Århus")
        run(db, "new", "take5", *BOTS)
        assert "Århus" in run(db, "list", "--player", "żółw").stdout
        assert len(reports(db, status=0)) == 4
        return imported

    assert results(created(clauses, **settings)) == results(tmp_path / "games.db")


def test_every_start_of_an_id_is_found_under_danish_collation(created, monkeypatch):
    db, game_id = created(DANISH), "1aa0aafaa9aaaaaa"  # in Danish, aa comes after z
    monkeypatch.setattr("secrets.token_hex", lambda size: game_id if size == 8 else "0" * 2 * size)
    run(db, "new", "take5", "--name", "g")
    for length in range(1, 17):
        assert json.loads(run(db, "show", game_id[:length], "--json").stdout)["id"] == game_id


def test_an_encoding_that_cannot_hold_names_is_refused_before_anything_is_made(created):
    db = created("ENCODING 'LATIN1' LOCALE 'C'")
    assert "ENCODING 'UTF8'" in refusal(db, "list")
    with connect(db) as connection:
        assert connection.execute("SELECT FROM pg_tables WHERE schemaname = 'public'").fetchall() == []


def test_games_that_are_already_in_such_an_encoding_still_open(created, monkeypatch):
    db = created("ENCODING 'LATIN1' LOCALE 'C'")
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(migrate, "_holds_any_text", lambda *_: True)
        run(db, "new", "take5", "--seats", "José,Zoë", "--name", "café")
    assert "cannot hold every name" in refusal(db, "new", "take5", "--seats", "żółw,bo")
    assert list(reports(db, status=0)) == ["café"]


def test_a_role_that_owns_nothing_is_told_what_it_lacks(postgres, guest, name):
    said = refusal(guest, "list")
    assert "OWNER" in said and "folder" not in said
    sql(postgres, f"GRANT CREATE ON SCHEMA public TO {name}")
    run(guest, "new", "take5", *BOTS)
    assert len(reports(guest, status=0)) == 1


def test_a_role_needs_only_the_use_of_the_tables_once_they_are_made(postgres, guest, name):
    run(postgres, "list")
    assert "lacks a permission" in refusal(guest, "list")
    sql(postgres, *(f"GRANT ALL ON ALL {things} IN SCHEMA public TO {name}" for things in ("TABLES", "SEQUENCES")))
    run(guest, "new", "take5", *BOTS)
    run(guest, "reindex")
    assert len(reports(guest, status=0)) == 1


def test_an_extensions_table_is_not_taken_for_another_program(postgres):
    sql(postgres, "CREATE TABLE spatial_ref_sys ()", "ALTER EXTENSION plpgsql ADD TABLE spatial_ref_sys")
    run(postgres, "new", "take5", *BOTS)
    assert len(reports(postgres, status=0)) == 1


def test_a_schema_of_ones_own_in_a_database_that_others_use(postgres, guest, name):
    sql(postgres, "CREATE TABLE events ()", "CREATE TABLE results ()", f"CREATE SCHEMA AUTHORIZATION {name}")
    run(guest, "new", "take5", *BOTS)
    run(guest, "reindex")
    assert len(reports(guest, status=0)) == 1


@pytest.mark.parametrize("isolation", ["repeatable read", "serializable"])
def test_games_that_end_together_are_rated_rightly_at_any_default_isolation(created, isolation):
    db, together = created(default_transaction_isolation=isolation), Barrier(4)

    def play(seed):
        with closing(open_writer(db)) as writer:
            for _ in range(3):
                new = writer.create(Plan(game="take5", seats=("ann", "bo"), options={"deals": 1})).after
                almost = play_on(writer, new, seed, turns=9)
                together.wait(60)
                play_on(writer, almost, seed)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(play, range(4)))
    assert len(reports(db, status=0)) == 12


def test_an_audit_during_a_reindex_finds_no_fault(postgres):
    run(postgres, "simulate", "take5", *BOTS, "--games", 10, "--save", "--workers", 1)
    for _ in range(5):
        run(postgres, "new", "take5", *BOTS)
    with closing(open_writer(postgres)) as writer, ThreadPoolExecutor(1) as pool:
        reindexing = pool.submit(lambda: [writer.reindex() for _ in range(10)])
        while not reindexing.done():
            assert len(reports(postgres, status=0)) == 15
        reindexing.result()


def test_a_commit_is_durable_whatever_the_default(created):
    with closing(Database(created(synchronous_commit="off"))) as database, database.writing() as connection:
        assert connection.exec_driver_sql("SHOW synchronous_commit").scalar() == "on"


def test_a_transaction_keeps_its_settings_in_a_session_that_a_pooler_has_reset(created):
    with closing(Database(created(synchronous_commit="off"))) as database:
        with database.connection() as connection:
            connection.exec_driver_sql("DISCARD ALL")
        with database.writing() as connection:
            assert connection.exec_driver_sql("SHOW synchronous_commit").scalar() == "on"
            assert connection.exec_driver_sql("SHOW lock_timeout").scalar() == "10s"


def test_reindex_goes_on_after_a_projection_fails_to_be_read(postgres, monkeypatch):
    run(postgres, "new", "take5", *BOTS)
    monkeypatch.setattr(summaries, "unsupported", lambda connection: connection.exec_driver_sql("SELECT 1 / 0"))
    run(postgres, "reindex")
    assert len(reports(postgres, status=0)) == 1


def test_a_statement_that_the_server_cancels(postgres):
    with (
        closing(Database(postgres)) as database,
        pytest.raises(StoreError, match="raise its statement_timeout"),
        database.writing() as connection,
    ):
        connection.exec_driver_sql("SET LOCAL statement_timeout = 1")
        connection.exec_driver_sql("SELECT pg_sleep(5)")


def test_the_command_to_go_on_can_be_pasted_and_holds_no_password(postgres):
    secret = make_url(postgres).password or PASSWORD
    db = url(postgres, password=secret, query={"sslmode": "prefer", "connect_timeout": "9", "password": secret})
    done = run(db, "play", "take5", "--name", "g", answers="q\n")
    _, option, pasted, *rest = shlex.split(done.stdout.partition("To go on: ")[2])
    assert (option, rest) == ("--db", ["resume", "g"]) and "PGPASSWORD" in done.stderr
    assert make_url(pasted).query == {"sslmode": "prefer", "connect_timeout": "9"}
    assert make_url(pasted).password is None


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"database": "no_results_here"}, "does not exist); check the server and the URL"),
        ({"username": "nobody_at_all"}, '"nobody_at_all"'),
        ({"query": {"sslmode": "perhaps"}}, "invalid sslmode"),
        ({"query": {"pgbouncer": "true"}}, 'invalid connection option "pgbouncer"'),
        ({"query": {"connect_timeout": "soon"}}, "connect_timeout"),
        ({"query": {"timeout": "nan"}}, "URL cannot be read"),
    ],
)
def test_a_wrong_url_is_explained(postgres, changes, cause):
    assert cause in refusal(url(postgres, password=make_url(postgres).password or PASSWORD, **changes), "list")


def test_a_database_that_is_down_or_silent_from_the_start(postgres, relay):
    db = through(relay, postgres, connect_timeout="2")
    relay.silence()
    assert "it does not answer" in refusal(db, "list")
    relay.cut()
    assert "check the server" in refusal(db, "list")


def test_a_database_that_goes_silent_within_a_transaction(postgres, relay):
    with closing(Database(through(relay, postgres, timeout="1"))) as database:
        with pytest.raises(StoreError, match=r"no answer in 1\.5 s"), database.writing() as connection:
            relay.silence()
            connection.exec_driver_sql("SELECT 1")
        relay.restore()
        with database.reading() as connection:
            assert connection.exec_driver_sql("SELECT 1").scalar() == 1


def test_a_server_answers_while_its_database_is_silent_and_then_recovers(postgres, relay):
    """With the time limits that the manual states."""
    with Served(through(relay, postgres)) as server:
        created = server.create(seats=["ann", "bot:greedy"])
        with server.connect(created["invites"]["1"]) as ann:
            ann.answer()
            asked = ann.until(lambda state: (state["question"] or {}).get("ask") == "card")["question"]
            move = {"type": "move", "question": asked["id"], "answer": asked["moves"][0]}
            relay.silence()
            started = time.monotonic()
            ann.send(**move)
            assert server.request("GET", "/health")[0] == 503 and time.monotonic() - started < 10
            assert ann.reply()["reason"] == "unavailable"
            relay.restore()
            while server.request("GET", "/health")[0] != 200 or ann.send(**move) or ann.reply()["type"] != "accepted":
                assert time.monotonic() - started < 90
                time.sleep(0.5)
        assert "The database" in server.errors and PASSWORD not in server.errors
    assert len(reports(postgres, status=0)) == 1
