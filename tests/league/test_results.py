"""Flat tables and the SQL views, which reach the same figures by different roads."""

import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from gamestore.features import open_writer
from gamestore.games.reported.events import DealCorrected, DealReported, DealWithdrawn, ResultConfirmed
from gamestore.league import results
from gamestore.play.creation import Plan
from gamestore.play.reporting import Enter, Report
from tests.console import Console
from tests.evidence import FIXTURES, tamper
from tests.league.season import store_report
from tests.support import play_on
from tests.test_docs import blocks
from tests.web.server.serving import Served

SLIPS = (
    DealReported(3, (9, 9)),
    DealWithdrawn(3),
    DealCorrected(1, (20, 30)),
    DealReported(3, (1, 0)),
    ResultConfirmed(),
)


def report(writer, name, seats, deals, finished=True, **plan):
    plan = Plan(**{"game": "take5", "name": name, "seats": seats, "played_on": "2025-03-06", **plan})
    return store_report(writer, Report(plan, deals, finished))


def club_of(writer, folder, location):
    """Three reported games, of which one is void."""
    stream = report(writer, "one", ("Ann", "Bo"), ((2, 30), (0, 40)), finished=False, league="Spring")
    for entry in SLIPS:
        stream = writer.execute(stream, Enter(stream.state.outcome.turns, entry)).after
    report(writer, "two", ("ann", "Bo", "Cy"), ((50, 5, 5),), played_on="2025-04-01")
    report(writer, "wrong", ("Ann", "Cy"), ((99, 1),))
    console = Console(folder)
    console.env["GAMESTORE_DB"] = location
    console.run("void", "two", "--reason", "a slip")
    console.run("restore", "two")
    console.run("void", "wrong", "--reason", "a slip")
    return console


@pytest.fixture
def console(writer, tmp_path):
    return club_of(writer, tmp_path, str(tmp_path / "games.db"))


def table(console, columns, *words, before=()):
    rows = map(json.loads, console.lines(*before, "results", "--format", "jsonl", *words))
    return [tuple(row[column] for column in columns.split()) for row in rows]


def query(writer, sql):
    with writer.database.connection() as connection:
        return [tuple(row) for row in connection.exec_driver_sql(sql)]


def test_seats_have_one_name_each_and_no_void_game(console):
    console.run("rename", "Bo", "Bob")
    assert table(console, "name player played_as points rank win date labels") == [
        ("one", "Ann", "Ann", 21, 1, 1, "2025-03-06", "reported"),
        ("one", "Bob", "Bo", 70, 2, 0, "2025-03-06", "reported"),
        ("two", "Ann", "ann", 50, 3, 0, "2025-04-01", "reported"),
        ("two", "Bob", "Bo", 5, 1, 0.5, "2025-04-01", "reported"),
        ("two", "Cy", "Cy", 5, 1, 0.5, "2025-04-01", "reported"),
    ]
    assert table(console, "name labels", "--void")[-1] == ("wrong", "reported void")


def test_a_correction_counts_in_its_own_deal(console):
    found = table(console, "deal points total", "--per", "deal", "--league", "SPRING")
    assert found == [(1, 20, 20), (1, 30, 30), (2, 0, 20), (2, 40, 70), (3, 1, 21), (3, 0, 70)]


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("--since 2025-04-01", {"two"}),
        ("--until 2025-03-31", {"one"}),
        ("--player CY", {"two"}),
        ("--game match15", set()),
    ],
)
def test_filters(console, words, names):
    assert {name for (name,) in table(console, "name", *words.split())} == names


def test_pages_neither_lose_nor_repeat_a_game(console, monkeypatch):
    whole = console.lines("results", "--void")
    for games, rows in ((1, 100), (2, 1), (3, 3)):
        monkeypatch.setattr(results, "GAMES_A_PAGE", games)
        monkeypatch.setattr(results, "ROWS_A_PAGE", rows)
        assert console.lines("results", "--void") == whole and len(whole) == 8


def test_choices_are_hidden_until_the_game_ends(console, writer):
    stream = play_on(writer, writer.create(Plan(game="take5", name="on", seats=("a", "b"))).after, turns=3)
    console.run("move", "on", "--seat", 1, stream.state.game_state.hands[0][0])
    assert table(console, "choice", "--per", "choice", "--status", "playing") == []
    console.run("abandon", "on")
    chosen = [event["data"]["card"] for event in console.events("on") if event["type"] == "card_chosen"]
    found = table(console, "choice legal_moves", "--per", "choice", "--status", "abandoned")
    assert found == list(zip(map(str, chosen), (10, 10, 9, 9, 8, 8, 7), strict=True))


def test_names_stay_text_in_a_spreadsheet(console, writer, tmp_path):
    report(writer, "@odd", ("=1+1", 'Lee, "Al";-2'), ((3, 4),), league="+x")
    console.run("results", "--league", "+x", "-o", "out.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text(encoding="utf-8"))))
    assert [(row["name"], row["league"], row["player"]) for row in rows] == [
        ("'@odd", "'+x", "'=1+1"),
        ("'@odd", "'+x", 'Lee, "Al";\'-2'),
    ]


def test_a_damaged_game_leaves_the_file_as_it_was(console, tmp_path):
    (tmp_path / "out.csv").write_text("last week's")
    tamper(tmp_path / "games.db", "UPDATE events SET data = '{}' WHERE game_number = 2 AND seq = 4")
    assert "two is damaged" in console.refusal("results", "--per", "deal", "--format", "jsonl", "-o", "out.csv")
    assert (tmp_path / "out.csv").read_text() == "last week's"
    console.run("reindex")
    assert set(table(console, "name", "--per", "deal")) == {("one",)}


def test_a_server_gives_the_same_table_without_unlisted_games(console, writer, tmp_path):
    listed = console.lines("results", "--per", "deal", "--since", "2025-01-01")
    report(writer, "private", ("Di", "Ed"), ((3, 4),), unlisted=True, league="Spring")
    with Served(tmp_path / "games.db") as served:
        assert console.lines("--server", served.url, "results", "--per", "deal", "--since", "2025-01-01") == listed
        assert set(table(console, "name", "--league", "spring", before=("--server", served.url))) == {("one",)}
    assert ("private",) in table(console, "name")


def test_the_views_answer_the_manuals_queries_and_agree_with_results(any_writer, any_database, tmp_path):
    console = club_of(any_writer, tmp_path, any_database)
    assert [query(any_writer, sql) for sql in blocks("docs/results.md", "sql")] == [
        [("cy", 1, 1), ("ann", 2, 1), ("bo", 2, 1)],
        [("ann", "two", 1, 50), ("Bo", "one", 2, 40), ("Bo", "one", 1, 30)],
        [("bo", 2, 1), ("cy", 1, 0)],
    ]
    for plan in (Plan(game="match15"), Plan(game="take5", options={"deals": 3}), Plan(game="match15", simulated=True)):
        play_on(any_writer, any_writer.create(plan).after)
    any_writer.create(Plan(game="take5"))
    console.run("reindex")
    for view, columns in (("seat", "game_id seat points rank"), ("deal", "game_id seat deal points")):
        found = query(any_writer, f"SELECT {', '.join(columns.split())} FROM {view}s")
        assert sorted(found) == sorted(table(console, columns, "--per", view)) and len(found) > 12


def test_an_upgrade_keeps_a_view_that_the_owner_made(tmp_path):
    shutil.copy(FIXTURES / "1.0.0" / "games.sqlite", tmp_path / "games.db")
    with closing(sqlite3.connect(tmp_path / "games.db")) as connection:
        connection.execute("CREATE VIEW seats AS SELECT 'mine'")
    with closing(open_writer(str(tmp_path / "games.db"))) as writer:
        assert query(writer, "SELECT * FROM seats") == [("mine",)]


def test_a_misspelt_league_is_refused_and_not_an_empty_table(console):
    assert "no league 'Sprung'" in console.refusal("results", "--league", "Sprung")
