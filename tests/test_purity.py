"""The pure modules use nothing but what is listed here, so no clock, randomness, file or environment gets in.

To use something new, check that it depends on its arguments alone, and add it.
"""

import ast
import builtins
import re
from collections import Counter, deque
from fractions import Fraction
from importlib.util import resolve_name

import numpy
import pytest

from tests.support import ROOT

# Whole packages that are pure, less their few impure modules; and the names that make a module pure in any feature.
PURE_PLACES = ("errors", "text", "sequences", "containers", "core", "game", "games", "play")
IMPURE = ("gamestore.play.effects", "gamestore.play.outside_bots")
PURE_NAMES = (
    "events",
    "state",
    "rules",
    "decisions",
    "views",
    "absence",
    "going_on",
    "returning",
    "facts",
    "audit_report",
    "perspective",
)
PURE_NAMES += ("ratings", "totals", "standings", "season", "namesakes", "result_rows")
MODULES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for file in sorted((ROOT / "gamestore").rglob("*.py"))
}
PURE = {
    name: file
    for name, file in MODULES.items()
    if name not in IMPURE
    and (file.stem in PURE_NAMES or file.relative_to(ROOT).with_suffix("").parts[1] in PURE_PLACES)
}
WHOLE_MODULES = "bisect collections dataclasses enum fractions functools hashlib heapq itertools math msgspec operator"
WHOLE_MODULES += " re rpds types typing unicodedata numpy.typing"
PARTS_OF_MODULES = {
    "__future__": "annotations",
    "datetime": "UTC timedelta date.fromisoformat datetime.fromisoformat",
    "more_itertools": """all_equal all_unique chunked duplicates_everseen first first_true flatten ilen is_sorted
        iter_suppress iterate last locate map_reduce nth one only partition sliced split_after split_before spy tail
        take takewhile_inclusive unique_everseen""",
    "numpy": """abs add all any arange argmax argmin argsort array asarray ascontiguousarray bincount bool_
        broadcast_arrays broadcast_to clip concatenate cumsum divmod einsum exp eye float32 float64 fromiter
        full full_like hstack inf int16 int32 int64 int8 intp isin log log1p maximum mean minimum ones
        random.PCG64 repeat rint roll searchsorted sort sqrt stack take_along_axis tile uint16 uint32 uint64
        uint8 unique vstack where zeros zeros_like flatnonzero ones_like split""",
    "difflib": "get_close_matches",
    "statistics": "fmean mean median stdev variance",
    "regex": "sub",
    "wcwidth": "width wrap",
}
ALLOWED = {
    *WHOLE_MODULES.split(),
    *(f"{module}.{name}" for module, names in PARTS_OF_MODULES.items() for name in names.split()),
    *PURE,
    *("gamestore.files.spreadsheets.Row", "hmac.digest"),
}
# Not `id` or `hash`, which differ from run to run.
BUILTINS = """abs all any ascii bool bytes callable chr classmethod dict divmod enumerate filter float format frozenset
    getattr int isinstance issubclass iter len list map max min next object ord pow property range repr reversed round
    set slice sorted staticmethod str sum super tuple type zip NotImplemented"""
VALUE_TYPES = (str, bytes, int, float, tuple, list, dict, set, range, deque, Counter, Fraction, re.Pattern, re.Match)
# What may follow a dot, beside the names that the pure packages define.
ATTRIBUTES = {
    *(name for kind in VALUE_TYPES for name in dir(kind)),
    *(set(dir(numpy.ndarray)) - {"dump", "tofile"}),
    *("__name__", "args", "astimezone", "digest", "hexdigest", "isoformat", "random_raw"),
}
# With no argument, these take the system's entropy or its time zone.
NEED_AN_ARGUMENT = {"PCG64", "astimezone"}

SOURCES = {file: ast.parse(file.read_text(encoding="utf-8")) for file in PURE.values()}


def defined_names(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
            yield node.target.id
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.attr
    yield from (name.id for node in tree.body if isinstance(node, ast.Assign) for name in ast.walk(node) if bound(name))


def bound(node):
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)


OWN_NAMES = {name for tree in SOURCES.values() for name in defined_names(tree)}


def imports(tree, package):
    """Each local name, and the dotted name that it stands for."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (top, top)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from ((alias.asname or alias.name, f"{source}.{alias.name}") for alias in node.names)


def is_allowed(dotted):
    if f"{dotted}.".startswith(tuple(f"{name}." for name in IMPURE)):
        return False
    return any(f"{dotted}.".startswith(f"{allowed}.") for allowed in ALLOWED)


class Impurities(ast.NodeVisitor):
    def __init__(self, tree, package="gamestore.games"):
        pairs = list(imports(tree, package))
        self.imported = dict(pairs)
        self.found = [
            dotted
            for local, dotted in pairs
            if local == "*" or not (is_allowed(dotted) or any(name.startswith(f"{dotted}.") for name in ALLOWED))
        ]
        self.locals = [set()]
        self.visit(tree)

    def generic_visit(self, node):
        """Annotations are skipped: naming `datetime` as a type reads no clock."""
        for field, value in ast.iter_fields(node):
            if field not in ("annotation", "returns"):
                for child in value if isinstance(value, list) else [value]:
                    if isinstance(child, ast.AST):
                        self.visit(child)

    def visit_FunctionDef(self, node):
        names = {part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)}
        self.locals.append(self.locals[-1] | names | {part.id for part in ast.walk(node) if bound(part)})
        self.generic_visit(node)
        self.locals.pop()

    def visit_Lambda(self, node):
        self.visit_FunctionDef(node)

    def visit_Global(self, node):
        self.found.append(f"global {node.names[0]}")

    def visit_Call(self, node):
        name = ast.unparse(node.func).rpartition(".")[2]
        if name in NEED_AN_ARGUMENT and [ast.unparse(argument) for argument in node.args] in ([], ["None"]):
            self.found.append(f"{name}()")
        self.generic_visit(node)

    def visit_Name(self, node):
        if bound(node) or node.id in self.locals[-1]:
            return
        if node.id in self.imported:
            self.check(self.imported[node.id])
        elif hasattr(builtins, node.id) and node.id not in BUILTINS.split() and not is_exception(node.id):
            self.found.append(node.id)

    def visit_Attribute(self, node):
        root, _, rest = ast.unparse(node).partition(".")
        if root in self.imported and root not in self.locals[-1] and re.fullmatch(r"[\w.]+", rest):
            self.check(f"{self.imported[root]}.{rest}")
            return
        if node.attr not in ATTRIBUTES | OWN_NAMES:
            self.found.append(f".{node.attr}")
        self.visit(node.value)

    def check(self, dotted):
        if not is_allowed(dotted):
            self.found.append(dotted)


def is_exception(name):
    builtin = getattr(builtins, name)
    return isinstance(builtin, type) and issubclass(builtin, Exception)


def test_the_pure_packages_use_only_what_is_listed():
    found = {
        str(file.relative_to(ROOT)): Impurities(tree, ".".join(file.relative_to(ROOT).parts[:-1])).found
        for file, tree in SOURCES.items()
    }
    assert "gamestore/games/take5/rules.py" in found
    assert {file: names for file, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("rule", "caught"),
    [
        ("from datetime import datetime; datetime.now()", "datetime.datetime.now"),
        ("from datetime import datetime as moment; moment.utcnow()", "datetime.datetime.utcnow"),
        ("import datetime; datetime.date.today()", "datetime.date.today"),
        ("from datetime import datetime; map(datetime.now, zones)", "datetime.datetime.now"),
        ("from datetime import datetime; clock = datetime", "datetime.datetime"),
        ("from datetime import datetime; getattr(datetime, 'now')()", "datetime.datetime"),
        ("from datetime import *", "datetime.*"),
        ("def rule(moment): return moment.today()", ".today"),
        ("def rule(moment): return moment.astimezone()", "astimezone()"),
        ("def rule():\n import time\n return time.monotonic()", "time"),
        ("from uuid import uuid4", "uuid.uuid4"),
        ("from os import environ", "os.environ"),
        ("import random", "random"),
        ("from more_itertools import random_permutation", "more_itertools.random_permutation"),
        ("import numpy as np; np.random.shuffle(deck)", "numpy.random.shuffle"),
        ("import numpy as np; np.random.PCG64()", "PCG64()"),
        ("import numpy as np; np.datetime64('now')", "numpy.datetime64"),
        ("from gamestore.store.sql.database import Database", "gamestore.store.sql.database.Database"),
        ("from ..parallel import in_parallel", "gamestore.parallel.in_parallel"),
        ("from gamestore.play.effects import now", "gamestore.play.effects.now"),
        ("open('deck.txt')", "open"),
        ("__import__('time')", "__import__"),
        ("sorted(deck, key=hash)", "hash"),
        ("def rule():\n global turn", "global turn"),
    ],
)
def test_an_impure_rule_is_caught(rule, caught):
    assert caught in Impurities(ast.parse(rule)).found


def test_a_time_that_is_handed_in_is_pure():
    rule = "from datetime import UTC, datetime\ndef at(moment: datetime): return moment.astimezone(UTC).isoformat()"
    assert Impurities(ast.parse(rule)).found == []
