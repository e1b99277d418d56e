"""Stored games outlive changes to their rules, and to what is installed."""

import json

import pytest
from msgspec.structs import replace

from gamestore.files.logs import log_bytes
from gamestore.game import Option
from gamestore.games import GAMES
from gamestore.play.creation import Plan
from gamestore_duel import DUEL, Hit
from tests.console import BOTS, Console
from tests.evidence import contents, forged, tamper
from tests.support import played
from tests.web.server.tables import InThread


def with_lower_card_hitting(state):
    return tuple(replace(event, seat=3 - event.seat) if type(event) is Hit else event for event in DUEL.follow(state))


SECOND_VERSION = replace(DUEL, rules_version=2, earlier_versions=(DUEL,), follow=with_lower_card_hitting)
WITH_A_NEW_OPTION = replace(
    DUEL,
    options=(*DUEL.options, Option("bonus", "Start with a point.")),
    with_defaults=lambda given: {"bonus": False, **DUEL.with_defaults(given)},
    initial=lambda setup: replace(DUEL.initial(setup), scores=(int(setup.options["bonus"]), 0)),
)


@pytest.fixture
def console(tmp_path, monkeypatch):
    """With two games of the first version, in which ann holds the higher cards: `old` has ended, and `open` not."""
    monkeypatch.setitem(GAMES, "duel", DUEL)
    console = Console(tmp_path)
    start(console, "old", 9, 8)
    start(console, "open", 9)
    return console


def start(console, name, *answers):
    setup = ("--turns", 2, "--seats", "ann,bot:greedy", "--deck", console.deck([9, 8, 2, 1]))
    console.run("play", "duel", "--name", name, *setup, answers=answers)


def statuses(console, *before):
    return {game["name"]: game["status"] for game in console.json(*before, "list")}


def test_an_old_game_plays_on_under_its_own_rules_and_so_does_its_fork(console, monkeypatch):
    monkeypatch.setitem(GAMES, "duel", SECOND_VERSION)
    start(console, "new", 9, 8)
    console.run("resume", "open", answers=[8])
    console.run("fork", "old", "--turn", 1, "--name", "fork")
    console.run("resume", "fork", answers=[8])

    games = {game["name"]: (game["rules_version"], game["scores"]) for game in console.json("list")}
    assert games == {"old": (1, [2, 0]), "open": (1, [2, 0]), "fork": (1, [2, 0]), "new": (2, [0, 2])}
    assert console.json("audit")["ok"]


def test_a_new_option_with_a_default_leaves_old_games_as_they_are(console, monkeypatch):
    before = console.json("show", "old")
    monkeypatch.setitem(GAMES, "duel", WITH_A_NEW_OPTION)
    console.run("resume", "open", answers=[8])
    assert console.json("show", "old") == before and console.json("audit")["ok"]


def test_a_game_that_is_not_installed_is_unsupported_and_never_lost(console, monkeypatch):
    figures = console.json("stats")
    with monkeypatch.context() as patch:
        patch.delitem(GAMES, "duel")
        for _ in ("before", "after"):
            assert "'duel' is not installed" in console.refusal("show", "old")
            audited = console.run("audit", status=1).stdout
            assert "no faults, and 2 unsupported" in audited and "damaged" not in audited
            assert statuses(console) == {"old": "unsupported", "open": "unsupported"}
            assert console.json("stats") == figures != []
            console.run("reindex")
        with InThread(console.folder / "games.db") as server:
            assert "is not installed" in console.refusal("--server", server.url, "show", "old")
            assert "2 unsupported" in console.run("--server", server.url, "audit", status=1).stdout
    assert statuses(console) == {"old": "finished", "open": "playing"} and console.json("audit")["ok"]


def test_resume_passes_over_an_unsupported_game(console, monkeypatch):
    console.run("new", "match15", "--name", "playable")
    start(console, "newest", 9)
    monkeypatch.delitem(GAMES, "duel")
    assert "playable" in console.lines("resume")[0]


def test_an_unsupported_game_is_listed_even_if_its_cached_summary_is_lost(console, monkeypatch):
    monkeypatch.delitem(GAMES, "duel")
    tamper(console.folder / "games.db", "DROP TABLE summaries")
    console.run("reindex")
    assert [(game["game"], game["status"]) for game in console.json("list")] == [("duel", "unsupported")] * 2


@pytest.mark.parametrize(
    "newer",
    [
        {"format": 2},
        {"rules_version": 2},
        {"handicap": 3},
        {"options": {"rules": "simple", "deals": 1, "tactics": False, "jokers": True}},
        {"options": {"rules": "professional", "deals": 1, "tactics": False}},
    ],
)
def test_a_log_from_a_newer_release_is_unsupported_unless_its_chain_is_broken(tmp_path, newer):
    (at, kind, created), *rest = contents(played(Plan(game="take5")).records)
    records, console = forged([(at, kind, created | newer), *rest]), Console(tmp_path)
    (tmp_path / "whole.jsonl").write_bytes(log_bytes(records))
    (tmp_path / "cut.jsonl").write_bytes(log_bytes(records[:5] + records[6:]))
    assert "unsupported: it is from a newer release" in console.refusal("import", "whole.jsonl")
    assert "is damaged" in console.refusal("import", "cut.jsonl")


@pytest.mark.parametrize("seq", [1, 9])
def test_a_damaged_game_is_listed_as_damaged_and_a_remote_audit_finds_it(tmp_path, seq):
    console = Console(tmp_path)
    console.run("new", "match15", "--name", "hurt", "--seats", BOTS)
    tamper(tmp_path / "games.db", f"UPDATE events SET data = '{{}}' WHERE seq = {seq}")
    console.run("reindex")
    assert statuses(console) == {"hurt": "damaged"} and console.json("stats") == []
    assert len(console.json("list", "--status", "damaged")) == 1
    with InThread(tmp_path / "games.db") as server:
        assert statuses(console, "--server", server.url) == {"hurt": "damaged"}
        (report,) = json.loads(console.run("--server", server.url, "audit", "--json", status=1).stdout)["games"]
        assert report["faults"]
        server.expect_logged("damaged")
