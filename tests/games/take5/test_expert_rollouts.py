"""The expert's arrays against the real rules and the real greedy bot."""

import random

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from gamestore.game import Setup, Viewer
from gamestore.games.take5 import TAKE5
from gamestore.games.take5.events import CardsRevealed
from gamestore.games.take5.expert.boards import boards_of, place_all
from gamestore.games.take5.expert.policies import greedy_cards, without

seeded = settings(derandomize=True, max_examples=120, deadline=None, database=None)
seeds = st.integers(0, 2**32)
BOARDS_AT_ONCE = 4


def position(chance, players, rules, hand_size):
    """Any board and any hands. A small deck makes neighbouring cards and ties common."""
    highest = chance.choice((104, min(104, 20 + players * hand_size)))
    deck = chance.sample(range(1, highest + 1), highest)

    def draw(count):
        return tuple(sorted(deck.pop() for _ in range(count)))

    empty = TAKE5.initial(Setup(players, {"rules": rules, "tactics": False, "deals": 1}))
    rows = tuple(draw(chance.randint(1, 5)) for _ in range(4))
    return replace(empty, deal=1, rows=rows, hands=tuple(draw(hand_size) for _ in range(players)))


def greedy_move(state, seat):
    return TAKE5.bots["greedy"](TAKE5.view(state, Viewer(seat)), TAKE5.moves(state, seat), 0)


def after_turn(state):
    """Each seat plays its only card by the real rules, taking the cheapest row if it may choose."""
    cards = tuple(hand[0] for hand in state.hands)
    state = TAKE5.evolve(state, CardsRevealed(cards))
    while state.unplaced:
        (event,) = TAKE5.follow(state) or (greedy_move(state, cards.index(state.unplaced[0]) + 1),)
        state = TAKE5.evolve(state, event)
    return state


def as_arrays(states):
    boards = boards_of(tuple(state.rows for state in states), states[0].settings.rules == "simple")
    return boards, np.array([state.hands for state in states], np.uint8).T[..., None]


@seeded
@given(seeds, st.integers(2, 10), st.sampled_from(("simple", "official")))
def test_placement_agrees_with_the_rules(seed, players, rules):
    chance = random.Random(seed)
    states = [position(chance, players, rules, hand_size=1) for _ in range(BOARDS_AT_ONCE)]
    boards, (cards,) = as_arrays(states)
    expected = [after_turn(state) for state in states]
    expected_boards, _ = as_arrays(expected)

    for seat in range(players):
        placed = place_all(boards, cards, own_card=cards[seat])
        assert placed.own_heads.ravel().tolist() == [state.scores[seat] for state in expected]
        assert placed.boards.ends.tolist() == expected_boards.ends.tolist()
        assert placed.boards.lengths.tolist() == expected_boards.lengths.tolist()
        assert placed.boards.heads.tolist() == expected_boards.heads.tolist()


@seeded
@given(seeds, st.integers(1, 10), st.sampled_from(("simple", "official")))
def test_the_imagined_greedy_player_is_the_real_one(seed, hand_size, rules):
    chance = random.Random(seed)
    states = [position(chance, 2, rules, hand_size) for _ in range(BOARDS_AT_ONCE)]

    picked = greedy_cards(*as_arrays(states))[..., 0]

    assert picked.tolist() == [[greedy_move(state, seat).card for state in states] for seat in (1, 2)]


def test_a_played_card_leaves_its_hand():
    hands = np.array([[5, 90, 17], [8, 3, 60]], np.uint8).T

    assert without(hands, np.array([5, 60], np.uint8)).T.tolist() == [[17, 90], [8, 3]]
