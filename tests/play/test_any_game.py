"""Replay, the ledger and typed answers, for every listed game under any options."""

import random
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamestore.contract.declarations import TAKEN_FIELDS
from gamestore.game import TurnEnded
from gamestore.games import GAMES
from gamestore.play.creation import Plan, opening
from gamestore.play.decisions import Answer, bot_move
from gamestore.play.game_stream import first_addition
from gamestore.play.position import evolve, initial, is_shared
from gamestore.play.referee import moves, waiting_for
from gamestore.play.replay import as_change, ledger, stream_at, transitions
from gamestore.play.views.narration import narrate
from gamestore.play.views.visibility import overview, question
from tests.support import NOON, addition, played, random_move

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


def test_it_is_listed_under_its_name_and_has_an_expert(game):
    assert GAMES[game.name] is game and "expert" in game.bots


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
    change = first_addition(
        opening(plan, f"{rng.getrandbits(64):016x}", f"{rng.getrandbits(256):064x}"), (), NOON
    ).change
    # The same game as `played` makes, followed live and without the log.
    live, state = {}, change.before.state.game_state
    while True:
        for event in change.events:
            state = state if is_shared(event) else game.under(plan.options).evolve(state, event)
            if isinstance(event, TurnEnded):
                live[event.turn] = state
        assert state == change.after.state.game_state
        if change.after.state.ended:
            break
        change = addition(change.after, (random_move(change.after.state, rng),), NOON).change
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


def test_every_step_can_be_told(game):
    log = played(Plan(game=game.name))
    assert all(line.isprintable() for step in transitions(as_change(log)) for line in narrate(step))


def test_the_contract_knows_every_field_that_is_sent_beside_a_view(game):
    assert set(overview(played(Plan(game=game.name)).stream)) - {"turn", "scores"} == TAKEN_FIELDS
