import pytest

from tests.console import BOTS, Console

PEOPLE = "a,b,c,d"


@pytest.fixture
def console(tmp_path):
    console = Console(tmp_path)
    console.run("new", "take5", "--name", "parent", "--seats", BOTS, "--deals", 2, "--seed", 1)
    return console


@pytest.mark.parametrize("turn", [0, 4, 13])
def test_a_fork_starts_from_its_parents_position_with_the_same_hands(console, turn):
    child = console.json("fork", "parent", "--turn", turn, "--name", "child", "--seats", PEOPLE)
    then, now = console.json("show", "parent", "--turn", turn), console.json("show", "child", "--reveal")
    assert [now[key] for key in ("turn", "rows", "hands", "scores")] == [
        then[key] for key in ("turn", "rows", "hands", "scores")
    ]
    assert (child["parent"], child["labels"]) == ({"id": then["id"], "turn": turn}, ["forked"])
    assert f"This game is forked from {then['id']} after turn {turn}." in console.lines("show", "child")


def test_a_forks_later_deals_are_its_own(console):
    console.run("fork", "parent", "--turn", 10, "--name", "child", "--seats", PEOPLE)
    deals = [
        [event["data"] for event in console.events(game, "--reveal") if event["type"] == "cards_dealt"]
        for game in ("parent", "child")
    ]
    assert deals[0][0] == deals[1][0] and deals[0][1] != deals[1][1]


@pytest.mark.parametrize("game", ["take5", "match15"])
def test_a_fork_of_a_fork_audits_without_its_ancestors(console, game):
    console.run("new", game, "--seats", BOTS)
    console.run("fork", "last", "--turn", 3)
    assert console.json("fork", "last", "--turn", 7)["status"] == "finished"
    console.run("export", "last", "--format", "log", "-o", "fork.jsonl")
    assert console.json("--db", "elsewhere.db", "audit", "--log", "fork.jsonl")["ok"]


def test_a_fork_needs_a_turn_that_was_played_and_as_many_seats(console):
    assert "no turn 21" in console.refusal("fork", "parent", "--turn", 21)
    assert "needs 4 seats, not 2" in console.refusal("fork", "parent", "--turn", 2, "--seats", "a,b")
    assert len(console.json("list")) == 1
