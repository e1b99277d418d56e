"""Each way in which a database can fail gets its own message, and nothing is written."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from sqlalchemy import create_engine, event, inspect, make_url

from gamestore.errors import StoreError
from gamestore.play.creation import Plan
from gamestore.play.events import Parent
from gamestore.store.sql.driver_errors import explained
from tests.evidence import FIXTURES, reports, run, tamper

pytestmark = pytest.mark.slow

resource = pytest.importorskip("resource")
NOBODY = 65534
PARENT = Parent("0" * 16, "0" * 64, 0)


@pytest.fixture
def db(tmp_path):
    """Two finished games and one under way."""
    path = shutil.copy(FIXTURES / "games.sqlite", tmp_path / "games.db")
    run(path, "new", "take5", "--name", "open", "--seats", "ann,bo")
    return path


def refusal(db, *words):
    """The one line that a command says, having changed no file."""
    before = {path: path.read_bytes() for path in db.parent.iterdir()}
    said = run(db, *words, status=1).stderr
    assert {path: path.read_bytes() for path in db.parent.iterdir()} == before
    assert said.count("\n") == 1
    return said


def with_little_space(cli, size, *words):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return subprocess.run(cli.words(*words), env=cli.env, preexec_fn=limit, capture_output=True, text=True)


@contextmanager
def unprivileged():
    """Permissions do not bind root."""
    if os.geteuid():
        yield
        return
    os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)


@pytest.fixture
def read_only_folder(db):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(db, "backup", folder / "backup.db")
        run(db, "audit")  # loads, while it can, all that the commands import
        shutil.copy(db, folder / "games.db")
        for path in folder.iterdir():
            path.chmod(0o444)
        folder.chmod(0o555)
        yield folder
        folder.chmod(0o700)


def test_a_disk_that_fills_during_a_write(cli, db):
    big = db.with_name("big.jsonl")
    run(db.with_name("other.db"), "new", "take5", "--seats", "bot:random,bot:random", "--deals", 1)
    run(db.with_name("other.db"), "export", "last", "--format", "log", "-o", big)
    done = with_little_space(cli, 33_000, "import", big)
    assert done.returncode == 1
    assert "is full" in done.stderr and "nothing was written" in done.stderr
    assert list(reports(db, status=0)) == ["match15", "take5", "open"]


def test_sqlites_own_report_of_a_full_disk(writer):
    writer.close()
    event.listen(writer.database.engine, "connect", lambda driver, _: driver.execute("PRAGMA max_page_count=1"))
    with pytest.raises(StoreError, match="is full"):
        writer.create(Plan(game="take5", seats=("a", "b"), decks=(tuple(map(str, range(1, 105))),) * 20, parent=PARENT))
    assert reports(writer.database.location, status=0) == {}


@pytest.mark.parametrize("words", [("export", "take5", "--format", "json", "-o"), ("backup",)])
def test_a_disk_that_fills_during_a_copy_leaves_the_old_file(cli, db, words):
    old = db.with_name("old")
    old.write_text("last week's")
    done = with_little_space(cli, 33_000, *words, old)
    assert done.returncode == 1 and "cannot be written" in done.stderr
    assert old.read_text() == "last week's"
    assert sorted(path.name for path in db.parent.iterdir()) == ["games.db", "old"]


@pytest.mark.parametrize("name", ["games.db", "backup.db"])
def test_a_read_only_database(read_only_folder, name):
    with unprivileged():
        assert "is read-only, so nothing was written" in refusal(read_only_folder / name, "abandon", "open")


def test_a_backup_can_be_audited_in_a_read_only_folder(read_only_folder):
    with unprivileged():
        assert len(reports(read_only_folder / "backup.db", status=0)) == 3


def test_a_read_only_url_can_look_but_not_write(db):
    url = f"sqlite:///file:{db}?mode=ro&uri=true"
    assert "is read-only" in run(url, "abandon", "open", status=1).stderr
    assert reports(url, status=0)["open"]["status"] == "playing"


def test_a_read_only_postgresql(postgres):
    run(postgres, "list")
    url = make_url(postgres).update_query_dict({"options": "-c default_transaction_read_only=on"})
    assert "is read-only" in run(url.render_as_string(hide_password=False), "new", "take5", status=1).stderr
    assert reports(postgres, status=0) == {}


def test_a_locked_database_can_be_read_but_not_written(db):
    url = f"sqlite:///{db}?timeout=0.1"
    with closing(sqlite3.connect(db)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "is locked by another program" in run(url, "abandon", "open", status=1).stderr
        assert reports(url, status=0)["open"]["status"] == "playing"


def test_a_new_database_that_is_locked(tmp_path):
    with closing(sqlite3.connect(tmp_path / "new.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "is locked" in run(f"sqlite:///{tmp_path}/new.db?timeout=0.1", "list", status=1).stderr


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: b"Dear diary,\n" * 50, "is corrupt or not a database"),
        (lambda content: content[:10_000], "is corrupt, so nothing was written"),
        (lambda content: content[:100] + b"\xff" * (len(content) - 100), "is corrupt, so nothing was written"),
        (lambda content: content.replace(b"CREATE TABLE events", b"CREATE T\xff\xffLE events"), "is corrupt"),
    ],
)
def test_a_corrupt_file(db, damage, message):
    db.write_bytes(damage(db.read_bytes()))
    assert message in refusal(db, "new", "take5")


def test_a_corrupt_page_spoils_only_its_game_and_never_replaces_a_backup(db):
    run(db, "backup", db.with_name("good.db"))
    content = bytearray(db.read_bytes())
    page = content.index(b'card_popped{"card"') // 4096 * 4096
    while content.count(b"card_popped", page, page + 4096) < 3 or b"card_chosen" in content[page : page + 4096]:
        page += 4096
    content[page : page + 4096] = b"\xff" * 4096
    db.write_bytes(content)

    found = reports(db)
    assert "is corrupt" in found["match15"]["faults"][0]["found"]
    assert found["open"]["ok"]
    assert "is corrupt" in refusal(db, "backup", db.with_name("good.db"))


@pytest.mark.parametrize(
    "statements",
    [
        ["CREATE TABLE recipes (name TEXT)"],
        ["CREATE TABLE events (name TEXT)"],
        ["CREATE TABLE alembic_version (version_num TEXT)", "INSERT INTO alembic_version VALUES ('3f2a9c')"],
    ],
)
def test_another_programs_database(any_database, statements):
    engine = create_engine(any_database if "://" in any_database else f"sqlite:///{any_database}")
    with engine.begin() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)
    assert "is another program's database" in run(any_database, "new", "take5", status=1).stderr
    assert len(inspect(engine).get_table_names()) == 1
    engine.dispose()


@pytest.mark.parametrize("statement", ["CREATE TABLE recipes (name)", "CREATE VIEW answer AS SELECT 42"])
def test_another_programs_file_keeps_every_byte(tmp_path, statement):
    tamper(tmp_path / "theirs.db", statement)
    assert "is another program's database" in refusal(tmp_path / "theirs.db", "list")


@pytest.mark.parametrize(
    ("revision", "message"), [("gamestore_9999", "is from a newer release"), ("gamestore_0000", "another program's")]
)
def test_a_revision_that_this_release_lacks(any_writer, any_database, revision, message):
    with any_writer.database.writing() as connection:
        connection.exec_driver_sql(f"UPDATE alembic_version SET version_num = '{revision}'")
    assert message in run(any_database, "new", "take5", status=1).stderr
    with any_writer.database.connection() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM games").scalar() == 0


@pytest.mark.parametrize(
    ("location", "message"),
    [
        ("{folder}", "cannot be opened"),
        ("{folder}/file/games.db", "cannot be made"),
        ("~nobody-has-this-name/games.db", "cannot be found"),
        ("sqlite://", "in memory would lose every game"),
        ("sqlite:///{folder}/games.db?timeout=soon", "URL cannot be read"),
        ("mysql:///games", "cannot use mysql"),
        ("://", "URL cannot be read"),
    ],
)
def test_a_place_that_cannot_hold_a_database(tmp_path, location, message):
    (tmp_path / "file").touch()
    assert message in run(location.format(folder=tmp_path), "list", status=1).stderr


@pytest.mark.parametrize(("end", "reason"), [("?timeout=1&timeout=2", "cannot be read"), ("%00", "%00 in its path")])
def test_a_url_that_the_driver_would_choke_on_is_refused(tmp_path, end, reason):
    assert reason in run(f"sqlite:///{tmp_path}/games.db{end}", "list", status=1).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("WRITE", "is full, or failed to write"),
        ("READ", "failed to read"),
        ("LOCK", "SQLITE_IOERR_LOCK); check its disk"),
    ],
)
def test_an_io_error_names_its_own_cause(code, cause):
    error = sqlite3.OperationalError("disk I/O error")
    error.sqlite_errorname = f"SQLITE_IOERR_{code}"
    assert cause in str(explained(error, "games.db"))
