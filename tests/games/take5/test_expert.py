"""The Take5 expert, from a seat's view to its move."""

import random
import subprocess
import sys
from itertools import islice
from statistics import fmean, stdev

import numpy as np
import pytest
from msgspec.structs import replace

from gamestore.game import Appraisal, Setup, Viewer
from gamestore.games.take5 import TAKE5
from gamestore.games.take5.events import CardChosen, CardsDealt, CardsRevealed, RowChosen
from gamestore.games.take5.expert.guessing import guess
from gamestore.games.take5.expert.reading import read_opponents, unseen_cards

GREEDY_TABLE = ("greedy",) * 4


def choices(bots, seed, rules="official", tactics=False):
    """Play one deal, giving the state each time that seat 1 must choose, and then the last state."""
    chance = random.Random(seed)
    setup = Setup(len(bots), {"rules": rules, "tactics": tactics, "deals": 1})
    deck = tuple(sorted(TAKE5.cards(setup), key=lambda _card: chance.random()))
    state = TAKE5.initial(setup)
    while not TAKE5.outcome(state).over:
        events = TAKE5.follow(state) or TAKE5.deal(state, lambda _deal: deck)
        if not events:
            seat = next(seat for seat in range(1, len(bots) + 1) if TAKE5.moves(state, seat))
            if seat == 1:
                yield state
            events = (TAKE5.bots[bots[seat - 1]](*asked(state, seat), int(chance.random() * 2**53)),)
        for event in events:
            state = TAKE5.evolve(state, event)
    yield state


def asked(state, seat=1):
    return TAKE5.view(state, Viewer(seat)), TAKE5.moves(state, seat)


def after_turns(turns, bots, seed, **options):
    return next(state for state in choices(bots, seed, **options) if state.turn == turns)


def stacked(hands, rows):
    start = TAKE5.initial(Setup(len(hands), {"rules": "official", "tactics": False, "deals": 1}))
    return TAKE5.evolve(start, CardsDealt(1, hands, rows))


def choosing_a_row(cards, hands, rows):
    return TAKE5.evolve(stacked(hands, rows), CardsRevealed(cards))


@pytest.mark.parametrize(
    ("players", "rules", "tactics"),
    [(2, "official", True), (3, "simple", False), (7, "simple", True), (10, "official", False)],
)
def test_every_move_is_appraised_best_first(players, rules, tactics):
    *states, _end = choices(("random", *("greedy", "random") * 5)[:players], 5, rules, tactics)

    assert len(states) >= 10
    for state in states:
        view, moves = asked(state)
        appraisals = TAKE5.appraise(view, moves, 2**64 - 1)
        expected = [appraisal.expected for appraisal in appraisals]
        assert sorted(moves.index(appraisal.move) for appraisal in appraisals) == list(range(len(moves)))
        assert expected == sorted(expected)
        assert 0 <= expected[0] <= expected[-1] <= 171
        assert appraisals[0].stderr == 0


def test_the_expert_plays_the_move_that_it_appraises_best():
    view, moves = asked(after_turns(4, GREEDY_TABLE, 1))

    assert TAKE5.bots["expert"](view, moves, 9) == TAKE5.appraise(view, moves, 9)[0].move


def test_a_seed_gives_the_same_figures_everywhere():
    view, moves = asked(after_turns(6, ("greedy", "random", "greedy", "random"), 2))

    figures = [(appraisal.move.card, appraisal.expected) for appraisal in TAKE5.appraise(view, moves, 7)]

    assert figures == [(101, 13.4145), (22, 15.746), (3, 16.3465), (4, 16.356)]
    assert TAKE5.appraise(view, moves, 7) != TAKE5.appraise(view, moves, 8)


def test_a_certain_loss_is_counted_exactly():
    state = stacked(hands=((56,), (90,)), rows=((51, 52, 53, 54, 55), (10,), (20,), (30,)))
    view, moves = asked(state)
    nothing_lower_is_left = replace(view, seen=tuple(range(1, 56)))

    assert TAKE5.appraise(nothing_lower_is_left, moves, 0) == (Appraisal(CardChosen(1, 56), 11, 0),)


def test_the_last_row_of_a_deal_costs_just_its_heads():
    state = choosing_a_row((1, 99), hands=((), ()), rows=((55,), (10,), (21, 23), (33,)))

    assert TAKE5.appraise(*asked(state), 0) == (
        Appraisal(RowChosen(1, 3), 2, 0),
        Appraisal(RowChosen(1, 2), 3, 0),
        Appraisal(RowChosen(1, 4), 5, 0),
        Appraisal(RowChosen(1, 1), 7, 0),
    )


def test_a_dearer_row_is_taken_when_that_saves_the_last_card():
    # Left alone, row 2 is filled by 54, and then 55 is its sixth card.
    state = choosing_a_row((1, 54), hands=((55,), (99,)), rows=((71,), (49, 51, 52, 53), (82,), (93,)))

    assert TAKE5.bots["expert"](*asked(state), 0) == RowChosen(1, 2)


def test_the_stated_error_is_the_spread_between_seeds():
    view, moves = asked(after_turns(7, ("greedy", "random", "random", "random"), 3))
    runs = [TAKE5.appraise(view, moves, seed) for seed in range(40)]
    assert len({(run[0].move, run[-1].move) for run in runs}) == 1

    spread = stdev(run[-1].expected - run[0].expected for run in runs)

    assert spread == pytest.approx(fmean(run[-1].stderr for run in runs), rel=0.3)


def test_styles_are_read_from_play():
    tables = [after_turns(7, ("greedy", "random", "greedy", "random"), seed) for seed in range(10)]
    second, third, fourth = zip(*(read_opponents(asked(state)[0]) for state in tables), strict=True)

    assert fmean(reading.styles.greedy for reading in third) > 0.8
    assert fmean(reading.styles.random for reading in second + fourth) > 0.6


def test_no_card_that_a_greedy_player_holds_is_ruled_out():
    for state in islice(choices(GREEDY_TABLE, 4), 10):
        for reading, hand in zip(read_opponents(asked(state)[0]), state.hands[1:], strict=True):
            assert reading.styles.greedy > 0
            assert reading.greedy_holdings >= set(hand)


@pytest.mark.parametrize("tactics", [False, True])
def test_guessed_hands_are_unseen_cards_each_dealt_once(tactics):
    view, _moves = asked(after_turns(4, GREEDY_TABLE, 6, tactics=tactics))
    unseen = unseen_cards(view)

    hands = guess(np.random.PCG64(0), read_opponents(view), unseen, hand_size=6, deals=50).hands

    for deal in hands.reshape(18, 50).T.tolist():
        assert len(set(deal)) == 18
        assert set(deal) <= unseen


def test_the_expert_takes_fewer_heads_than_greedy_would():
    def heads(bot):
        return sum([*choices((bot, "greedy", "greedy", "greedy"), seed)][-1].scores[0] for seed in range(8))

    assert heads("expert") < 0.75 * heads("greedy")


def test_listing_the_games_does_not_load_numpy():
    check = "import sys, gamestore.games; print('numpy' in sys.modules)"

    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "False"
