"""Final totals, batches, replacements, ended renames and other rankings."""

import csv

import pytest

from gamestore.errors import GamestoreError
from gamestore.league import recording, snapshots
from gamestore.league.leagues import Scope, season_of, table_of
from gamestore.play.effects import fresh_id
from gamestore.web.protocol.sheets import NewSheet
from tests.console import Console
from tests.league.season import reported
from tests.web.server.tables import InThread


def sheet(scores, day="2026-01-09", game="take5", **fields):
    return NewSheet(fresh_id(), game, tuple(scores), day, totals=tuple(scores.values()), **fields)


def record(writer, *sheets):
    return recording.record(writer, recording.prepared(writer, [one.report() for one in sheets]))


def games_by_player(console, *words):
    return {row["player"]: row["games"] for row in console.json("standings", *words)}


def test_final_totals_are_a_game_without_deals(console, writer):
    record(writer, sheet({"Ann": 180, "Bo": 41}, name="totals", league="old"))
    assert "no deals were given" in console.run("audit", "totals").stdout
    assert "Only the final totals" in console.run("replay", "totals").stdout
    assert [row["points"] for row in csv.DictReader(console.lines("results", "--league", "old"))] == ["180", "41"]
    assert len(console.lines("results", "--league", "old", "--per", "deal")) == 1
    assert [row["mean"] for row in console.json("stats", "--league", "old")] == [41, 180]


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        (sheet({"Ann": -1, "Bo": 2}), "Game 2: The result cannot be right"),
        (sheet({"Ann": 15, "Bo": 20, "Cy": 0, "Di": 0}, game="match15"), "never has 20"),
        (sheet({"Ann": 1, "Bo": 2}, deals=((1, 2),)), "only final totals"),
        (sheet({"Ann": 1, "Bo": 2}, name="first"), "already a game called"),
        (sheet({"Ann": 1, "Bo": 2}, replaces="last"), "record it by itself"),
    ],
)
def test_one_bad_game_stores_none(writer, last, cause):
    with pytest.raises(GamestoreError, match=cause):
        record(writer, sheet({"Ann": 1, "Bo": 2}, name="first"), last)
    assert writer.named("first") is None


def test_a_replacement_rates_as_if_it_had_been_right_at_first(any_writer, any_database, tmp_path, monkeypatch):
    monkeypatch.setattr(snapshots, "GAMES_BETWEEN", 2)
    console, right, later = Console(tmp_path), {"Ann": 9, "Bo": 8, "Cy": 30}, {"Ann": 1, "Bo": 20, "Cy": 5}
    console.env["GAMESTORE_DB"] = str(any_database)
    record(any_writer, sheet(right, league="true"), sheet(later, league="true"))
    record(any_writer, sheet({"Ann": 7, "Bo": 8, "Cy": 30}, league="a", name="slip"), sheet(later, league="a"))
    record(any_writer, sheet({"Ann": 8, "Bo": 8, "Cy": 30}, league="a", name="again", replaces="slip"))
    record(any_writer, sheet(right, league="a", name="right", replaces="again"))
    for _ in range(2):
        assert table_of(any_writer, Scope(league="a")) == table_of(any_writer, Scope(league="true"))
        console.run("audit")
        console.run("reindex")
    assert [game.replaced for game in season_of(any_writer, Scope(league="a")).games] == [True, True, False, False]

    with pytest.raises(GamestoreError, match="counts in that one's place"):
        record(any_writer, sheet(right, league="a", name="twice", replaces="slip"))
    assert "void it first" in console.refusal("restore", "slip")
    console.run("void", "right", "--reason", "it was right at first")
    console.run("restore", "slip")
    assert "void it first" in console.refusal("restore", "right")
    assert "replace slip" in console.run("corrections").stdout


@pytest.mark.parametrize(("old", "new"), [("a", "b"), ("a", None), (None, "b")])
def test_a_replacement_stays_in_its_league(writer, old, new):
    scores = {"Ann": 1, "Bo": 2}
    record(writer, sheet(scores, name="slip", league=old))
    with pytest.raises(GamestoreError, match="void it, and record it again"):
        record(writer, sheet(scores, name="moved", league=new, replaces="slip"))
    assert writer.named("moved") is None
    record(writer, sheet(scores, league=old and old.upper(), replaces="slip"))


def test_a_replacement_keeps_the_options_that_are_not_given(tmp_path):
    console = Console(tmp_path)
    (tmp_path / "a.csv").write_text("Ann,Bo\n3,9\n")
    old = console.json("record", "take5", "a.csv", "--name", "old", "--target", 50)
    new = console.json("record", "take5", "a.csv", "--replaces", "old", "--tactics")
    assert new["options"] == {**old["options"], "tactics": True}


def test_a_dry_run_notes_and_refuses_as_a_real_one_does(console, writer, tmp_path):
    (tmp_path / "a.csv").write_text("Ann,Bo\n3,9\n")
    record(writer, sheet({"Ann": 1, "Bo": 2}, name="slip"))
    record(writer, sheet({"Ann": 2, "Bo": 2}, name="right", replaces="slip"))
    before = console.json("journal")
    with InThread(tmp_path / "games.db") as server:
        for where in ((), ("--server", server.url)):
            words = (*where, "record", "take5", "a.csv", "--dry-run")
            assert "already a game called" in console.refusal(*words, "--name", "right")
            assert "counts in that one's place" in console.refusal(*words, "--replaces", "slip")
            assert "close to 'Spring'" in console.run(*words, "--league", "Sprng").stderr
            assert "Receipt" not in console.run(*words, "--replaces", "right").stdout
    assert console.json("journal") == before


def test_too_many_games_at_once_are_refused(writer, tmp_path):
    console, words = Console(tmp_path), ("record", "take5", "a.csv", "--rows", "games")
    with pytest.raises(GamestoreError, match="From 1 to 500 games"):
        record(writer, *(sheet({"Ann": 1, "Bo": 2}) for _ in range(501)))
    (tmp_path / "a.csv").write_text("Ann,Bo\n" + "3,70\n" * 501)
    assert "the limit is 500" in console.refusal(*words)
    (tmp_path / "a.csv").write_text(f"{'A' * 20},{'B' * 20}\n" + "3,70\n" * 500)
    with InThread(tmp_path / "games.db") as server:
        assert "in 64,000 bytes" in console.refusal("--server", server.url, *words)
    assert console.json("list") == []


def test_an_ended_rename_leaves_the_games_so_far(writer, tmp_path):
    console = Console(tmp_path)
    reported(writer, {"Sam": 1, "Bo": 2}, name="early")
    reported(writer, {"Sammy": 1, "Bo": 2})
    console.run("rename", "Sammy", "Sam")
    console.run("rename", "Sam", "Samantha")
    console.run("rename", "--end", "sam")
    assert "no rename to end" in console.refusal("rename", "--end", "Sam")
    reported(writer, {"Sam": 1, "Sammy": 2})
    record(writer, sheet({"Sam": 3, "Bo": 2}, replaces="early"))
    assert games_by_player(console) == {"Samantha": 3, "Bo": 2, "Sam": 1}
    assert len(console.lines("results", "--player", "Sam")) == 3
    assert console.json("standings", "--player", "Samantha")["names"] == ["Sam", "Sammy"]
    console.run("rename", "Samantha", "Sam")
    assert games_by_player(console) == {"Sam": 3, "Bo": 2}
    console.run("audit")


def test_standings_by_average_and_by_best_games(console, writer):
    def ranked(*words):
        return [(row["rank"], row["player"]) for row in console.json("standings", "spring", *words)]

    assert ranked("--by", "average")[:2] == [(1, "Cy"), (2, "Ann")]
    assert ranked("--best", "1") == [(1, "Ann"), (1, "Cy"), (1, "Bo"), (4, "Anne"), (5, "Di")]
    record(writer, sheet({"=Zoë": 15, "Bo": 0, "Cy": 0, "Di": 0}, game="match15", league="spring"))
    saved = console.run("standings", "spring.", "--format", "csv", "--bom").stdout_bytes
    means = {row["player"]: row["mean"] for row in csv.DictReader(saved.decode().splitlines())}
    assert saved.startswith(b"\xef\xbb\xbfrank,") and (means["'=Zoë"], means["Bo"]) == ("15.0", "")
    assert console.run("results", "--bom").stdout_bytes.startswith(b"\xef\xbb\xbfgame_id,")


def test_mending_on_a_server(console, tmp_path):
    def body(digit, **fields):
        return {"id": digit * 16, "game": "take5", "seats": ["Ann", "Bo"], "played_on": "2026-01-09", **fields}

    with InThread(tmp_path / "games.db") as server:
        batch = {"sheets": [body("1", totals=[3, 70]), body("2", deals=[[1, 2]], league="autumn")]}
        assert server.api("POST", "/sheets/batch", batch) == server.api("POST", "/sheets/batch", batch)
        entries, correction = f"/sheets/{'2' * 16}/entries", {"action": "correct", "deal": 1, "was": [1, 2]}
        server.api("POST", entries, {**correction, "turn": 1, "points": [1, 3]})
        server.api("POST", entries, {**correction, "turn": 2, "points": [4, 2]}, status=409)
        server.api("POST", "/sheets", body("3", deals=[[1, 2]], replaces="2" * 16), status=409)
        server.api("POST", "/sheets", body("3", deals=[[1, 3]], replaces="2" * 16))
        assert console.json("show", "2" * 16)["status"] == "abandoned"
        for _ in range(2):
            server.api("POST", "/sheets", body("4", totals=[4, 70], replaces="1" * 16))
        assert server.api("POST", "/club/rename/preview", {"old": "Cy", "new": "Bo"})["games_together"] == 2
        assert len(console.json("corrections")) == 1
        words = ("standings", "--by", "average", "--best", "2")
        assert console.json("--server", server.url, *words) == console.json(*words)
        saved = server.request("GET", "/api/v1/standings.csv?by=average&best=2")
        assert console.run(*words, "--format", "csv").stdout_bytes in saved
    console.run("audit")
