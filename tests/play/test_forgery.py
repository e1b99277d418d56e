"""A forger recomputes the whole chain, so only the rules and the deal can give them away."""

import pytest

from gamestore.core.records import Record, link
from gamestore.files.logs import read_log
from gamestore.play.audit import audit
from gamestore.play.creation import Plan
from tests.evidence import FIXTURES, contents, forged
from tests.support import NOON, played

LOGS = {game: read_log(FIXTURES / f"{game}.jsonl") for game in ("match15", "take5")}
CHOICES = ("game_created", "word_added", "hint_taken", "timed_out", "card_chosen", "row_chosen")


def changed(records, kind, **fields):
    """The forged log, and the number of the event that was changed."""
    events = contents(records)
    index = [event[1] for event in events].index(kind)
    events[index][2].update(fields)
    return forged(events), index + 1


def near(value):
    if isinstance(value, list):
        return [*value[:-1], near(value[-1])] if value else [1]
    return not value if isinstance(value, bool) else value + 1 if isinstance(value, int) else f"1{value}"


@pytest.mark.parametrize("game", LOGS)
def test_the_forgers_chain_is_perfect(game):
    assert forged(contents(LOGS[game])) == LOGS[game]
    assert audit(LOGS[game]).fault is None


@pytest.mark.parametrize("game", LOGS)
def test_every_field_that_the_rules_decide_is_checked(game):
    events, faults = contents(LOGS[game]), []
    for index, (at, kind, data) in enumerate(events):
        for field in data if kind not in CHOICES else ():
            fault = audit(forged([*events[:index], (at, kind, {**data, field: near(data[field])})])).fault
            faults.append((index + 1, fault.seq))
    assert len(faults) > 250
    assert [pair for pair in faults if pair[0] != pair[1]] == []


@pytest.mark.parametrize("game", LOGS)
def test_no_event_of_the_rules_can_be_dropped_or_repeated(game):
    events = contents(LOGS[game])
    firsts = {kind: index for index, (_, kind, _) in reversed(list(enumerate(events)))}
    for kind in set(firsts) - {"hint_taken", "timed_out"}:
        index = firsts[kind]
        assert audit(forged(events[:index] + events[index + 1 :])).fault, kind
        assert audit(forged(events[: index + 1] + events[index:])).fault, kind


@pytest.mark.parametrize("game", LOGS)
def test_a_value_of_any_other_type_is_a_fault_at_its_event(game):
    events = contents(LOGS[game])
    firsts = {kind: index for index, (_, kind, _) in reversed(list(enumerate(events)))}
    for index in firsts.values():
        at, kind, data = events[index]
        odd = [{**data, field: value} for field in (*data, "extra") for value in (None, 1.0, -(10**30), [[]], "\x1b")]
        for wrong in (*odd, "", "[" * 100_000, "null"):
            fault = audit(forged([*events[:index], (at, kind, wrong)])).fault
            assert fault.seq == index + 1 and str(fault).isprintable(), wrong


@pytest.mark.parametrize(
    ("game", "kind", "fields", "expected"),
    [
        ("take5", "card_chosen", {"card": 15}, "a legal move by seat 1, 2 or 3"),
        ("take5", "card_chosen", {"seat": 0}, "a legal move"),
        ("take5", "row_chosen", {"row": 5}, "a legal move"),
        ("take5", "hint_taken", {"seat": 4}, "a legal move"),
        ("take5", "word_added", {"seat": 3}, "a legal move by seat 1 or 2"),
        ("take5", "game_finished", {"scores": [3, 34, 20], "winners": [1]}, '"scores":[33,34,20]'),
        ("match15", "match_made", {"points": 30}, '"points":15'),
        ("match15", "secret_kept", {"secret": "0" * 64}, "a valid secret_kept"),
        ("match15", "secret_kept", {"seed": 1}, "a valid secret_kept"),
        ("match15", "game_created", {"seats": ["\x1b[2J", "b", "c", "d"]}, "a valid game_created"),
        ("match15", "game_created", {"name": "x" * 101}, "a valid game_created"),
        ("match15", "game_created", {"format": 2}, "a valid game_created"),
        ("match15", "game_created", {"seeded": False}, "canonical JSON"),
        ("take5", "game_created", {"options": {"deals": 1001, "rules": "simple", "tactics": False}}, "a valid"),
    ],
)
def test_a_fault_names_the_event_and_what_was_expected(game, kind, fields, expected):
    records, seq = changed(LOGS[game], kind, **fields)
    fault = audit(records).fault
    assert fault.seq == seq and expected in fault.expected


@pytest.mark.parametrize(("seq", "kind"), [(2, "secret_kept"), (9, "secret_shown")])
def test_data_that_is_not_utf8_is_a_fault_even_under_a_good_hash(seq, kind):
    before, data = LOGS["take5"][: seq - 1], b'{"secret":"\xff"}'
    record = Record(seq, NOON, kind, data, link(before[-1].hash, seq, NOON, kind, data))
    assert audit((*before, record)).fault.seq == seq


def test_another_word_does_not_give_the_same_deal():
    fault = audit(changed(LOGS["take5"], "word_added", word="other")[0]).fault
    assert (fault.seq, fault.expected.split()[0]) == (5, "cards_dealt")


@pytest.mark.parametrize(
    ("label", "setup"), [("seeded", {"seed": 1}), ("stacked", {"decks": (tuple(map(str, range(1, 105))),)})]
)
def test_a_game_cannot_be_passed_off_as_fair(label, setup):
    events = contents(played(Plan(game="take5", **setup), turns=0).records)
    del events[0][2][label]
    assert f"must be labelled as {label}" in audit(forged(events)).fault.found


def test_nothing_follows_the_end_and_no_time_is_local():
    events = contents(LOGS["match15"])
    assert audit(forged([*events, (NOON, "game_abandoned", {})])).fault.expected == "the end of the log"
    assert audit(forged([*events[:5], ("noon", *events[5][1:])])).fault.expected == "a UTC time"
