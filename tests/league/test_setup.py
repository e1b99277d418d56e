import pytest

from gamestore.errors import MoveError
from gamestore.play.events import HintTaken
from tests.console import Console


def test_a_league_is_stored_and_filters_the_list(tmp_path):
    console = Console(tmp_path)
    console.run("new", "take5", "--name", "in", "--league", " Friday ")
    console.run("new", "take5", "--name", "out")
    assert [(game["name"], game["league"]) for game in console.json("list", "--league", "FRIDAY")] == [("in", "Friday")]
    assert not {"league", "no_hints"} & console.events("out")[0]["data"].keys()
    assert "cannot be empty" in console.refusal("new", "take5", "--league", " ")


def test_hints_can_be_turned_off(tmp_path, writer):
    console = Console(tmp_path)
    assert "Hints are turned off in this game." in console.lines("play", "take5", "--no-hints", answers="hq")
    shown = console.json("show", "last")
    assert shown["no_hints"] and shown["labels"] == []
    with pytest.raises(MoveError):
        writer.execute(writer.load(writer.find("last")).stream, lambda _: (HintTaken(1),))
