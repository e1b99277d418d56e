"""The public names are documented, and their signatures are the recorded ones.

After adding a name, a member or an optional parameter, record it: `python -m tests.library.test_interface`.
A line that would go or change in any other way is a broken promise.
"""

import inspect
import re
from importlib import import_module
from pathlib import Path
from typing import get_origin

import pytest
from msgspec import Struct

from tests.support import ROOT

RECORDED = Path(__file__).with_name("interface.txt")
PAGES = {
    "gamestore": "python.md",
    "gamestore.rl": "rl.md",
    "gamestore.game": "new-game.md",
    "gamestore.contract": "new-game.md",
}
# Not part of the promise: they serve the built-in games, the page, environments and games with real cards.
INTERNAL = {"Game.legend", "Game.scoring", "Game.check_entry", "Game.is_reported", "Game.stand_in"}
INTERNAL |= {"Wording.paint", "Wording.move_name", "Wording.advice", "Wording.score_file", "Game.encoding"}


def public(module):
    return {name: getattr(import_module(module), name) for name in import_module(module).__all__}


def is_alias(value):
    return get_origin(value) is not None


def members(kind):
    """Its own methods and properties."""
    own = {name: getattr(member, "fget", member) for name, member in vars(kind).items() if not name.startswith("_")}
    return {name: member for name, member in own.items() if inspect.isfunction(member)}


def plain(signature):
    """Without modules, which may move, and alike on every Python."""
    bare = re.sub(r"\b(?:[a-z_0-9]+\.)+(?=\w)|[~']", "", str(signature))
    return re.sub(r"Optional\[(\w+\[.*?\])\]", r"\1 | None", bare)


def described(name, value):
    if inspect.isfunction(value):
        yield f"{name}{plain(inspect.signature(value))}"
    elif inspect.isclass(value) and not is_alias(value):
        yield f"class {name}({', '.join(base.__name__ for base in value.__bases__)})"
        if issubclass(value, Struct):
            for place, field in enumerate(inspect.signature(value).parameters.values(), 1):
                where = "by name" if field.kind is field.KEYWORD_ONLY else f"in place {place}"
                need = "required" if field.default is field.empty else "optional"
                yield f"{name}.{field.name} is {need}, {where}: {plain(inspect.formatannotation(field.annotation))}"
        for member, function in members(value).items():
            call = "property " if isinstance(vars(value)[member], property) else ""
            yield f"{name}.{member} {call}{plain(inspect.signature(function))}"
    else:
        yield f"{name} = {plain(value)}"


def interface():
    lines = [(module, line) for module in PAGES for pair in public(module).items() for line in described(*pair)]
    return [f"{module}: {line}" for module, line in lines if line.split()[0] not in INTERNAL]


def test_no_signature_has_changed():
    assert interface() == RECORDED.read_text().splitlines()


@pytest.mark.parametrize("module", PAGES)
def test_every_name_is_in_the_manual_and_has_a_docstring(module):
    page = (ROOT / "docs" / PAGES[module]).read_text(encoding="utf-8")
    quoted = set(re.findall(r"`(\w+)[`(]", page))
    assert set(public(module)) - quoted == set()
    assert [name for name, value in public(module).items() if not (value.__doc__ or is_alias(value))] == []


def test_every_member_and_parameter_of_the_library_is_in_the_manual():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    names = {name: value for name, value in public("gamestore").items() if ".library." in value.__module__}
    functions = {name: value for name, value in names.items() if inspect.isfunction(value)}
    functions |= {name: one for kind in names.values() if inspect.isclass(kind) for name, one in members(kind).items()}
    assert {"start", "play", "save", "winners"} <= set(functions)
    for name, function in functions.items():
        parameters = [parameter for parameter in inspect.signature(function).parameters if parameter != "self"]
        shown = [re.findall(r"(?:^|, )\**(\w+)", call) for call in re.findall(rf"`{name}(?:\((.*?)\))?`", page)]
        assert function.__doc__ and parameters in shown, name


if __name__ == "__main__":
    RECORDED.write_text("".join(f"{line}\n" for line in interface()))
