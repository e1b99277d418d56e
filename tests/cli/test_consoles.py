"""Terminals that take no escapes, or take them only when asked."""

import sys
from types import SimpleNamespace

import pytest

from gamestore.cli import main

pytestmark = pytest.mark.slow

pexpect = pytest.importorskip("pexpect")


def on_a_dumb_terminal(cli, *words):
    command, *rest = cli.words(*words)
    return pexpect.spawn(command, rest, cwd=cli.folder, env=cli.env | {"TERM": "dumb"}, encoding="utf-8", timeout=60)


def test_a_dumb_terminal_scrolls_a_hand_out_of_sight(cli):
    with on_a_dumb_terminal(cli, "play", "take5", "--seats", "ann,bo") as game:
        game.send("\nq\n")
        shown = game.read().replace("\r", "")
    assert "\033" not in shown and "\n" * 24 in shown.partition("Pass the keyboard to ann")[2]


def test_a_dumb_terminal_gets_a_replay_as_plain_lines(cli):
    cli.run("new", "take5", "--seats", "bot:greedy,bot:random", "--deals", 1)
    with on_a_dumb_terminal(cli, "replay", "last") as replay:
        shown = replay.read()
    assert "\033" not in shown and "Turn 10" in shown


def test_the_classic_windows_console_is_asked_to_take_escapes(monkeypatch):
    asked = []
    monkeypatch.setitem(sys.modules, "colorama", SimpleNamespace(just_fix_windows_console=lambda: asked.append(True)))
    monkeypatch.setattr(main, "sys", SimpleNamespace(platform="win32"))
    main._turn_on_escapes()
    assert asked
