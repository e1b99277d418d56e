"""The Match 15 expert against the real rules."""

import random
import re
from statistics import fmean, stdev

import numpy as np
import pytest

from gamestore.game import Setup, Viewer
from gamestore.games.match15 import MATCH15
from gamestore.games.match15.cards import DECK, number
from gamestore.games.match15.events import DiscardChosen, SwapChosen
from gamestore.games.match15.expert import appraisal
from gamestore.games.match15.expert.endings import wins_by_force
from gamestore.games.match15.expert.guessing import GREEDY, STYLES, Guesses, back_of_deck, read, unseen_numbers
from gamestore.games.match15.expert.playouts import play_out
from gamestore.play.creation import Plan
from gamestore.study.review import review
from tests.support import played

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
        deck = np.array([[number(card)] for card in state.deck], np.int8)
        all_greedy = Guesses(deck, np.ones((20, 1), bool), np.zeros((20, 1), bool))

        matches = play_out(asked(state)[0], np.array([plan]), all_greedy).matches

        assert [before + 15 * made.item() for before, made in zip(state.scores, matches, strict=True)] == list(scores)


@pytest.mark.parametrize("seed", range(6))
def test_the_back_of_the_deck_is_remembered_and_the_front_is_not_known(seed):
    for state in played_on(dealt(seed), greedily)[0]:
        view, deck = asked(state)[0], [number(card) for card in state.deck]
        unseen = max(8 - sum(state.scores) // 15, 0)

        assert (list(unseen_numbers(view)), list(back_of_deck(view))) == (sorted(deck[:unseen]), deck[unseen:])


def test_both_moves_are_appraised_best_first_whatever_else_the_view_shows():
    for state in played_on(dealt(1), greedily)[0]:
        view, moves = asked(state)
        best, other = MATCH15.appraise(view, moves)

        assert {best.move, other.move} == set(moves)
        assert other.loss >= best.loss == best.stderr == 0
        assert 0 <= best.due <= best.expected and 0 <= best.win <= 1
        assert bool(other.kind) == bool(other.loss)
        assert MATCH15.appraise(MATCH15.view(state, Viewer(everything=True)), moves) == (best, other)
        assert MATCH15.bots["expert"](view, moves, 5) == best.move


def test_the_last_round_is_known_exactly():
    questions = [state for seed in range(8) for state in played_on(dealt(seed), greedily)[0]]
    matching_swaps = [s for s in questions if s.turn >= 16 and isinstance(greedily(s), SwapChosen)]

    assert matching_swaps
    for state in matching_swaps:
        expected = {one.move.answer: one.expected for one in MATCH15.appraise(*asked(state))}
        assert expected == {"s": 15, "d": 0}


def can_force_a_win(state, seat):
    """By the real rules, on the true deck."""
    while events := MATCH15.follow(state):
        for event in events:
            state = MATCH15.evolve(state, event)
    if MATCH15.outcome(state).over:
        return state.scores[seat - 1] > max(state.scores[: seat - 1] + state.scores[seat:])
    outcomes = (can_force_a_win(MATCH15.evolve(state, move), seat) for move in MATCH15.moves(state, state.seat))
    return any(outcomes) if state.seat == seat else all(outcomes)


def test_the_wins_that_are_proved_are_those_that_the_rules_force():
    proved = 0
    for state in [s for seed in range(30) for s in played_on(dealt(seed), greedily)[0] if s.turn >= 12]:
        view, moves = asked(state)
        for move in moves:
            forced = can_force_a_win(MATCH15.evolve(state, move), state.seat)
            if wins_by_force(view, move.answer == "s"):
                proved += 1
                (appraised,) = [one for one in MATCH15.appraise(view, moves) if one.move == move]
                assert forced and (appraised.win, appraised.loss) == (1, 0)
            elif len(unseen_numbers(view)) < 2:
                assert not forced
    assert proved > 10


def test_a_greedy_player_is_read_as_one():
    last_questions = [played_on(dealt(seed), greedily)[0][-1] for seed in range(10)]

    assert fmean(read(asked(state)[0])[:, STYLES.index(GREEDY)].mean() for state in last_questions) > 0.7


def test_the_stated_error_is_the_spread_between_seeds(monkeypatch):
    view, moves = asked(played_on(dealt(2), greedily)[0][3])
    seeds = iter(range(30))
    monkeypatch.setattr(appraisal, "bits_for", lambda *_position: np.random.PCG64(next(seeds)))
    others = [MATCH15.appraise(view, moves)[1] for _ in range(30)]

    spread = stdev(other.loss for other in others)

    assert spread > 0
    assert spread == pytest.approx(fmean(other.stderr for other in others), rel=0.35)


def test_the_expert_scores_more_than_greedy_would():
    def expert_first(state):
        return MATCH15.bots["expert"](*asked(state), state.turn) if state.seat == 1 else greedily(state)

    def points(choose):
        return sum(played_on(dealt(seed), choose)[1][0] for seed in range(25))

    assert points(expert_first) > points(greedily)


def test_a_reason_gives_the_difference_in_points_and_the_best_move_gives_none():
    found = review(played(Plan(game="match15")), [1, 2, 3, 4])
    told = [(one.options, re.search(r"about ([\d.]+) points fewer", one.options[1].why)) for one in found.choices]

    assert any(figure for _options, figure in told)
    for (best, other), figure in told:
        assert not figure or float(figure[1]) == pytest.approx(best.expected - other.expected, abs=0.06)
        assert not re.search(r"\d\.\d", best.why)
