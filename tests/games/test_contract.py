"""What every listed game must keep to, so that play, replay, audit, export and the server work for it."""

import random
from functools import partial, reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import json, to_builtins

from gamestore.game import EVERYTHING, PUBLIC, Move, TurnEnded, Viewer
from gamestore.gameplay.creation import Plan, opening
from gamestore.gameplay.decisions import Answer, bot_move
from gamestore.gameplay.game_stream import first_draft
from gamestore.gameplay.position import evolve, initial, is_shared
from gamestore.gameplay.referee import deck, moves, waiting_for
from gamestore.gameplay.replay import as_change, ledger, stream_at, transitions
from gamestore.games import GAMES
from gamestore.projections.narration import narrate
from gamestore.projections.visibility import overview, question
from tests.support import NOON, draft, played, random_move

pytestmark = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
few = settings(max_examples=8)
seeds = st.integers(0, 10**6)


def plans(game):
    def values(option):
        if option.choices:
            return st.sampled_from(option.choices)
        return st.integers(1, 2) if option.most else st.booleans()

    options = st.fixed_dictionaries({option.name: values(option) for option in game.options})
    seats = st.sampled_from(game.players).map(lambda players: tuple(f"p{n}" for n in range(players)))
    return st.builds(Plan, game=st.just(game.name), seats=seats, options=options)


def any_log(game, data):
    return played(data.draw(plans(game)), data.draw(seeds))


def test_its_names_are_distinct_and_it_has_the_three_bots(game):
    types = [kind.type for kind in game.events]
    assert GAMES[game.name] is game
    assert len(set(types)) == len(types) and TurnEnded in game.events
    assert {"random", "greedy", "expert"} <= set(game.bots)
    assert len(game.default_seats) in game.players
    assert max(map(len, game.wording.rules.splitlines())) < 80
    assert f"The {game.best} points win" in game.wording.rules


@few
@given(st.data())
def test_at_most_one_of_moves_follow_and_deal_gives_anything(game, data):
    log = any_log(game, data)
    seats = range(1, len(log.position.names) + 1)
    for position in (initial(log.opening), *(step.after for step in transitions(as_change(log)))):
        state = position.game_state
        waits = any(game.moves(state, seat) for seat in seats)
        sources = [waits, bool(game.follow(state)), bool(game.deal(state, partial(deck, position)))]
        assert sum(sources) <= (0 if game.outcome(state).over else 1)


@few
@given(st.data())
def test_the_position_is_reduce_over_evolve(game, data):
    log = any_log(game, data)
    start, events = initial(log.opening), log.events
    assert reduce(evolve, events, start) == log.position


@few
@given(st.data())
def test_the_position_replayed_at_a_turn_is_the_one_that_was_live(game, data):
    plan, seed = data.draw(plans(game)), data.draw(seeds)
    rng = random.Random(seed)
    change = first_draft(opening(plan, f"{rng.getrandbits(64):016x}", f"{rng.getrandbits(256):064x}"), (), NOON).change
    # The same game as `played` makes, followed live and without the log.
    live, state = {}, change.before.state.game_state
    while True:
        for event in change.events:
            state = state if is_shared(event) else game.evolve(state, event)
            if isinstance(event, TurnEnded):
                live[event.turn] = state
        assert state == change.after.state.game_state
        if change.after.state.ended:
            break
        change = draft(change.after, (random_move(change.after.state, rng),), NOON).change
    log = played(plan, seed)
    assert list(live) == list(range(1, log.position.outcome.turns + 1))
    assert {turn: stream_at(log, turn).state.game_state for turn in live} == live


@few
@given(st.data())
def test_the_ledger_adds_up_to_the_scores(game, data):
    log = any_log(game, data)
    totals = [0] * len(log.position.names)
    for line in ledger(log):
        totals[line.seat - 1] += line.points
        assert line.total == totals[line.seat - 1]
    assert tuple(totals) == log.position.outcome.scores


@few
@given(st.data())
def test_every_move_can_be_asked_for_typed_and_made_by_a_plain_bot(game, data):
    log = any_log(game, data)
    for position in [step.after for step in transitions(as_change(log))][::7]:
        for seat in waiting_for(position)[:2]:
            choices = moves(position, seat)
            assert question(position, seat).prompt[-1].endswith("?")
            assert [Answer(seat, move.answer.upper())(position) for move in choices] == [(move,) for move in choices]
            assert {bot_move(position, seat, bot) for bot in ("random", "greedy")} <= set(choices)


@few
@given(st.data())
def test_a_secret_choice_changes_only_what_a_brief_push_carries(game, data):
    def private(position, seat):
        return to_builtins(position.view(Viewer(seat))), question(position, seat)

    log = any_log(game, data)
    for step in list(transitions(as_change(log)))[:60]:
        if isinstance(step.event, Move) and step.event.ask in game.secret_asks:
            before, after = (to_builtins(position.view(PUBLIC)) for position in (step.before, step.after))
            changed = {field: value for field, value in after.items() if before.get(field) != value}
            assert step.after.outcome == step.before.outcome
            for seat in set(range(1, len(log.position.names) + 1)) - {step.event.seat}:
                view, asked = private(step.before, seat)
                assert private(step.after, seat) == (view | changed, asked)


def test_every_position_can_be_drawn_told_and_sent_as_json(game):
    log = played(Plan(game=game.name))
    shared = set(overview(log.stream)) - {"turn", "scores"}
    for step in transitions(as_change(log)):
        assert all(line.isprintable() for line in narrate(step))
        for viewer in (PUBLIC, Viewer(1), EVERYTHING):
            view = step.after.view(viewer)
            assert json.decode(json.encode(view), type=type(view)) == view
            assert not shared & set(to_builtins(view))
            assert game.wording.draw(view, log.position.names)
