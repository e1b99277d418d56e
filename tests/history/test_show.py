import csv
import json

import pytest

from gamestore.play.creation import Plan
from tests.console import BOTS, Console, duel_deck
from tests.support import play_on


@pytest.fixture
def console(tmp_path):
    """With `duel`, in which ann has chosen 22 in the second turn."""
    console = Console(tmp_path)
    deck = console.deck(duel_deck())
    console.run("play", "take5", "--name", "duel", "--seats", "ann,bo", "--deck", deck, answers=[21, 61, 22])
    return console


def test_list_is_newest_first_and_can_be_filtered(console):
    console.run("new", "match15", "--name", "bots", "--seats", BOTS)
    console.run("new", "take5", "--name", "solo", "--seats", "annie,bot:greedy")

    def names(*words):
        return [game["name"] for game in console.json("list", *words)]

    assert names() == ["solo", "bots", "duel"]
    assert names("--game", "take5") == names("--status", "playing") == ["solo", "duel"]
    assert names("--player", "ann") == ["duel"]
    assert names("--limit", 1) == ["solo"]
    assert "raise --limit" in console.run("list", "--limit", 2).stderr
    assert console.lines("list")[-1].endswith("ann: 0, bo: 0 (stacked)")


def test_an_empty_database_says_how_to_start(tmp_path):
    console = Console(tmp_path)
    assert console.json("list") == console.json("stats") == []
    assert "gamestore play" in console.run("list").stdout
    assert "gamestore play" in console.refusal("show", "last")


def test_an_unfinished_game_shows_only_what_the_viewer_may_see(console):
    public = console.json("show", "duel")
    assert (public["status"], public["turn"], public["winners"], public["waiting_for"]) == ("playing", 1, [], [2])
    assert public["seen"] == [10, 20, 21, 55, 60, 61]
    assert not {"hand", "hands", "choice", "choices"} & set(public)
    own = console.json("show", "duel", "--as", 2)
    assert own["hand"] == list(range(62, 71)) and not {"hands", "choice", "choices"} & set(own)
    assert console.json("show", "duel", "--reveal")["choices"] == [22, None]
    assert "holds" not in console.run("show", "duel").stdout
    assert "has chosen 22(5)" in console.run("show", "duel", "--as", 1).stdout


def test_an_ended_game_shows_everything_at_any_turn(console):
    console.run("abandon", "duel")
    start = console.json("show", "duel", "--turn", 0)
    assert (start["turn"], start["rows"]) == (0, [[10], [20], [55], [60]])
    assert start["hands"] == [[1, *range(21, 30)], list(range(61, 71))]


def test_the_log_hides_cards_the_secret_and_the_hashes_until_asked(console):
    public, everything = console.events("duel"), console.events("duel", "--reveal")
    assert [event["seq"] for event in public] == list(range(1, 11))
    assert (public[1]["data"], public[-1]["data"]) == ({}, {"seat": 1})
    assert not any("hash" in event or "hands" in event["data"] for event in public)
    assert console.events("duel", "--as", 1)[-1]["data"] == everything[-1]["data"] == {"seat": 1, "card": 22}
    assert all("hash" in event for event in everything)
    assert console.lines("log", "duel")[-1].split()[2:] == ["card_chosen", "seat=1"]


def test_exports_hold_what_the_log_shows(console):
    document = json.loads(console.run("export", "duel", "--format", "json").stdout)
    assert document["log"] == console.events("duel")
    console.run("export", "duel", "--format", "csv", "-o", "duel.csv")
    rows = list(csv.DictReader((console.folder / "duel.csv").read_text().splitlines()))
    assert [row["type"] for row in rows] == [event["type"] for event in document["log"]]
    assert (rows[-1]["player"], rows[-1]["card"]) == ("ann", "")


@pytest.mark.parametrize(
    "setup",
    [
        "match15",
        "match15 --seats ann,bot:greedy,bo,bot:random",
        "take5 --seats ann,bot:greedy,bo --rules official --deals 2",
    ],
)
def test_a_piped_replay_prints_what_play_printed(tmp_path, writer, setup):
    console = Console(tmp_path)
    # A rehearsal with the same seed gives a list of answers that are all legal.
    console.run("new", *setup.split(), "--seed", 3)
    answers = []
    while (shown := console.json("show", "last"))["status"] == "playing":
        seat, view = shown["waiting_for"][0], writer.load(writer.find("last")).stream.state
        answers.append(view.game.moves(view.game_state, seat)[len(answers) % 2 - 1].answer)
        console.run("move", "last", "--seat", seat, answers[-1])
    printed = console.lines("--color", "always", "play", *setup.split(), "--seed", 3, answers=answers)
    end = next(index for index, line in enumerate(printed) if line.startswith("Receipt: "))
    assert console.lines("--color", "always", "replay", "last") == printed[:end]


def test_a_replay_can_be_cut_to_some_turns_and_one_seats_view(console, writer):
    play_on(writer, writer.create(Plan(game="take5", seats=("cy", "di"))).after)
    lines = console.lines("replay", "last", "--from", 3, "--to", 4, "--as", 2)
    assert [line.split(":")[0] for line in lines if line.startswith("Turn")] == ["Turn 3", "Turn 4"]
    assert {line.split(",")[0] for line in lines if line.endswith("?")} == {"di"}


def test_the_replay_of_an_unfinished_game_shows_no_hand(console):
    assert "Turn 1: ann plays 21, bo plays 61." in console.lines("replay", "duel")
    assert "22(5)" not in console.run("replay", "duel").stdout
    assert "22(5)" not in console.run("replay", "duel", "--as", 2).stdout
    assert "22(5)" in console.run("replay", "duel", "--as", 1).stdout
