"""The source has no loops, and its imports run downward only."""

import ast
import re
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from gamestore.play.creation import Plan
from tests.support import ROOT

FILES = sorted(file for top in ("gamestore", "cli", "migrations") for file in (ROOT / top).rglob("*.py"))
# From the bottom up. A module may import from its own layer and from those before it.
LAYERS = (
    ("errors", "text", "sequences", "containers"),
    ("core",),
    ("game",),
    ("games",),
    ("play",),
    ("contract", "parallel"),
    ("files",),
    ("store",),
    ("league", "gathering"),
    ("history",),
    ("study",),
    ("features",),
    ("web",),
    ("library",),
    ("rl",),
    ("cli", "migrations"),
)
HEIGHTS = {name: height for height, names in enumerate(LAYERS) for name in names}


def module_of(file):
    parts = file.relative_to(ROOT).with_suffix("").parts
    return parts if parts[0] == "gamestore" else ("gamestore", *parts)


def imports_of(file):
    package = ".".join(module_of(file)[:-1])
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from ((*source.split("."), alias.name) for alias in node.names)


@pytest.fixture(scope="module")
def imports():
    """Every (importer, imported), without the package's own front door."""
    return [(module_of(file), name) for file in FILES if module_of(file)[1] != "__init__" for name in imports_of(file)]


def test_the_manuals_layout_names_every_layer():
    layout = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").partition("## Layout")[2].partition("\n## ")[0]
    places = " ".join(re.findall(r"^\| (`.*?) \|", layout, re.MULTILINE))
    assert set(re.findall(r"(\w+)(?:/|\.py)`", places)) == set(HEIGHTS)


def test_the_source_has_no_loops():
    loops = [
        f"{file}:{getattr(node, 'target', node).lineno}"
        for file in FILES
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.For | ast.AsyncFor | ast.While | ast.comprehension)
    ]
    assert FILES and loops == []


def test_every_module_has_a_layer():
    assert {module_of(file)[1] for file in FILES} - {"__init__"} <= set(HEIGHTS)


def test_imports_run_downward(imports):
    own = [(module, name) for module, name in imports if name[0] == "gamestore"]
    assert own and [(module, name) for module, name in own if HEIGHTS[name[1]] > HEIGHTS[module[1]]] == []


def test_the_client_and_the_server_share_only_the_protocol(imports):
    assert [(module, name) for module, name in imports if {module[2:3], name[2:3]} == {("client",), ("server",)}] == []


def test_there_is_no_circle_of_imports(imports):
    modules = {module_of(file) for file in FILES}
    graph = defaultdict(set)
    for module, name in imports:
        graph[module] |= {name, name[:-1], (*name, "__init__"), (*name[:-1], "__init__")} & modules - {module}
        graph[module] -= {(*module[:depth], "__init__") for depth in range(len(module))}  # its own packages
    assert len(list(TopologicalSorter(graph).static_order())) > 100


def test_a_revision_does_not_change_when_the_code_does(imports):
    used = {name[0] for module, name in imports if module[1:3] == ("migrations", "versions")}
    assert "alembic" in used and "gamestore" not in used


def test_the_core_knows_nothing_of_games():
    words = re.compile(r"\bgames?\b|\bGAME\b|imported|MoveError|gamestore audit", re.IGNORECASE)
    assert [file.name for file in (ROOT / "gamestore/core").glob("*.py") if words.search(file.read_text())] == []


def test_no_module_lies_beside_a_package_of_nearly_its_name():
    """`game.py` is a released name."""
    packages = {(file.parent.parent, file.parent.name.rstrip("s")) for file in FILES}
    assert [file.name for file in FILES if (file.parent, file.stem.rstrip("s")) in packages] == ["game.py"]


def test_the_command_line_has_no_sql(imports):
    assert [module for module, name in imports if module[1] == "cli" and name[0] == "sqlalchemy"] == []


def test_only_the_list_of_games_names_a_game(imports):
    reaching_in = [
        (module, name)
        for module, name in imports
        if name[:2] == ("gamestore", "games")
        and name[2] in ("match15", "take5")
        and module[1:3] not in (name[1:3], ("games", "__init__"))
    ]
    assert reaching_in == []


def test_only_the_command_line_can_make_a_program_run(imports):
    assert {module[1:] for module, name in imports if name[0] == "subprocess"} == {("play", "outside_bots")}
    users = {module[1] for module, name in imports if name[:3] == ("gamestore", "play", "outside_bots")}
    assert users == {"cli"}


def loaded_by(cli, *words):
    code = "import sys, atexit; atexit.register(lambda: print(*sys.modules)); from gamestore.cli.main import run; run()"
    done = subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True, env=cli.env, check=True)
    return set(done.stdout.splitlines()[-1].split())


def test_help_loads_no_game_and_no_database(cli):
    loaded = loaded_by(cli, "--help")
    assert "click" in loaded and not loaded & {"sqlalchemy", "msgspec", "gamestore.games", "gamestore.contract.plugins"}


def test_a_move_loads_none_of_the_slow_libraries_that_it_does_not_need(cli, writer):
    stream = writer.create(Plan(game="take5")).after
    loaded = loaded_by(cli, "move", "last", "--seat", "1", str(stream.state.game_state.hands[0][0]))
    assert "sqlalchemy" in loaded and not loaded & {"alembic", "numpy", "rich", "openskill"}
