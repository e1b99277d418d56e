"""The page about the log says enough for a stranger's verifier, and all that it says is so."""

import re
from typing import get_args

import pytest

from gamestore.core.receipts import receipt
from gamestore.files.logs import log_bytes, read_log
from gamestore.games import GAMES
from gamestore.games.reported.events import SheetEvent
from gamestore.gathering.rules import GATHERING
from gamestore.play.creation import Plan
from gamestore.play.events import GameCreated, SecretKept, SharedEvent
from gamestore.play.replay import fork
from gamestore.play.shuffle import commitment, seeded_secret, shuffled
from tests.evidence import FIXTURES, contents, forged
from tests.play.verifier import ForgeryError, verify
from tests.support import ROOT, play_on, played

PAGE = (ROOT / "docs" / "log-format.md").read_text(encoding="utf-8")


def verified(records):
    return verify(log_bytes(records).decode())


@pytest.mark.parametrize(("game", "deals"), [("match15", 1), ("take5", 2)])
def test_the_verifier_agrees_on_the_frozen_logs(game, deals):
    records = read_log(FIXTURES / f"{game}.jsonl")
    kept, checked = verify((FIXTURES / f"{game}.jsonl").read_text(encoding="utf-8"))
    assert (kept.split()[1:], checked) == ([str(len(records)), records[-1].hash.hex()], deals)


@pytest.mark.parametrize(
    ("plan", "deals"),
    [
        (Plan(game="match15", seed=-3, name="🂡 a/b <&> \u00a0x"), 1),
        (Plan(game="take5", seats=tuple("abcdefghij"), options={"deals": 2}), 2),
        (Plan(game="take5", options={"deals": 3, "tactics": True}, awaits_words=True), 3),
        (Plan(game="take5", options={"deals": 2}, decks=(tuple(map(str, range(44, 0, -1))),)), 2),
    ],
)
def test_the_verifier_agrees_on_new_games(plan, deals):
    log = played(plan)
    assert verified(log.records) == (str(receipt(log.stream)), deals)


def test_the_verifier_agrees_on_a_fork(writer):
    start = fork(played(Plan(game="take5", options={"deals": 3})), 12, None, None)
    stream = play_on(writer, writer.create(start.plan, start.events).after)
    assert verified(writer.load(stream.ref).records) == (str(receipt(stream)), 3)


@pytest.mark.parametrize(
    ("index", "fields", "finding"),
    [(1, {"secret": "0" * 64}, "commitment"), (2, {"word": "x"}, "deal"), (4, {"rows": [[1], [2], [3], [5]]}, "deal")],
)
def test_the_verifier_is_not_fooled_by_a_new_chain(index, fields, finding):
    events = contents(read_log(FIXTURES / "take5.jsonl"))
    events[index][2].update(fields)
    with pytest.raises(ForgeryError, match=finding):
        verified(forged(events))


def test_the_verifier_sees_an_edit():
    with pytest.raises(ForgeryError, match="chain"):
        verify((FIXTURES / "take5.jsonl").read_text(encoding="utf-8").replace('"ann"', '"eve"'))


def test_the_page_names_every_event_and_field():
    kinds = {
        SecretKept,
        *get_args(SharedEvent | SheetEvent),
        *GATHERING.decider.events,
        *(kind for game in GAMES.values() for kind in game.events),
    }
    for kind in kinds:
        rows = re.findall(rf"^\| `{kind.type}` \|(.*?)\|", PAGE, re.MULTILINE)
        assert set(kind.__struct_fields__) in [set(re.findall(r"`(\w+)`", row)) for row in rows], kind
    assert [field for field in GameCreated.__struct_fields__ if f"`{field}`" not in PAGE] == []


def test_the_pages_examples_are_true():
    example = re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1]
    assert (FIXTURES / "take5.jsonl").read_text(encoding="utf-8").startswith(example)
    cards, secret = tuple(map(str, range(1, 105))), "0" * 64
    decks = [shuffled(cards, secret, ("", ""), 1), shuffled(cards, secret, ("żółw", ""), 2)]
    values = [commitment(secret), seeded_secret(7), *(" ".join(deck[:10]) for deck in decks)]
    assert [value for value in values if f"`{value}`" not in PAGE] == []
