"""export, import and backup, and the files that other commands take."""

import csv
import json
import shutil
from io import StringIO

import pytest

from gamestore.files.logs import log_bytes, read_log
from gamestore.files.writing import replacing
from tests.evidence import FIXTURES, contents, forged, reports, run

TAKE5 = FIXTURES / "take5.jsonl"
RECORDS = read_log(TAKE5)


@pytest.fixture
def db(tmp_path):
    return shutil.copy(FIXTURES / "games.sqlite", tmp_path / "games.db")


@pytest.fixture
def saved(tmp_path):
    def save(records):
        (tmp_path / "log.jsonl").write_bytes(log_bytes(records))
        return tmp_path / "log.jsonl"

    return save


def exported(db, game):
    return run(db, "export", game, "--format", "log", "--reveal").stdout_bytes


def test_import_then_export_gives_the_same_bytes_and_twice_is_harmless(any_database):
    for game in ("match15", "take5"):
        log = FIXTURES / f"{game}.jsonl"
        assert f"Imported {game}" in run(any_database, "import", log).stdout
        assert "is here already" in run(any_database, "import", log).stdout
        assert exported(any_database, game) == log.read_bytes()
    assert ["imported" in game["labels"] for game in reports(any_database, status=0).values()] == [True, True]


def test_a_longer_history_extends_a_shorter_and_a_different_one_is_refused(any_database, saved):
    events = contents(RECORDS)
    events[8], events[9] = events[9], events[8]
    assert "9 new events" in run(any_database, "import", saved(RECORDS[:9])).stdout
    assert "with a different history" in run(any_database, "import", saved(forged(events)), status=1).stderr
    assert exported(any_database, "take5") == log_bytes(RECORDS[:9])
    assert "172 new events" in run(any_database, "import", TAKE5).stdout
    assert "is here already" in run(any_database, "import", saved(RECORDS[:9])).stdout
    assert exported(any_database, "take5") == TAKE5.read_bytes()
    assert reports(any_database, status=0)["take5"]["status"] == "finished"


def test_importing_a_games_own_log_does_not_mark_it_as_imported(db):
    run(db, "import", TAKE5)
    assert reports(db, status=0)["take5"]["labels"] == ["hinted"]


def test_a_game_whose_name_is_taken_gets_a_spare_one_and_keeps_its_log(any_database):
    run(any_database, "new", "match15", "--name", "take5")
    assert "Imported take5-77eb4bfa81636138" in run(any_database, "import", TAKE5).stdout
    assert list(reports(any_database, status=0)) == ["take5", "take5-77eb4bfa81636138"]
    assert exported(any_database, "77eb4bfa81636138") == TAKE5.read_bytes()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (TAKE5.read_bytes().replace(b"[33,34,20]", b"[3,34,20]"), "damaged at event 180"),
        (log_bytes(RECORDS[:-1]), "damaged at event 181"),
        (TAKE5.read_bytes() * 2, "damaged at event 182"),
        (TAKE5.read_bytes()[:-20], "line 181: this is not an event"),
        (b"seq,at\n1,noon\n", "line 1: this is not an event"),
    ],
    ids=["edited", "cut within a move", "doubled", "cut within a line", "CSV"],
)
def test_a_bad_log_stores_nothing(writer, tmp_path, content, complaint):
    (tmp_path / "bad.jsonl").write_bytes(content)
    assert complaint in run(writer.database.location, "import", tmp_path / "bad.jsonl", status=1).stderr
    assert reports(writer.database.location, status=0) == {}


def test_an_imported_unfinished_game_resumes_to_the_same_end(db, any_database, tmp_path):
    here = shutil.move(db, tmp_path / "here.db")
    run(
        here,
        "play",
        "match15",
        "--name",
        "trip",
        "--seats",
        "a,b,bot:random,bot:random",
        "--seed",
        1,
        "--scores",
        tmp_path / "s",
        answers="s\nd\n",
    )
    assert "add --reveal" in run(here, "export", "trip", "--format", "log", status=1).stderr
    run(any_database, "import", "-", answers=exported(here, "trip"))
    ends = []
    for place in (here, any_database):
        run(place, "resume", "--scores", tmp_path / "s", answers="s\n" * 20)
        assert reports(place, status=0)["trip"]["status"] == "finished"
        ends.append([json.loads(line)["data"] for line in exported(place, "trip").splitlines()])
    assert ends[0] == ends[1]


def test_a_score_file_is_exported_and_compared(db, tmp_path):
    scores = tmp_path / "scores.txt"
    run(db, "export", "match15", "-o", scores)
    assert scores.read_bytes() == (
        b"Scores:\nPlayer_1 = 30.0;\nPlayer_2 = 0.0;\nPlayer_3 = 45.0;\nPlayer_4 = 45.0;\nPlayer 3 and Player 4 win!\n"
    )
    assert "matches the score file" in run(db, "audit", "match15", "--scores", scores).stdout
    run(db, "audit", "--log", FIXTURES / "match15.jsonl", "--scores", scores)
    assert list(reports(db, "--scores", scores)) == ["take5"]
    scores.write_text(scores.read_text().replace("Player 3 and Player 4 win", "Player 3 wins"))
    assert reports(db, "match15", "--scores", scores)["match15"]["faults"] == [
        {"seq": None, "expected": "'Player 3 and Player 4 win!'", "found": "'Player 3 wins!' in the score file"}
    ]


def test_csv_and_json_hold_every_event_and_point(db):
    rows = list(csv.DictReader(StringIO(run(db, "export", "match15", "--format", "csv").stdout)))
    document = json.loads(run(db, "export", "match15", "--format", "json").stdout)
    assert list(rows[0]) == ["seq", "at", "turn", "type", "seat", "player", "card", "points", "data"]
    assert [json.loads(row["data"]) for row in rows] == [event["data"] for event in document["log"]]
    totals = [sum(int(row["points"] or 0) for row in rows if row["player"] == name) for name in document["seats"]]
    assert totals == document["scores"] == [30, 0, 45, 45]
    assert document["seats"] == ["Zoë", "Борис", "花子", 'a "b" \\c']
    assert (len(rows), len(document["ledger"])) == (138, 8)


@pytest.mark.parametrize("form", ["csv", "json"])
def test_an_unfinished_game_exports_no_secret_and_no_hash(tmp_path, saved, form):
    run(tmp_path / "games.db", "import", saved(RECORDS[:9]))
    text = run(tmp_path / "games.db", "export", "take5", "--format", form).stdout
    hidden = [json.loads(RECORDS[1].data)["secret"], *(record.hash.hex() for record in RECORDS[:9])]
    assert "card_chosen" in text and [secret for secret in hidden if secret in text] == []


def test_no_name_becomes_a_formula_however_a_spreadsheet_splits_the_csv(tmp_path, saved):
    events = contents(read_log(FIXTURES / "match15.jsonl"))
    events[0][2].update(name="a;=1+1", seats=["=1+1", '@x;"+2', "-3,=4", "\uff1d5"])
    run(tmp_path / "games.db", "import", saved(forged(events)))
    text = run(tmp_path / "games.db", "export", "last", "--format", "csv").stdout
    for delimiter in ",;":
        cells = [cell.lstrip(' "') for row in csv.reader(StringIO(text), delimiter=delimiter) for cell in row]
        assert [cell for cell in cells if cell.startswith(tuple("=+-@\uff1d"))] == []
    assert "'=1+1" in text


@pytest.mark.parametrize("name", ["\x1b[2Jann", "ann\x9b", "ann\u202e", "a\nb"])
def test_a_name_that_could_drive_a_terminal_is_refused_typed_or_imported(db, saved, name):
    events = contents(RECORDS)
    events[0][2].update(id="0" * 16, seats=[name, "bo", "bot:greedy"])
    log = saved(forged(events))
    for words in (("import", log), ("audit", "--log", log), ("new", "take5", "--name", name)):
        said = run(db, *words, status=1).output
        assert "must be printable text" in " ".join(said.split()) and name not in said


def test_an_accented_name_is_found_however_it_is_composed(db):
    run(db, "new", "take5", "--name", "cafe\u0301", "--seats", "Zoe\u0308,محمد")
    shown = json.loads(run(db, "show", "café", "--json").stdout)
    assert (shown["name"], shown["seats"]) == ("café", ["Zoë", "محمد"])


def test_a_deck_on_standard_input_leaves_it_open_for_the_game(db):
    deck = " ".join(map(str, range(1, 45)))
    assert "The game is saved" in run(db, "play", "take5", "--deck", "-", answers=deck).stdout


@pytest.mark.parametrize("words", [("export", "take5", "-o"), ("backup",)])
def test_an_output_is_never_the_database_or_a_folder(db, tmp_path, words):
    (tmp_path / "link").symlink_to(db)
    for target, complaint in (
        (db, "is the database itself"),
        (tmp_path / "link", "is the database itself"),
        (f"{db}-wal", "is the database itself"),
        (tmp_path, "It is a folder"),
        (tmp_path / "absent" / "file", "No such file or directory"),
    ):
        assert complaint in run(db, *words, target, status=1).stderr
    assert len(reports(db, status=0)) == 2


def test_a_backup_never_replaces_a_database_in_use(writer, tmp_path):
    assert "is in use" in run(tmp_path / "other.db", "backup", writer.database.location, status=1).stderr


def test_a_backup_with_no_room_in_its_name_for_a_journal_is_refused_by_name(tmp_path):
    name = "x" * 253
    assert f"{name} cannot be written" in run(tmp_path / "games.db", "backup", tmp_path / name, status=1).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["games.db"]


def test_postgresql_is_sent_to_its_own_backup_tool(postgres, tmp_path):
    assert "pg_dump" in run(postgres, "backup", tmp_path / "copy.db", status=1).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    target, link = tmp_path / "scores.txt", tmp_path / "link"
    target.write_text("old")
    target.chmod(0o600)
    link.symlink_to(target)
    with pytest.raises(KeyboardInterrupt), replacing(link) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert target.read_text() == "old"
    with target.open() as repository, replacing(link) as draft:
        draft.write_text("new")
        assert repository.read() == "old"
    assert (target.read_text(), target.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o600, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "scores.txt"]


@pytest.mark.parametrize(("original", "older_copy"), [(0o600, None), (0o600, 0o644), (0o644, 0o600)])
def test_a_backup_is_no_easier_to_read_than_the_database_or_the_file_it_replaces(db, tmp_path, original, older_copy):
    copy = tmp_path / "copy.db"
    db.chmod(original)
    if older_copy:
        copy.touch()
        copy.chmod(older_copy)
    run(db, "backup", copy)
    assert copy.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("form", "name", "advice"),
    [
        ("scores", "x.csv", "--format csv"),
        ("scores", "X.HTML", "--format html"),
        ("excel", "x.xlsx", "--format excel and a name in .csv"),
        ("excel", "x.csv", None),
        ("scores", "x.txt", None),
    ],
)
def test_a_name_that_promises_another_format_gets_a_note(db, tmp_path, form, name, advice):
    note = run(db, "export", "take5", "--format", form, "-o", tmp_path / name).stderr
    assert advice in note if advice else note == ""
