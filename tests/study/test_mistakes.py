from types import SimpleNamespace

import pytest

from gamestore.play.creation import Plan
from gamestore.play.decisions import abandon
from gamestore.play.views.summary import Filter
from gamestore.study import mistakes
from gamestore.study.choices import ONE_CORE
from gamestore.study.mistakes import Studied, improvement, recent_games
from tests.support import play_on


def game_losing(*losses):
    return Studied("", None, tuple(SimpleNamespace(loss=loss, mistake=False) for loss in losses))


@pytest.mark.parametrize(
    ("means", "direction"),
    [((3, 3, 1, 1), "falling"), ((1, 1, 3, 3), "rising"), ((2, 2.1, 2, 1.9), "level"), ((3, 2, 1), None)],
)
def test_only_a_change_beyond_the_noise_has_a_direction(means, direction):
    found = improvement([game_losing(mean - 1, mean, mean + 1) for mean in means])
    assert (found.losses, found.direction) == (means, direction)


def test_recent_games_are_the_newest_that_have_ended_within_the_budget(writer, monkeypatch):
    for name in "abcd":
        stream = play_on(writer, writer.create(Plan(game="take5", name=name, seats=("bo", "ann"))).after, turns=1)
        if name != "d":
            writer.execute(stream, abandon)
    monkeypatch.setattr(mistakes, "MOST_TURNS", 2)
    games = recent_games(writer, Filter(player="ann"), ONE_CORE)
    assert [(game.name, [choice.seat for choice in game.choices]) for game in games] == [("b", [2]), ("c", [2])]
