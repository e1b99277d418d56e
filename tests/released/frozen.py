"""What each release left behind, and the comparison that allows today's build to add to it but not to change it."""

import json
from pathlib import Path

FIXTURES = Path(__file__).parent.parent / "fixtures"
RELEASE = FIXTURES / "1.0.0"
SECOND = FIXTURES / "3225496"  # named by its commit, since it also calls itself 1.0.0
ALEMBIC_INI = FIXTURES.parent.parent / "alembic.ini"
# Arrays under these keys are sets, which may gain members. Any other array keeps its length and order.
SETS = ("labels", "facts")


def recorded(name, release=RELEASE):
    return json.loads((release / "recorded" / f"{name}.json").read_bytes())


def logs():
    """Each game's name, and the file to which the release exported its log."""
    return {file.stem: file for file in sorted((RELEASE / "logs").iterdir())}


def breaks(released, today, path=""):
    """Each place where `today` has lost or changed something of `released`."""
    if type(released) is not type(today):
        yield f"{path} was {released!r}, and is {today!r}"
    elif isinstance(released, dict):
        for key, value in released.items():
            if key not in today:
                yield f"{path}/{key} is gone"
            elif key in SETS:
                yield from (f"{path}/{key} has lost {member!r}" for member in value if member not in today[key])
            else:
                yield from breaks(value, today[key], f"{path}/{key}")
    elif isinstance(released, list) and len(released) == len(today):
        for index, pair in enumerate(zip(released, today, strict=True)):
            yield from breaks(*pair, f"{path}/{index}")
    elif released != today:
        yield f"{path} was {released!r}, and is {today!r}"


def assert_kept(name, today, release=RELEASE):
    found = list(breaks(recorded(name, release), json.loads(json.dumps(today))))
    assert not found, "\n".join((f"{len(found)} breaks of recorded/{name}.json:", *found[:30]))


def shape(value):
    """The fields and types at every depth, for a value that may lawfully differ. A null pins only its field."""

    def facts(part, path):
        yield path
        if part is not None:
            yield f"{path}: {type(part).__name__}"
        if isinstance(part, dict):
            for key, item in part.items():
                yield from facts(item, f"{path}.{key}")
        elif isinstance(part, list):
            for item in part:
                yield from facts(item, f"{path}[]")

    return {"facts": sorted(set(facts(value, "$")))}


def masked(value, *keys):
    """With only the type of what is under these keys, at every depth."""
    if isinstance(value, dict):
        return {key: type(item).__name__ if key in keys else masked(item, *keys) for key, item in value.items()}
    return [masked(item, *keys) for item in value] if isinstance(value, list) else value
