"""Saving, loading and moving, beside the command line on one database."""

import pickle
import sqlite3
from contextlib import closing

import pytest
from msgspec import json
from msgspec.structs import replace

import gamestore
from gamestore import GamestoreError, MoveError, Playthrough
from gamestore.core.records import chained
from gamestore.games.take5.events import CardChosen
from gamestore.library.playthrough import log_of
from gamestore.play.audit import AuditedLog
from tests.library.games import begun, played_out, stepped


@pytest.fixture
def store(tmp_path):
    with gamestore.connect(tmp_path / "games.db") as store:
        yield store


def names(store):
    return [game.name for game in store.games()]


def test_a_game_is_saved_moved_in_and_loaded(any_database):
    later = stepped(begun())
    with gamestore.connect(any_database) as store:
        saved = store.save(later, name="friday")
        assert (saved, saved.id, saved.name) == (later, later.id, "friday")
        moved = store.move("friday", 2, later.moves(2)[0])
        assert moved == store.load("friday") == store.load("last") == stepped(later)
        assert names(store) == ["friday"] and store.audit("friday").ok


def test_the_commands_take_a_saved_game_for_their_own(store, console):
    store.save(played_out(begun(league="Club", unlisted=True)), name="friday")
    assert console.json("audit")["ok"] and console.json("list") == list(map(console_json, store.games()))
    assert console.json("show", "friday", "--turn", 3, "--as", 2) == console_json(store.load("friday").at(3).view(2))
    console.run("export", "friday", "--format", "log", "-o", "friday.jsonl")
    console.run("--db", "other.db", "import", "friday.jsonl")


def console_json(value):
    return json.decode(json.encode(value))


@pytest.mark.parametrize("name", [None, "friday"])
def test_saving_again_adds_only_what_is_new(store, name):
    game = stepped(begun())
    first = store.save(game, name="friday")
    assert store.save(game, name).events == first.events
    later = store.save(stepped(game), name)
    assert later == stepped(game) and later.events[: len(first.events)] == first.events
    assert store.save(game, name) == store.save(later.at(0), name) == later
    assert names(store) == ["friday"] and store.audit("friday").ok


def test_another_history_needs_another_name(store):
    game = begun()
    one, other = stepped(game), stepped(game, pick=-1)
    store.save(one, name="friday")
    for name in (None, "friday"):
        with pytest.raises(GamestoreError, match="'friday' is here already, with a different history"):
            store.save(other, name)
    assert store.save(other, name="what-if").id != one.id
    store.save(stepped(other), name="what-if")
    assert (store.load("friday"), store.load("what-if")) == (one, stepped(other))
    assert store.audit("friday").ok and store.audit("what-if").ok


def test_a_name_that_is_another_games_is_refused(store):
    store.save(begun(name="friday"))
    with pytest.raises(GamestoreError, match="new name"):
        store.save(begun(name="friday", seed=8))
    assert store.save(begun(name="friday")).name == "friday" and names(store) == ["friday"]


def test_a_name_that_is_taken_meanwhile_is_refused(store, writer):
    store.save(begun(name="friday"))
    with pytest.raises(GamestoreError, match="already a game called 'friday'"):
        writer.import_log(log_of(begun(name="friday", seed=8)), "a test", keeps_name=True)


def test_two_ids_that_start_alike_are_both_saved(store, monkeypatch):
    for game_id in ("a" * 16, "a" * 15 + "b"):
        monkeypatch.setattr("gamestore.play.effects.fresh_id", lambda game_id=game_id: game_id)
        assert store.save(begun(seed=None)).id == game_id
    assert len(names(store)) == 2


def test_a_game_at_the_end_of_a_deal_is_saved_with_the_next(store):
    saved = store.save(pickle.loads(pickle.dumps(played_out(begun()).at(10))))
    assert (saved.turn, len(saved.view(1).hand)) == (10, 10) and store.audit(saved.id).ok


def test_only_moves_in_the_database_keep_a_game_rated(store, console):
    for name in ("moved", "saved"):
        console.run("new", "take5", "--name", name, "--seats", "ann,bot:greedy")
    game = store.save(store.load("moved"))
    while game.waiting_for:
        game = store.move("moved", 1, game.moves(1)[0], turn=game.turn + 1)
    store.save(played_out(store.load("saved")))
    store.save(played_out(begun(seed=None)), name="new")
    assert {game.name: game.labels for game in store.games()} == {
        "moved": (),
        "saved": ("imported",),
        "new": ("imported",),
    }
    assert console.json("audit")["ok"]


def test_a_hand_built_game_is_audited(store):
    log = log_of(begun())
    records = (*log.records, *chained(log.records[-1], [CardChosen(1, 105)], log.records[-1].at))
    with pytest.raises(GamestoreError, match="damaged"):
        store.save(Playthrough(AuditedLog(records, replace(log.stream, last=records[-1]))))
    assert store.games() == ()


def test_damage_is_reported_by_audit_and_refused_by_load(store, tmp_path):
    store.save(begun(), name="g")
    with closing(sqlite3.connect(tmp_path / "games.db")) as raw, raw:
        raw.execute("INSERT INTO events SELECT game_number, seq + 1, at, type, data, hash FROM events WHERE seq = 4")
    assert [fault.seq for fault in store.audit("g").faults] == [5]
    with pytest.raises(GamestoreError, match="damaged"):
        store.load("g")


def test_a_refused_move_stores_nothing(store):
    game = store.save(begun(), name="g")
    for answer, turn in (("junk", None), (game.moves(1)[0], 2)):
        with pytest.raises(MoveError):
            store.move("g", 1, answer, turn=turn)
    assert store.load("g") == game


def test_games_are_filtered(store):
    store.save(begun(league="Club"), name="a")
    store.save(gamestore.start("match15", seats=["bot:greedy"] * 4), name="b")
    filters = [{"kind": "take5"}, {"status": "finished"}, {"player": " ann"}, {"league": "club"}, {"limit": 1}]
    assert ["".join(game.name for game in store.games(**wanted)) for wanted in filters] == list("abaab")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda store: store.save("friday"), "takes a game"),
        (lambda store: store.save(begun(), name="last"), "newest game"),
        (lambda store: store.save(begun(), name=" "), "empty"),
        (lambda store: store.save(begun(), name="a\0b"), "printable"),
        (lambda store: store.save(begun(), name="a\u200bb"), "draws nothing"),
        (lambda store: store.save(begun(), name=7), "string"),
        (lambda store: store.load("friday"), "no game 'friday'"),
        (lambda store: store.load(begun()), "name or id"),
        (lambda store: store.games(status="won"), "status"),
        (lambda store: store.games(kind="chess"), "no game called"),
        (lambda store: store.games(limit=0), "from 1 to"),
        (lambda _: gamestore.connect(7), "string"),
        (lambda _: gamestore.connect("mysql://db"), "cannot use mysql"),
    ],
)
def test_bad_input_is_refused_with_its_cause(store, call, cause):
    with pytest.raises(GamestoreError, match=cause):
        call(store)
    assert store.games() == ()


def test_the_default_database_is_the_commands(store, tmp_path, monkeypatch):
    store.save(begun(), name="g")
    monkeypatch.setenv("GAMESTORE_DB", str(tmp_path / "games.db"))
    with gamestore.connect() as default:
        assert names(default) == ["g"]
