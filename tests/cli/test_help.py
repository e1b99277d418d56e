import shlex

import pytest

from gamestore.cli.main import COMMANDS, gamestore
from tests.console import Console


@pytest.fixture
def console(tmp_path):
    return Console(tmp_path)


@pytest.mark.parametrize("name", [None, *COMMANDS])
def test_help_fits_80_columns_and_its_examples_parse(console, name):
    lines = console.lines(*filter(None, (name, "--help")))
    assert max(map(len, lines)) <= 80
    assert not any("<=x" in line for line in lines)
    examples = [
        shlex.split(line.split(" > ")[0].split(" | ")[0]) for line in lines if line.startswith("    gamestore ")
    ]
    assert examples
    for _, *words in examples:
        root = gamestore.make_context("gamestore", list(words))
        used = next(word for word in words if word in COMMANDS)
        parsed = gamestore.get_command(root, used).make_context(used, words[words.index(used) + 1 :], root)
        assert parsed.args == []
        assert name in (None, used)


def test_help_gives_a_numbers_default_but_not_its_range(console):
    assert "At most this many games.  [default: 50]" in " ".join(map(str.strip, console.lines("list", "--help")))


def test_playing_replaying_and_auditing_come_first_and_each_summary_is_one_line(console):
    lines = console.lines("--help")
    listing = [line for line in lines[lines.index("Playing:") :] if line]
    assert [line for line in listing if line.endswith(":")][:3] == ["Playing:", "Replaying:", "Auditing:"]
    assert [line.split()[0] for line in listing if line.startswith(" ")] == list(COMMANDS)


def test_version(console):
    assert console.run("--version").stdout.startswith("gamestore 1.")


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_the_completion_script_calls_the_command_back(console, shell):
    assert f"_GAMESTORE_COMPLETE={shell}_complete" in console.run("completion", shell).stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("res", ["resume", "results", "restore"]),
        ("--c", ["--color"]),
        ("play t", ["take5"]),
        ("play take5 --ta", ["--target", "--tactics"]),
        ("play take5 --rules o", ["official"]),
        ("show l", ["last", "lunch"]),
    ],
)
def test_completion_offers_commands_options_and_games(console, typed, offered):
    console.run("new", "take5", "--name", "lunch")
    words = {"COMP_WORDS": f"gamestore {typed}", "COMP_CWORD": str(len(typed.split()))}
    console.env |= {"_GAMESTORE_COMPLETE": "bash_complete", **words}
    assert console.lines() == [f"plain,{word}" for word in offered]
