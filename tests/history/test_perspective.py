"""A command gives the same from a database and from a server."""

import itertools

import pytest

from gamestore.core.event import Event
from gamestore.game import EVERYTHING
from gamestore.play.creation import Plan
from gamestore.play.views.visibility import fields
from tests.console import Console
from tests.support import played
from tests.web.server.tables import InThread


def test_an_ended_game_looks_the_same_here_and_on_a_server(tmp_path):
    console = Console(tmp_path)
    console.run("new", "take5", "--name", "g", "--deals", 1, "--seats", "bot:greedy,bot:random")
    commands = (
        ("show", "--turn", 2),
        ("show", "--turn", 2, "--json"),
        ("replay",),
        ("log",),
        ("export", "--format", "csv"),
    )
    viewers = ((), ("--as", 1), ("--reveal",), ("--as", 1, "--reveal"))
    with InThread(tmp_path / "games.db", rate=100_000) as server:
        for (command, *flags), viewer in itertools.product(commands, viewers):
            words = (command, "g", *flags, *viewer)
            assert console.lines("--server", server.url, *words) == console.lines(*words), words


class Peeked(Event, frozen=True):
    type = "peeked"
    card: int


@pytest.mark.parametrize("game", ["match15", "take5"])
def test_an_event_that_nobody_has_named_shows_nothing(game):
    assert fields(played(Plan(game=game), turns=1).position, Peeked(55), EVERYTHING) == {}
