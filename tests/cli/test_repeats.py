"""No word of a command is dropped or changed, as when an option is given twice."""

import os
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import click
import pytest

from gamestore.cli import main
from gamestore.cli.main import COMMANDS, gamestore
from gamestore.cli.repeats import SETTINGS
from tests.console import Console, duel_deck

OPTIONS = [
    (name, option)
    for name in COMMANDS
    for option in gamestore.get_command(click.Context(gamestore), name).params
    if isinstance(option, click.Option) and not (option.is_flag or option.multiple)
]


@pytest.fixture
def console(tmp_path):
    return Console(tmp_path)


@pytest.mark.parametrize(
    ("command", "flag"), [(name, option.opts[-1]) for name, option in OPTIONS if option.opts[-1] not in SETTINGS]
)
def test_two_values_are_wrong_usage_and_nothing_is_done(console, command, flag):
    done = console.run(command, flag, "1", f"{flag}=2", status=2)
    assert f"{flag} takes one value, but got '1' and '2'; give it once." in done.stderr
    assert f"gamestore {command} --help" in done.stderr or f"gamestore {command} -h" in done.stderr
    assert list(console.folder.iterdir()) == []


def test_every_setting_is_an_option_and_none_is_a_file():
    settings = [option for _, option in OPTIONS if option.opts[-1] in SETTINGS]
    assert {option.opts[-1] for option in settings} == SETTINGS
    assert not any(isinstance(option.type, click.Path) for option in settings)


@pytest.mark.parametrize(
    "words",
    [
        "audit last --scores wrong.txt --scores right.txt",
        "new take5 --deck a.txt --tactics --deals 2 --deck b.txt",
        "export last -oa.csv --output b.csv",
    ],
)
def test_no_file_is_dropped(console, words):
    assert "takes one value" in console.run(*words.split(), status=2).stderr


def test_the_same_value_twice_drops_nothing(console):
    deck = console.deck(duel_deck())
    console.run("new", "take5", "--seats", "ann,bo", "--deck", deck, "--deck", deck, "--json", "--json")
    assert console.json("show", "last")["rows"] == [[10], [20], [55], [60]]


def test_a_value_that_looks_like_the_option_is_not_a_repeat(console):
    assert console.json("list", "--player", "--player") == []


def test_a_command_overrides_the_settings_of_its_alias(console):
    alias = "--db a.db --color always --db b.db --color never new take5 --seats ann,bo --rules simple"
    console.run(*alias.split(), "--seats", "cy,di", "--rules", "official")
    shown = console.json("--db", "b.db", "show", "last")
    assert (shown["names"], shown["rules"]) == (["cy", "di"], "official")
    assert not (console.folder / "a.db").exists()


def test_words_stay_as_typed_on_windows(monkeypatch, capsys):
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(main, "gc", Mock())
    monkeypatch.setenv("word99", "oops")
    monkeypatch.setattr(sys, "argv", ["gamestore", "--color", "pa$word99"])
    with pytest.raises(SystemExit):
        main.run()
    assert "'pa$word99' is not one of" in capsys.readouterr().err
