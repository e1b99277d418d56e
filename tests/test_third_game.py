"""The architecture's proof: one more entry in the list of games, and everything else works."""

import csv
import sys

import pytest

from gamestore.games import GAMES
from tests.console import Console
from tests.server.serving import Served
from tests.support import ROOT
from tests.third_game import DUEL


@pytest.fixture
def console(tmp_path, monkeypatch):
    monkeypatch.setitem(GAMES, "duel", DUEL)
    return Console(tmp_path)


@pytest.fixture
def play(console):
    """Ann holds 2 and 9. The bot plays its 7, and then its 4."""
    setup = ("--name", "g", "--turns", 2, "--seats", "ann,bot:greedy", "--deck", console.deck([2, 9, 4, 7]))
    return console.lines("play", "duel", *setup, answers=[9, "junk", 2])


def test_it_plays(console, play):
    assert [line for line in play if line.endswith("hits.")] == ["ann hits.", "bot:greedy hits."]
    assert console.json("show", "g")["winners"] == [1, 2]
    assert console.json("show", "g", "--turn", 1)["scores"] == [1, 0]


def test_it_replays(console, play):
    assert console.lines("replay", "g", "--from", 1, "--to", 1) == ["Which of (2, 9)?", "ann hits."]


def test_it_audits(console, play):
    (game,) = console.json("audit", "g")["games"]
    assert game["ok"]
    assert [(line["turn"], line["seat"], line["cards"]) for line in game["ledger"]] == [
        (1, 1, ["9", "7"]),
        (2, 2, ["2", "4"]),
    ]


def test_it_exports_and_imports(console, play):
    assert console.lines("export", "g")[1:] == ["Player_1 = 1.0;", "Player_2 = 1.0;", "Player 1 and Player 2 win!"]
    rows = csv.DictReader(console.lines("export", "g", "--format", "csv"))
    assert [row["player"] for row in rows if row["points"]] == ["ann", "bot:greedy"]
    assert "ann hits." in console.run("export", "g", "--format", "html").stdout
    console.run("export", "g", "--format", "log", "-o", "g.jsonl")
    console.run("--db", "other.db", "import", "g.jsonl")
    assert console.json("--db", "other.db", "show", "g")["scores"] == [1, 1]


def test_it_forks_and_is_counted(console, play):
    console.run("fork", "g", "--turn", 0, "--name", "other-way")
    console.run("resume", "other-way", answers=[2, 9])
    assert [(row["game"], row["games"]) for row in console.json("stats", "ann")] == [("duel", 2)]


def test_it_is_served(console):
    with Served(console.folder / "served.db", command=(sys.executable, str(ROOT / "tests/third_game.py"))) as served:
        assert "duel" in [kind["name"] for kind in served.api("GET", "/catalogue")["kinds"]]
        created = served.create("duel", options={"turns": 1}, deck=["9", "4"])
        with served.connect(created["invites"]["1"]) as seat:
            seat.answer("ready")
            assert seat.until(lambda state: state["question"])["view"]["hand"] == [9]
            seat.answer("9")
            assert seat.until(lambda state: state["receipt"])["game"]["winners"] == [1]
        assert console.json("--server", served.url, "audit", created["id"])["ok"]
