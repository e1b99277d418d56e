"""bot:medium and bot:hard came after outside bots could take those names."""

import shlex
import sys

import pytest
from msgspec.structs import replace

import gamestore
from gamestore.errors import InputError
from gamestore.play.creation import OPENING, Plan, opening
from tests.console import Console

LAST_MOVE = "import json, sys\nfor line in sys.stdin: print(json.loads(line)['moves'][-1], flush=True)"
PROGRAM = "medium=" + shlex.join((sys.executable, "-c", LAST_MOVE))


def built_in(console, game):
    return console.events(game)[0]["data"].get("built_in")


def test_a_program_keeps_its_seat_through_a_pause_and_a_rematch(tmp_path):
    console = Console(tmp_path)
    left = console.lines(
        "play", "take5", "--name", "a", "--seats", "ann,bot:medium,bot:hard", "--bot", PROGRAM, answers="q"
    )
    assert left[-1].endswith("--bot medium=COMMAND")
    console.run("rematch", "a", "--name", "b")
    assert built_in(console, "a") == built_in(console, "b") == ["bot:hard"]
    assert console.json("show", "b")["waiting_for"] == [1, 2]


def test_without_a_program_the_built_in_bots_play_in_a_game_and_its_fork(tmp_path):
    console = Console(tmp_path)
    console.run("new", "take5", "--name", "a", "--seats", "bot:medium,bot:hard", "--deals", 1)
    console.run("fork", "a", "--turn", 8, "--name", "b")
    assert built_in(console, "b") == ["bot:medium", "bot:hard"]
    assert console.json("show", "b")["status"] == "finished"


def test_a_name_close_to_a_later_bots_is_no_slip(tmp_path):
    done = Console(tmp_path).run("new", "take5", "--seats", "ann,bot:median")
    assert "bot:median is not built in" in done.stderr


def test_a_function_keeps_its_name_unless_the_built_in_bot_is_seated_too():
    asked = []

    def hard(_view, answers):
        asked.append(answers)
        return answers[0]

    assert gamestore.simulate("take5", seats=[hard, "bot:greedy"], games=1, seed=1).names[0] == "bot:hard"
    assert len(asked) >= 10
    assert gamestore.simulate("take5", seats=[hard, "bot:hard"], games=1, seed=1).names == ("bot:hard-2", "bot:hard")


def test_a_log_cannot_mark_a_stranger_as_built_in():
    created = opening(Plan(game="take5", seats=("ann", "bot:mine")), "0" * 16, "0" * 64).created
    with pytest.raises(InputError, match="marked as built in"):
        OPENING.check((), replace(created, built_in=("bot:mine",)))
