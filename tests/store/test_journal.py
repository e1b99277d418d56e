"""The whole database is as provable as one game."""

import hmac
import json
import random
import re
import shutil
from contextlib import closing
from hashlib import sha256

import msgspec
import pytest
from sqlalchemy import Boolean, Double, Integer, LargeBinary, and_, select
from sqlalchemy.exc import DBAPIError

from gamestore.features import FEATURES, open_writer
from gamestore.league import snapshots
from gamestore.play.creation import Plan
from gamestore.store.rebuilding import tables_of
from gamestore.store.schema import endings, games, journal_facts, league_keys, metadata, tokens
from tests.evidence import FIXTURES, contents, forged, reports, run, tamper
from tests.league.season import reported, spring
from tests.support import play_on
from tests.web.server.tables import InThread

FIGURES = ("standings", "standings spring", "standings spring --until 2026-03-10", "stats", "stats --league spring")
ANSWERS = (*FIGURES, "list --simulated", "leagues", "standings --player bo", "corrections", "journal")


def fill(writer, seed=0):
    db, rng = writer.database.location, random.Random(seed)
    slow = writer.create(Plan(game="take5", name="slow", seats=("Bo", "Cy"), league="spring")).after
    spring(writer)
    play_on(writer, slow, seed)
    reported(writer, {"Bo": rng.randrange(9), "Zed": 5}, league="spring", name="private", unlisted=True)
    run(db, "import", FIXTURES / "take5.jsonl")
    run(db, "new", "take5", "--name", "running", "--league", "spring")
    steps = [
        "void two --reason slip",
        "void private --reason slip",
        "rename Anne Ann",
        "simulate take5 --games 1 --save",
    ]
    for words in (*rng.sample(steps, len(steps)), "restore private"):
        run(db, *words.split())


@pytest.fixture(autouse=True)
def with_a_snapshot(monkeypatch):
    monkeypatch.setattr(snapshots, "GAMES_BETWEEN", 4)


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    path = tmp_path_factory.mktemp("journal") / "games.db"
    with closing(open_writer(str(path))) as writer:
        fill(writer)
    return path


@pytest.fixture
def db(filled, tmp_path):
    return shutil.copy(filled, tmp_path / "games.db")


def answers(db, questions=FIGURES):
    return [run(db, *words.split(), "--json", status=None).stdout for words in questions]


def unprotect(writer):
    if writer.database.is_sqlite:
        tamper(writer.database.location)
        return
    with writer.database.writing() as connection:
        for table in metadata.tables:
            connection.exec_driver_sql(f"ALTER TABLE {table} DISABLE TRIGGER ALL")


def another(value, column, others, rng):
    """A value from another row, or one that is a little different."""
    if others and rng.random() < 0.5:
        return rng.choice(others)
    if isinstance(column.type, Boolean):
        return not value
    if isinstance(column.type, Integer | Double):
        return rng.choice([0, value + 1, value + 100])
    if isinstance(column.type, LargeBinary):
        return value[::-1]
    digits = [place for place, character in enumerate(value or "") if character.isdigit()]
    if not digits:
        return f"{value}x"
    place = rng.choice(digits)
    return f"{value[:place]}{(int(value[place]) + 1) % 10}{value[place + 1 :]}"


def edits(connection, rng):
    """For every column a change to some row, and for every table the loss of one. Each comes with its undoing."""
    for table in (table for table in metadata.sorted_tables if table is not tokens):
        rows = [row._asdict() for row in connection.execute(select(table).order_by(*table.primary_key))]

        def of(row, table=table):
            return and_(*(column == row[column.name] for column in table.primary_key))

        for column in [*table.c] * (3 if table in (endings, games) else 1) if rows else ():
            row = rng.choice(rows)
            others = [other[column.name] for other in rows if other[column.name] != row[column.name]]
            changed = row | {column.name: another(row[column.name], column, others, rng)}
            yield table.update().where(of(row)).values(changed), table.update().where(of(changed)).values(row)
        for row in rng.sample(rows, min(len(rows), 2)):
            yield table.delete().where(of(row)), table.insert().values(row)


@pytest.mark.slow
def test_any_edit_that_moves_a_figure_is_a_fault(any_writer, any_database):
    fill(any_writer)
    unprotect(any_writer)
    before, moved = answers(any_database), 0
    with any_writer.database.engine.connect() as connection:
        for edit, undo in list(edits(connection, random.Random(1))):
            try:
                connection.execute(edit)
            except DBAPIError:  # a key that is taken
                continue
            if answers(any_database) != before:
                moved += 1
                assert reports(any_database, status=1), edit
            connection.execute(undo)
    assert moved >= 10 and answers(any_database) == before and reports(any_database, status=0)


@pytest.mark.parametrize("seed", [1, 2])
def test_all_but_the_logs_the_secrets_and_the_names_can_be_rebuilt(any_writer, any_database, seed):
    fill(any_writer, seed)
    before, projected = answers(any_database, ANSWERS), tables_of(FEATURES.projections)
    kept = {"games", "events", "stream_events", "tokens", "presence", "journal_facts", "league_keys", "signing_keys"}
    assert set(metadata.tables) - {table.name for table in projected} == kept
    unprotect(any_writer)
    with any_writer.database.writing() as connection:
        for table in projected:
            connection.execute(table.delete())
        connection.execute(games.update().values(imported=seed == 1))
    run(any_database, "reindex")
    assert answers(any_database, ANSWERS) == before and reports(any_database, status=0)


def test_an_edit_in_a_ratings_last_digits_is_a_fault_but_another_machines_arithmetic_is_not(writer):
    fill(writer)
    db, kept = writer.database.location, snapshots.fresh(writer.database)
    text = msgspec.json.encode(kept).decode()
    rating = re.search(r"\d+\.\d{12,}", text)[0]
    nearly = repr(float(rating) + 1e-9)

    snapshots.keep(writer.database, msgspec.json.decode(text.replace(rating, nearly), type=snapshots.Snapshot))
    assert reports(db, status=0)
    tamper(db, f"UPDATE snapshots SET state = replace(state, '{nearly}', '{rating}')")
    assert not reports(db, status=1)["journal"]["ok"]


def number_of(name):
    return f"(SELECT number FROM games WHERE name = '{name}')"


def deletion(name):
    tables = ("events", "summaries", "results", "endings")
    rows = [f"DELETE FROM {table} WHERE game_number = {number_of(name)}" for table in tables]
    return [*rows, f"DELETE FROM games WHERE name = '{name}'"]


@pytest.mark.parametrize(
    ("statements", "culprit", "lasts"),
    [
        (["UPDATE games SET unlisted_name = name WHERE name = 'one'"], "one", True),
        (["UPDATE games SET imported = 1 WHERE name = 'one'"], "one", False),
        (["UPDATE endings SET position = 0 WHERE position = 3"], "journal", False),
        (["UPDATE endings SET day = '2020-01-01' WHERE position = 3"], "journal", False),
        (deletion("one"), "journal", True),
        (["UPDATE journal_facts SET facts = replace(facts, '03-06', '03-07')"], "journal", True),
        (["UPDATE league_keys SET secret = 'x'"], "journal", True),
        (["DELETE FROM stream_events WHERE stream = 'club-corrections' AND seq = 4"], "club", True),
        ([f"DELETE FROM events WHERE game_number = {number_of('one')} AND seq > 3"], "one", True),
    ],
)
def test_a_reindex_mends_an_edit_or_leaves_its_fault(db, statements, culprit, lasts):
    before = answers(db)
    tamper(db, *statements)
    assert not reports(db)[culprit]["ok"]
    run(db, "reindex")
    assert not reports(db)[culprit]["ok"] if lasts else (answers(db) == before and reports(db, status=0))


def test_a_deleted_game_is_named_and_its_log_puts_it_back(db, tmp_path):
    before, game = answers(db), json.loads(run(db, "show", "one", "--json").stdout)
    run(db, "export", "one", "--format", "log", "-o", tmp_path / "one.jsonl")
    tamper(db, *deletion("one"))
    assert f"event 1: expected the game {game['id']}, found that it is missing" in run(db, "audit", status=1).stdout
    run(db, "import", tmp_path / "one.jsonl")
    run(db, "reindex")
    assert answers(db) == before and reports(db, status=0)


def test_only_a_receipt_sees_a_journal_that_is_cut_short_with_its_game(db, tmp_path):
    with closing(open_writer(str(db))) as writer:
        reported(writer, {"Bo": 1, "Cy": 2}, name="late")
    receipt = run(db, "receipts").stdout.splitlines()[-1]
    (tmp_path / "kept.txt").write_text(receipt)
    name, length, _ = receipt.split()
    cuts = [f"DELETE FROM {table} WHERE seq = {length}" for table in ("stream_events", "journal_facts")]
    tamper(db, *deletion("late"), *cuts)
    run(db, "reindex")
    assert name == "journal" and reports(db, status=0)
    assert "as on the receipt" in reports(db, "--receipts", tmp_path / "kept.txt")["journal"]["faults"][0]["expected"]


def test_the_published_journal_gives_nothing_away_and_opens_as_the_manual_says(db):
    with InThread(db, key="a-long-key") as server:
        published = json.loads(run(db, "--server", server.url, "journal", "--json").stdout)
    assert published == json.loads(run(db, "journal", "--json").stdout)
    assert {entry["type"] for entry in published} == {"game_ended", "game_imported", "correction_made"}
    assert {(*entry["data"], entry["at"][10:]) for entry in published} == {("commitment", "tag", "T00:00:00.000Z")}
    with closing(open_writer(str(db))) as writer, writer.database.connection() as connection:
        kept, key = connection.execute(select(journal_facts)).all(), connection.scalar(select(league_keys.c.secret))
        unlisted = writer.find("private").id
    assert len({row.salt for row in kept}) == len({entry["data"]["tag"] for entry in published}) == len(published)
    for entry, row in zip(published, kept, strict=True):
        assert entry["data"]["commitment"] == sha256(f"{row.salt}\n{row.facts}".encode()).hexdigest()
        is_tagged = entry["data"]["tag"] == hmac.digest(key.encode(), b"%d" % row.seq, "sha256").hex()[:32]
        assert is_tagged == ("league" in json.loads(row.facts)) and unlisted not in row.facts


def test_a_game_that_is_rewritten_as_an_unknown_one_is_a_fault(db):
    with closing(open_writer(str(db))) as writer:
        told = contents(writer.read(writer.find("one")))
    told[0][2]["game"] = "take6"
    edits = [
        f"UPDATE events SET data = '{record.data}', hash = x'{record.hash.hex()}' "
        f"WHERE game_number = {number_of('one')} AND seq = {record.seq}"
        for record in forged(told)
    ]
    tamper(db, *edits)
    assert "as in the journal's entry 1" in reports(db)["one"]["faults"][0]["expected"]


def test_a_reindex_refuses_a_damaged_journal_and_loses_nothing(db):
    before = answers(db)
    tamper(db, "UPDATE stream_events SET hash = zeroblob(32) WHERE stream = 'journal-journal' AND seq = 1")
    assert "journal is damaged at event 1" in run(db, "reindex", status=1).stderr
    assert answers(db) == before
