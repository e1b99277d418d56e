"""Games in memory."""

import copy
import json
import pickle
import subprocess
import sys

import numpy
import pytest

import gamestore
from gamestore import GamestoreError, MoveError
from tests.library.games import SEATS, begun, played_out


@pytest.fixture(scope="module", params=["take5", "match15"])
def ended(request):
    if request.param == "take5":
        return played_out(begun())
    return played_out(gamestore.start("match15", seats=[*SEATS, "bot:random"], seed=7))


def test_a_move_gives_a_new_game_and_leaves_the_old_one():
    game = begun()
    card, before = game.moves(1)[0], game.view(1)
    later = game.play(1, card)
    assert (game.waiting_for, later.waiting_for, later.moves(1)) == ((1, 2), (2,), ())
    assert game.view(1) == before and later.view(1).choice == int(card)
    assert later.events[:-1] == game.events


def test_the_view_is_what_show_prints(console):
    console.run("new", "take5", "--seats", ",".join(SEATS), "--seed", 7, "--rules", "official", "--deals", 2)
    for seat, words in ((1, ("--as", 1)), (None, ())):
        shown, view = console.json("show", "last", *words), json.loads(json.dumps(begun().view(seat)))
        assert view.keys() == shown.keys()
        assert {field for field in view if view[field] != shown[field]} == {"id", "name", "created_at", "updated_at"}


def test_nothing_public_depends_on_a_hidden_card():
    def told(deck):
        game = gamestore.start("take5", seats=["ann", "bo"], name="g", seed=1, deck=deck)
        game = game.play(2, game.moves(2)[0])
        views = [{**game.view(seat), "id": 0, "created_at": 0, "updated_at": 0} for seat in (None, 1)]
        return views, [event.data for event in game.events[1:]], str(game), repr(game), game.moves(1)

    deck = list(range(1, 25))
    hidden = gamestore.start("take5", seats=["ann", "bo"], deck=deck).view(2).hand
    assert told(deck) == told([card + 50 if card in hidden else card for card in deck])
    assert begun().view().hand is None
    with pytest.raises(AttributeError, match="no 'hnd'"):
        _ = begun().view(1).hnd


def test_changing_what_a_game_gave_does_not_change_the_game():
    game = begun()
    game.view().options["deals"] = 9
    game.events[0].data["options"]["deals"] = 9
    assert game.view().options["deals"] == 2 and game == begun()


@pytest.mark.parametrize(("seat", "answer"), [(1, "junk"), (1, ""), (1, None), (1, 105), (3, "1")])
def test_an_illegal_answer_is_a_move_error(seat, answer):
    with pytest.raises(MoveError):
        begun().play(seat, answer)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: gamestore.start("chess"), "no game called 'chess'"),
        (lambda: begun(seats="ann"), "seats"),
        (lambda: begun(seats=["ann", 2]), "seats"),
        (lambda: begun(seats=["ann", "bot:gredy"]), "There is no 'bot:gredy'"),
        (lambda: begun(seed="7"), "seed"),
        (lambda: begun(seed=2**80), "seed"),
        (lambda: begun(name="\ud800"), "printable"),
        (lambda: begun(deals=1.5), "options"),
        (lambda: begun(dealz=1), "no option 'dealz'"),
        (lambda: begun(deck="1 2 3"), "sequence of cards"),
        (lambda: begun(deck=[]), "0 cards"),
        (lambda: begun(deck=[1, 1]), "1 twice"),
        (lambda: begun().moves(0), "no seat 0"),
        (lambda: begun().view(4), "no seat 4"),
        (lambda: begun().view("1"), "whole number"),
        (lambda: begun().play(-1, "1"), "no seat -1"),
        (lambda: begun().at(1), "no turn 1"),
        (lambda: begun().at(-1), "no turn -1"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, cause):
    with pytest.raises(GamestoreError, match=cause):
        call()


def test_numpys_integers_will_do():
    game = begun(deck=numpy.arange(1, 35))
    assert game.play(numpy.int64(1), numpy.int64(game.view(1).hand[0])).waiting_for == (2,)


def test_it_takes_the_whole_set_up():
    view = begun(name="g", league="Fridays", no_hints=True, unlisted=True).view()
    assert (view.name, view.league, view.no_hints, view.unlisted) == ("g", "Fridays", True, True)


def test_every_turn_can_be_gone_back_to_and_played_on_from(ended):
    assert ended.status == "finished" and ended.winners and ended.at(ended.turn) == ended
    for turn in (0, 1, 10, ended.turn - 1):
        then = ended.at(turn)
        assert (then.turn, then.status, then.winners) == (turn, "playing", ())
        assert played_out(then) == ended
        assert pickle.loads(pickle.dumps(then)) == then
    assert played_out(ended.at(1), pick=-1) != ended


def test_the_end_of_a_deal_comes_before_the_next():
    between = played_out(begun()).at(10)
    assert between.view(1).hand == () and len(between.resume().view(1).hand) == len(between.moves(1)) == 10


def test_games_with_one_history_are_equal():
    assert begun() == begun(name="other") and len({begun(), begun()}) == 1
    assert begun() not in (begun(seed=8), begun(deals=1), begun(seats=["cy", *SEATS[1:]]), "take5")
    assert begun(seed=None) != begun(seed=None)


def test_a_pickle_is_audited(ended):
    pickled = pickle.dumps(ended)
    again = pickle.loads(pickled)
    assert (again, again.id, again.events) == (ended, ended.id, ended.events) and copy.deepcopy(ended) == ended
    assert pickle.loads(pickle.dumps(begun().view())).hand is None
    with pytest.raises(GamestoreError, match="damaged"):
        pickle.loads(pickled.replace(b'"seat":1', b'"seat":2', 1))


def test_it_prints_readably_and_names_stay_text():
    game = begun(name="<b>g", seats=["<script>", "bo"])
    assert repr(game) == "<Take5 '<b>g', playing, turn 0: <script> 0, bo 0>"
    assert "waiting for <script> (seat 1) and bo (seat 2)" in str(game)
    assert "&lt;script&gt;" in game._repr_html_() and game._repr_html_().count("<") == 2


def test_it_loads_no_database_and_no_numpy():
    code = """if True:
        import pickle, sys, gamestore
        for kind in ("take5", "match15"):
            game = gamestore.start(kind, seats=["bot:greedy", "bot:random"] * 2)
            print(pickle.loads(pickle.dumps(game)).at(1).view(1), game, game.events)
        print(*sys.modules)
    """
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    loaded = set(printed.splitlines()[-1].split())
    assert "msgspec" in loaded and not loaded & {"sqlalchemy", "numpy", "click"}


def test_it_names_its_kind_and_seats_and_its_events_are_json():
    game = gamestore.start("take5", seats=["ann", "bot:greedy"])
    assert (game.kind, game.seats) == ("take5", ("ann", "bot:greedy"))
    assert [line["type"] for line in json.loads(json.dumps(game.events))] == [event.type for event in game.events]


def test_numpys_integers_will_do_in_a_set_up():
    assert gamestore.start("take5", seed=numpy.int64(3), deals=numpy.int8(2)) == gamestore.start(
        "take5", seed=3, deals=2
    )


@pytest.mark.parametrize(
    ("options", "remedy"),
    [({"deals": "2"}, "a whole number, not the text '2'"), ({"players": 3}, "`seats`"), ({"rule": 1}, "it has rules")],
)
def test_a_wrong_option_is_told_what_would_do(options, remedy):
    with pytest.raises(gamestore.GamestoreError, match=remedy):
        gamestore.start("take5", **options)


def test_a_review_prints_a_line_for_each_choice():
    game = gamestore.start("match15", seed=1).play(1, "d")
    heading, seat, choice = str(gamestore.review(game, seat=1)).splitlines()
    assert game.name in heading and seat.startswith("Seat 1, ") and choice.startswith("Turn 5, seat 1: swap d, ")
