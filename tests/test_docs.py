"""The help explains every option, and the manual names only what exists and has true examples.

Each page's `console` blocks run in order in a scratch folder. In the output that they show, `...` stands for any text.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from gamestore.cli.main import COMMANDS, gamestore
from gamestore.games import GAMES
from gamestore.web.server.app import OPERATIONS
from gamestore_duel import DUEL
from tests.console import Console
from tests.support import COMMAND, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEEDS_A_SHELL = re.compile(r"[|<>;&$`*#]")
OPTION = re.compile(r"--[a-z][a-z-]*")
BENCHMARKS = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "tests/benchmarks").rglob("*.py"))


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text_of(page), re.DOTALL | re.MULTILINE)


def examples(page):
    """Each command, with the output that is shown for it."""
    for block in blocks(page, "console"):
        before, *commands = re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)
        assert before == "", "a console block starts with a command"
        yield from (command.partition("\n")[::2] for command in commands)


def agrees(shown, printed):
    """A line of just `...` may stand for no lines at all."""
    shown, printed = ("".join(f"{line.rstrip()}\n" for line in text.strip().splitlines()) for text in (shown, printed))
    # A Take5 board has single dots, and never three together.
    pattern = ".*?".join(map(re.escape, re.split(r"^\.\.\.\n|\.\.\.", shown, flags=re.MULTILINE)))
    return re.fullmatch(pattern, printed, re.DOTALL) is not None


def output_of(command, cli):
    if not NEEDS_A_SHELL.search(command):
        return Console(cli.folder).run(*shlex.split(command)[1:], status=None).output
    env = {**cli.env, "PATH": f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"}
    merged = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, shell=True, cwd=cli.folder, env=env, encoding="utf-8", timeout=120, **merged).stdout


def command_called(name):
    return gamestore.get_command(None, name) if name else gamestore


def options_of(command):
    parameters = command.get_params(click.Context(command, help_option_names=["--help"]))
    return {name for parameter in parameters for name in parameter.opts if name.startswith("--")} - {"--help"}


def prose_of(page):
    return re.sub(r"^```.*?^```$", "", text_of(page), flags=re.DOTALL | re.MULTILINE)


def links_in(page):
    """The file and the anchor of each link within the project."""
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors_in(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    dead = [(to, at) for to, at in links_in(page) if not to.exists() or (at and at not in anchors_in(to))]
    assert dead == []


def test_the_readme_leads_to_every_page():
    assert {page.resolve() for page in PAGES[1:]} <= {target for target, _ in links_in(PAGES[0])}


def test_the_table_of_commands_has_exactly_the_commands():
    table = re.search(r"^\| For \| Commands .*?\n\n", text_of("docs/commands.md"), re.DOTALL | re.MULTILINE)[0]
    assert re.findall(r"`(\w+)`", table) == list(COMMANDS)


@pytest.mark.parametrize("name", [None, *COMMANDS])
def test_a_commands_help_has_an_example_and_explains_every_option(name):
    command = command_called(name)
    assert f"gamestore {name or ''}" in re.sub(r"--server \S+ ", "", f"{command.help} {command.epilog}")
    options = [one for one in command.params if isinstance(one, click.Option)]
    assert [one.name for one in options if one.hidden or not one.help] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_option_that_the_prose_names_exists(page):
    """If it follows a command's name, it must be that command's."""
    known = {name: options_of(command_called(name)) | options_of(gamestore) | {"--help"} for name in COMMANDS}
    anywhere = set().union(*known.values(), re.findall(rf'"({OPTION.pattern})"', BENCHMARKS))
    for quote in re.findall(r"`([^`]+)`", prose_of(page)):
        words = quote.removeprefix("gamestore ").split()
        if words and (words[0] in known or words[0].startswith("--")):
            assert set(OPTION.findall(quote)) <= known.get(words[0], anywhere), quote


def test_every_route_that_the_api_page_names_exists():
    named = set(re.findall(r"`(GET|POST) (/\S+)`", text_of("docs/api.md")))
    assert named and named <= {(operation.method, operation.path) for operation in OPERATIONS}


def test_every_json_field_is_documented(tmp_path):
    console = Console(tmp_path)
    console.run("new", "match15", "--name", "m", "--seats", "bot:greedy,bot:greedy,bot:greedy,bot:greedy")
    console.run("new", "take5", "--name", "t", "--seats", "bot:greedy,ann")
    review, simulation = console.json("review", "m", "--seat", 1), console.json("simulate", "take5", "--games", 1)
    documents = (
        *(console.json("show", game, "--as", 1, "--reveal") for game in "mt"),
        *(review, *review["choices"], *review["seats"], simulation, *simulation["seats"]),
        *(*console.json("stats"), *console.events("m"), *console.json("audit", "m")["games"]),
    )
    documented = re.findall(r"`(\w+)`", text_of("docs/commands.md").partition("## JSON")[2])
    assert {field for document in documents for field in document} <= set(documented)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name)
def test_the_console_examples_print_what_they_show(page, cli, monkeypatch):
    if page.name == "new-game.md":
        monkeypatch.setitem(GAMES, "duel", DUEL)
    for command, shown in examples(page):
        assert command.startswith("gamestore "), f"only gamestore is run, so this belongs in an sh block: {command}"
        printed = output_of(command, cli)
        assert agrees(shown, printed), f"$ {command}\n{printed}"
        assert ("Error:" in printed) == ("Error:" in shown), f"$ {command}\n{printed}"


@pytest.mark.parametrize(
    ("shown", "printed", "expected"),
    [
        ("a ... c", "a b c", True),
        ("a\n...\nc", "a\nc", True),
        ("a\n...", "a\nb\nc", True),
        ("a", "a\nb", False),
        ("a.c", "abc", False),
        ("...\nb", "b\nc", False),
        ("", "a", False),
    ],
)
def test_only_three_dots_are_a_wildcard(shown, printed, expected):
    assert agrees(shown, printed) is expected


@pytest.mark.parametrize("page", ["docs/rules.md", "docs/architecture.md"])
def test_the_python_examples_hold(page):
    result = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


@pytest.mark.parametrize("setup", ["take5 --rules official", "match15"])
def test_the_ten_line_bot_plays_both_games(tmp_path, setup):
    (source,) = blocks("docs/bots.md", "python")
    assert len(source.splitlines()) == 10
    (tmp_path / "careful.py").write_text(source)
    seats = "bot:careful,bot:greedy,bot:greedy,bot:greedy"
    bot = f"careful={shlex.quote(sys.executable)} careful.py"
    console = Console(tmp_path)
    console.run("play", *setup.split(), "--seed", 1, "--seats", seats, "--bot", bot)
    assert console.json("show", "last")["status"] == "finished"
    asked = {event["type"] for event in console.events("last") if event["data"].get("seat") == 1}
    assert asked & {"row_chosen", "swap_chosen"}
