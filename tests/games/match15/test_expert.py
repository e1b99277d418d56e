"""The Match 15 expert against the real rules."""

import random
from statistics import fmean, stdev

import numpy as np
import pytest

from gamestore.game import Setup, Viewer
from gamestore.games.match15 import MATCH15, expert
from gamestore.games.match15.cards import DECK, number
from gamestore.games.match15.events import DiscardChosen, SwapChosen

greedy = MATCH15.bots["greedy"]


def dealt(seed):
    chance = random.Random(seed)
    deck = tuple(sorted(DECK, key=lambda _card: chance.random()))
    start = MATCH15.initial(Setup(4, {}))
    return MATCH15.evolve(start, *MATCH15.deal(start, lambda _deal: deck))


def asked(state):
    return MATCH15.view(state, Viewer(state.seat)), MATCH15.moves(state, state.seat)


def played_on(state, choose):
    """Every state in which a seat is asked, and the final scores."""
    questions = []
    while not MATCH15.outcome(state).over:
        events = MATCH15.follow(state)
        if not events:
            questions.append(state)
            events = (choose(state),)
        for event in events:
            state = MATCH15.evolve(state, event)
    return questions, state.scores


def greedily(state):
    return greedy(*asked(state), 0)


def following(plan, start):
    def choose(state):
        own_turn, others_since = divmod(state.turn - start.turn, 4)
        if not others_since and plan[own_turn]:
            return SwapChosen(state.seat)
        return DiscardChosen(state.seat) if state.turn == start.turn else greedily(state)

    return choose


@pytest.mark.parametrize("seed", range(12))
def test_a_rollout_on_the_true_deck_agrees_with_the_rules(seed):
    chance = random.Random(seed)
    for state in played_on(dealt(seed), greedily)[0]:
        plan = [chance.random() < 0.5 for _ in range(state.turn, 20, 4)]
        _, scores = played_on(state, following(plan, state))
        if sum(scores) - sum(state.scores) > 15 * len(state.deck):
            continue  # the deck came round, which a rollout only approximates
        deck = np.array([[number(card) for card in state.deck]], np.int8)

        matches = expert._matches(asked(state)[0], np.array([plan]), deck)

        assert 15 * matches.item() == scores[state.seat - 1] - state.scores[state.seat - 1]


def test_both_moves_are_appraised_best_first_and_a_seed_repeats():
    for state in played_on(dealt(1), greedily)[0]:
        view, moves = asked(state)
        best, other = MATCH15.appraise(view, moves, 2**64 - 1)

        assert {best.move, other.move} == set(moves)
        assert best.expected >= other.expected >= 0
        assert best.stderr == 0
        assert MATCH15.bots["expert"](view, moves, 2**64 - 1) == best.move


def test_the_last_round_is_known_exactly():
    questions = [state for seed in range(8) for state in played_on(dealt(seed), greedily)[0]]
    winning_swaps = [s for s in questions if s.turn >= 16 and isinstance(greedily(s), SwapChosen)]

    assert winning_swaps
    for state in winning_swaps:
        best, other = MATCH15.appraise(*asked(state), 0)
        assert (best.move, best.expected) == (SwapChosen(state.seat), 15)
        assert (other.expected, other.stderr) == (0, 0)


def test_the_stated_error_is_the_spread_between_seeds():
    view, moves = asked(played_on(dealt(2), greedily)[0][3])
    runs = [MATCH15.appraise(view, moves, seed) for seed in range(40)]

    spread = stdev(best.expected - other.expected for best, other in runs)

    assert spread > 0
    assert spread == pytest.approx(fmean(other.stderr for _best, other in runs), rel=0.3)


def test_the_expert_scores_more_than_greedy_would():
    def expert_first(state):
        return MATCH15.bots["expert"](*asked(state), state.turn) if state.seat == 1 else greedily(state)

    def points(choose):
        return sum(played_on(dealt(seed), choose)[1][0] for seed in range(25))

    assert points(expert_first) > points(greedily)
