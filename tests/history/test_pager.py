"""The pager over a reviewed game, with its keys given in advance."""

from contextlib import nullcontext

import pytest

from gamestore.cli.history import pager, replay
from gamestore.cli.terminal.output import Terminal
from tests.console import Console, duel_deck


@pytest.fixture
def screens(monkeypatch, tmp_path):
    """Gives the console, and what the pager shows at first and after each key."""
    console = Console(tmp_path)

    def shown(keys, *words):
        presses = iter((*keys, "q"))
        with monkeypatch.context() as patch:
            patch.setattr(Terminal, "interactive", True)
            patch.setattr(replay, "takes_escapes", lambda: True)
            patch.setattr(pager, "single_keys", nullcontext)
            patch.setattr(pager, "pressed", lambda _seconds: (next(presses),))
            printed = console.run("replay", *words).stdout.replace(pager.CLEAR_LINE, "")
        return [screen.splitlines() for screen in printed.split(pager.HOME)[-len(keys) - 1 :]]

    return console, shown


def test_m_goes_from_mistake_to_mistake_and_shows_the_position_before_each(screens):
    console, shown = screens
    console.run("new", "take5", "--name", "lost", "--seed", 3, "--seats", "bot:greedy,ann")
    console.run("resume", answers=console.json("show", "lost", "--as", 2)["hand"][::-1])
    mistakes = [one for one in console.json("review", "lost", "--seat", 2)["choices"] if one["mistake"]]
    opening, *later = shown("mmMM", "lost", "--as", 2, "--review")
    assert opening[1] == "The worst moves:"
    for screen, choice in zip(later, (mistakes[0], mistakes[1], mistakes[0], mistakes[-1]), strict=True):
        assert screen[0].startswith(f"lost: turn {choice['turn']} of 10")
        assert f"ann chose {choice['played']}" in screen[1] and set(choice["drawing"]) <= set(screen)
        assert any(line.startswith("Loss weighs winning") for line in screen)
    assert ["round to the last mistake" in screen[0] for screen in later] == [False, False, False, True]


def test_an_abandoned_turn_is_not_counted(screens):
    console, shown = screens
    console.run(
        "play", "take5", "--name", "g", "--seats", "ann,bo", "--deck", console.deck(duel_deck()), answers=[21, 61, 22]
    )
    console.run("abandon", "g")
    assert [screen[0] for screen in shown("nn", "g")] == ["g: turn 0 of 1", "g: turn 1 of 1", "g: after turn 1"]
