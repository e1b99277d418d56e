"""A league moves to another database in one file."""

import json
import random
from contextlib import closing, suppress

import pytest

from gamestore.errors import GamestoreError
from gamestore.features import open_writer
from gamestore.history import importing
from gamestore.history.importing import File, import_files
from gamestore.league.correcting import Releasing, Renaming, Restoring, Voiding, enact, proposal
from gamestore.league.league_file import league_bytes
from gamestore.league.leagues import Scope, season_of, table_of
from gamestore.league.proving import logs_of, proof_of
from gamestore.play import effects
from gamestore.play.creation import Plan
from tests.console import Console
from tests.evidence import FIXTURES
from tests.league.season import reported
from tests.league.test_mending import record, sheet
from tests.support import played
from tests.web.server.tables import InThread

SPRING = ("--league", "spring")


@pytest.fixture
def there(tmp_path):
    """The command, on the database that a league moves to."""
    console = Console(tmp_path)
    console.env["GAMESTORE_DB"] = str(tmp_path / "there.db")
    return console


@pytest.fixture
def other(tmp_path):
    with closing(open_writer(str(tmp_path / "there.db"))) as writer:
        yield writer


def save(console):
    console.run("export", *SPRING, "-o", "spring.jsonl")
    return console.folder / "spring.jsonl"


def move(source, target, league="a"):
    proof = proof_of(source, league)
    (merged,) = import_files([File("a.jsonl", b"".join(league_bytes(proof, logs_of(source, proof))))], target)
    return merged


def test_a_league_arrives_with_the_same_table_and_can_move_on(console, writer, any_database, there, tmp_path):
    if "games.db" not in any_database:
        there.env["GAMESTORE_DB"] = any_database
    console.run("void", "two", "--reason", "a misdeal", "--by", "Di")
    console.run("rename", "Anne", "Annie")
    console.run("rename", "--end", "Anne")
    reported(writer, {"Anne": 1, "Bo": 9}, league="Spring", unlisted=True)
    record(writer, sheet({"Ann": 30, "Bo": 2}, league="Spring", replaces="one"))
    there.run("new", "take5", "--name", "three")

    assert "5 new games and 4 new corrections" in there.run("import", save(console)).stdout
    assert there.json("standings", "spring") == console.json("standings", "spring")
    assert all(row["rating"] is not None for row in there.json("standings", "spring"))
    assert there.json("corrections") != [] and "a misdeal" in there.run("corrections").stdout
    journal = there.json("journal")
    assert [entry["type"] for entry in journal].count("game_transferred") == 5
    assert "is here already" in there.run("import", "spring.jsonl").stdout
    assert there.json("journal") == journal
    assert "\nimported\n" in there.run("receipts", "--signed", "two").stdout

    reported(writer, {"Anne": 7, "Cy": 9}, league="Spring")
    console.run("restore", "two")
    assert "1 new game and 1 new correction" in there.run("import", save(console)).stdout
    for words in (["audit"], ["reindex"], ["audit"], ["audit", *SPRING], ["audit", "--log", "spring.jsonl"]):
        there.run(*words)
    assert "is here already" in console.run("import", save(there)).stdout
    console.run("--db", "third.db", "import", "spring.jsonl")
    assert console.json("--db", "third.db", "standings", "spring") == console.json("standings", "spring")


@pytest.mark.parametrize("seed", range(3))
def test_any_season_arrives_the_same_in_instalments(writer, other, seed):
    chance, names = random.Random(seed), ["Ann", "ann", "Bo", "Cy", "Di"]
    games = [reported(writer, {"Ann": 1, "Bo": 2}, league="a").ref.id]

    def play(**fields):
        scores = {name: chance.randrange(20) for name in chance.sample(names, 2)}
        games.append(record(writer, sheet(scores, **{"league": "a", **fields}))[0].ref.id)

    def correct(wanted):
        enact(writer, proposal(writer, wanted))

    steps = [
        play,
        play,
        lambda: play(league="b"),
        lambda: play(replaces=chance.choice(games)),
        lambda: correct(Voiding(chance.choice(games), reason="why not")),
        lambda: correct(Restoring(chance.choice(games))),
        lambda: correct(Renaming(chance.choice(names), chance.choice(names))),
        lambda: correct(Releasing(chance.choice(names))),
    ]
    for _ in range(4):
        for step in chance.choices(steps, k=7):
            with suppress(GamestoreError):
                step()
        move(writer, other)
        assert table_of(other, Scope(league="a")) == table_of(writer, Scope(league="a"))


def test_a_game_keeps_its_day_and_an_import_stays_unrated(writer, other, monkeypatch):
    writer.import_log(played(Plan(game="take5", seats=("ann", "bo"), league="a")), "a test")
    monkeypatch.setattr(effects, "local_day", lambda _at: "1999-12-31")
    move(writer, other)
    (game,) = season_of(other, Scope(league="a")).games
    assert (game,) == season_of(writer, Scope(league="a")).games and game.unrated == "it is imported"


def test_the_file_gives_away_no_other_league(console, writer):
    secret = reported(writer, {"Zed": 1, "Bo": 2}, league="Winter")
    console.run("void", secret.ref.id, "--reason", "cheating")
    console.run("rename", "Zed", "Zadie")
    text = save(console).read_text()
    assert [word for word in ("Winter", "Zed", "Zadie", "cheating", "friendly", secret.ref.id) if word in text] == []


def test_a_rename_never_moves_another_league(console, there, other):
    reported(other, {"Anne": 1, "Zed": 2}, league="Winter")
    console.run("rename", "Anne", "Ann")
    journal = there.json("journal")
    refusal = there.refusal("import", FIXTURES / "take5.jsonl", save(console))
    assert "the games of 'Anne' in the league 'Winter' to 'Ann'" in refusal
    assert there.json("journal") == journal and len(there.json("list")) == 1
    there.run("rename", "Anne", "Ann")
    there.run("import", "spring.jsonl")
    assert there.json("standings", "spring") == console.json("standings", "spring")


def test_a_rename_here_does_not_change_a_table_as_it_arrives(console, there, other):
    reported(other, {"Bo": 1, "Zed": 2})
    there.run("rename", "Bo", "Bob")
    assert "its player 'Bo' as 'Bob'" in there.refusal("import", save(console))
    there.run("rename", "--end", "Bo")
    there.run("import", "spring.jsonl")


def test_what_was_undone_here_stays_undone(console, there):
    console.run("void", "two", "--reason", "a misdeal")
    there.run("import", save(console))
    there.run("restore", "two")
    assert "is here already" in there.run("import", "spring.jsonl").stdout


def test_histories_that_clash_are_refused(console, writer, there, other):
    there.run("import", save(console))
    for place, points in ((writer, 1), (other, 2)):
        record(place, sheet({"Ann": points, "Bo": 9}, league="Spring", replaces="one"))
    said = there.refusal("import", save(console))
    assert "correction of the game 'one'" in said and "clashes with a correction here" in said
    there.run("void", "last", "--reason", "theirs is right")
    there.run("import", "spring.jsonl")
    with closing(open_writer(str(console.folder / "third.db"))) as third:
        reported(third, {"Ann": 0, "Bo": 9}, id=writer.find("three").id)
    assert "with a different history" in console.refusal("--db", "third.db", "import", "spring.jsonl")
    assert len(console.json("--db", "third.db", "list")) == 1


def test_a_league_with_no_ended_game_has_nothing_to_move(writer, other):
    writer.create(Plan(game="take5", seats=("ann", "bo"), league="a"))
    with pytest.raises(GamestoreError, match="no game of the league"):
        move(writer, other)


def test_a_log_that_came_alone_stays_unrated(console, there):
    console.run("export", "one", "--format", "log", "-o", "one.jsonl")
    assert "leave out 1 game" in there.run("import", "one.jsonl", save(console)).stderr


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda lines: lines[:1], "is missing"),
        (lambda lines: lines[:-1], "fails its audit"),
        (lambda lines: [lines[0].replace("[3,10,10,20]", "[4,10,10,20]"), *lines[1:]], "was changed"),
        (lambda lines: [lines[0][:200], *lines[1:]], "line 1: this is not a proof"),
        (lambda lines: [*lines[:2], lines[2][:30]], "line 3: it is cut short"),
        (lambda lines: lines * 2, "a second league starts here"),
    ],
)
def test_a_damaged_file_stores_nothing(console, there, change, cause):
    file = save(console)
    file.write_text("\n".join(change(file.read_text().splitlines())))
    assert cause in there.refusal("import", file)
    assert there.json("list") == []


def test_a_file_may_be_saved_again_by_an_editor(console, there):
    file = save(console)
    lines = [json.dumps(json.loads(line), sort_keys=True) for line in file.read_text().splitlines()]
    file.write_text("\r\n".join(lines) + "\r\n\r\n", encoding="utf-16")
    assert "3 new games" in there.run("import", file).stdout


def test_the_limit_is_for_all_the_files_together(console, there, monkeypatch):
    monkeypatch.setattr(importing, "LARGEST_IMPORT", save(console).stat().st_size + 1)
    assert "for all the files together" in there.refusal("import", "spring.jsonl", "spring.jsonl")


def test_a_server_takes_and_gives_a_league_only_with_its_key(console, there, tmp_path):
    files = (save(console), *[FIXTURES / "take5.jsonl"] * 3)  # more than any other route takes
    with InThread(tmp_path / "there.db", key="sesame") as server:
        at = ("--server", server.url)
        assert "needs its key for importing" in there.refusal(*at, "import", *files)
        assert "3 new games" in there.run(*at, "import", *files, "--key", "sesame").stdout
        assert there.json(*at, "standings", "spring") == console.json("standings", "spring")
        assert "needs its key for exporting" in there.refusal(*at, "export", *SPRING)
        assert there.run(*at, "export", *SPRING, "--key", "sesame").stdout == there.run("export", *SPRING).stdout
