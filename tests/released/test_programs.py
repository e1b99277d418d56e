"""A program written against any release keeps working."""

import pytest

from tests.released import interface, scripts
from tests.released.frozen import RELEASE, SECOND, assert_kept, breaks, recorded, shape


@pytest.mark.parametrize("script", [scripts.looking, scripts.moving, scripts.seeded_bots, scripts.outside_bot])
def test_a_script_sees_what_it_saw(script, command):
    assert_kept(script.__name__, script(command))


@pytest.mark.parametrize("release", [RELEASE, SECOND], ids=lambda folder: folder.name)
def test_every_command_keeps_its_flags_and_requires_no_more(release):
    today = interface.commands()
    for name, released in recorded("commands", release).items():
        assert set(released["facts"]) <= set(today[name]["facts"]), name
        assert set(today[name]["required"]) <= set(released["required"]), name


def test_the_python_names_take_the_same_arguments():
    today = interface.signatures()
    for name, released in recorded("signatures").items():
        assert [one[:2] for one in today[name][: len(released)]] == [one[:2] for one in released], name
        assert [one for one in today[name] if one[2] and one not in released] == [], name


def test_the_python_names_behave_the_same():
    assert_kept("behaviour", interface.behaviour())


@pytest.mark.parametrize(
    ("released", "today", "is_kept"),
    [
        ({"a": [{"b": 1}]}, {"a": [{"b": 1, "c": 2}], "d": 3}, True),
        ({"labels": ["seeded"]}, {"labels": ["new", "seeded"]}, True),
        (shape({"a": [1.5, None]}), shape({"a": [2.5], "b": 1}), True),
        ({"a": [{"b": 1}]}, {"a": [{"c": 1}]}, False),
        ({"a": [1, 2]}, {"a": [1, 2, 3]}, False),
        ({"a": 1}, {"a": True}, False),
        ({"labels": ["seeded"]}, {"labels": []}, False),
        (shape({"a": [{"b": 1}]}), shape({"a": [{"b": "1"}]}), False),
        (shape({"a": None}), shape({}), False),
    ],
)
def test_the_comparison_allows_only_additions(released, today, is_kept):
    assert (list(breaks(released, today)) == []) is is_kept
