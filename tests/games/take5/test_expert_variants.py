"""The Take5 expert and the levels below it, under the Professional and Logic variants."""

import random

import numpy as np
import pytest
from msgspec.structs import replace

from gamestore.game import Setup, Viewer
from gamestore.games.take5 import TAKE5
from gamestore.games.take5.events import CardsDealt, CardsRevealed
from gamestore.games.take5.expert.endings import forced_wins
from gamestore.games.take5.expert.guessing import guess
from gamestore.games.take5.expert.reading import read
from gamestore.games.take5.expert.styles import NAMES

PROFESSIONAL, LOGIC = {"professional": True}, {"logic": True}
BOTH = PROFESSIONAL | LOGIC


def start(players, variant):
    setup = Setup(players, {"rules": "official", "tactics": False, "deals": 1, **variant})
    game = TAKE5.for_options(setup.options) or TAKE5
    return game, game.cards(setup), game.initial(setup)


def questions(bots, variant, seed):
    """Play one deal, giving the game, the state and the seat for each question."""
    chance = random.Random(seed)
    game, cards, state = start(len(bots), variant)
    while not game.outcome(state).over:
        events = game.follow(state) or game.deal(state, lambda _deal: chance.sample(cards, len(cards)))
        if not events:
            seat = next(seat for seat in range(1, len(bots) + 1) if game.moves(state, seat))
            yield game, state, seat
            view, moves = asked(game, state, seat)
            events = (game.bots[bots[seat - 1]](view, moves, chance.getrandbits(32)),)
            assert events[0] in moves
        for event in events:
            state = game.evolve(state, event)


def asked(game, state, seat):
    return game.view(state, Viewer(seat)), game.moves(state, seat)


def stacked(hands, rows):
    game, _cards, state = start(len(hands), PROFESSIONAL)
    return game.evolve(state, CardsDealt(1, hands, rows))


@pytest.mark.parametrize("variant", [PROFESSIONAL, LOGIC, BOTH], ids=" ".join)
def test_every_move_is_appraised_at_a_table_of_every_level(variant):
    asks = set()
    for game, state, seat in questions(("medium", "random", "hard"), variant, 1):
        if seat == 2:
            view, moves = asked(game, state, seat)
            appraisals = game.appraise(view, moves)
            losses = [one.loss for one in appraisals]
            assert {one.move for one in appraisals} == set(moves)
            assert losses == sorted(losses) and losses[0] == 0
            assert all(0 <= one.win <= 1 and one.expected >= 0 and one.why for one in appraisals)
            asks.add(moves[0].ask)
    assert ("pick" in asks) == ("logic" in variant)


def test_a_sixth_card_on_the_left_is_counted():
    state = stacked(((43,), (100,)), ((20, 30), (44, 47, 50, 52, 58), (70,), (90, 99)))
    view, moves = asked(TAKE5, state, 1)

    (only,) = TAKE5.appraise(replace(view, seen=(*range(1, 43), *range(44, 100))), moves)

    assert (only.expected, only.due) == (11, 11)


def test_a_card_that_is_already_placed_is_not_placed_again_when_a_row_is_chosen():
    rows = ((10, 90), (20, 81), (31, 71), (51, 52, 53, 61))
    state = TAKE5.evolve(stacked(((), ()), rows), CardsRevealed((49, 48)))
    (placed,) = TAKE5.follow(state)
    state = TAKE5.evolve(state, placed)

    appraisals = TAKE5.appraise(*asked(TAKE5, state, 1))

    assert {one.move.row: one.expected for one in appraisals} == {1: 6, 2: 4, 3: 2, 4: 5}


def can_force_a_win(game, state):
    while events := game.follow(state):
        state = game.evolve(state, *events)
    if game.outcome(state).over:
        return state.scores[0] < min(state.scores[1:])
    seat = next(seat for seat in range(1, len(state.scores) + 1) if game.moves(state, seat))
    outcomes = (can_force_a_win(game, game.evolve(state, move)) for move in game.moves(state, seat))
    return any(outcomes) if seat == 1 else all(outcomes)


@pytest.mark.parametrize(
    ("players", "variant"), [(2, {**PROFESSIONAL, "tactics": True}), (3, LOGIC), (3, {**BOTH, "rules": "simple"})]
)
def test_the_wins_that_are_proved_are_those_that_the_rules_force(players, variant):
    verdicts = set()
    for seed in range(10):
        for game, state, seat in questions(("random",) * players, variant, seed):
            if seat == 1 and state.turn >= 8:
                view, moves = asked(game, state, seat)
                forcing = {index for index, move in enumerate(moves) if can_force_a_win(game, game.evolve(state, move))}
                assert forced_wins(view) == forcing
                verdicts.add(bool(forcing))
    assert verdicts == {False, True}


def test_hands_that_were_drafted_are_not_guessed_and_their_players_are_read():
    table = questions(("random", "greedy", "random"), LOGIC, 2)
    game, state, seat = next(one for one in table if one[1].turn == 6 and one[2] == 3)
    view = game.view(state, Viewer(seat))
    reading = read(view)

    hands = guess(np.random.PCG64(0), view, reading, deals=2).hands.cards[:, :, 0].T

    assert hands.tolist() == [[list(view.open_hands[index]) for index in (2, 0, 1)]] * 2
    assert NAMES[reading.styles[2].argmax()] == "greedy"


def test_the_expert_does_not_draft_the_lowest_cards():
    game, state, seat = next(questions(("expert", "expert"), LOGIC, 1))
    view, moves = asked(game, state, seat)

    best, *_, worst = game.appraise(view, moves)

    assert game.bots["expert"](view, moves, 0) == best.move
    assert worst.move.card <= 6 < best.move.card
    assert (worst.kind, worst.due) == ("weak pick", 0)
