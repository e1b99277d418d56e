"""The expert's arrays against the real rules and the real greedy bot."""

import random

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from gamestore.game import Setup, Viewer
from gamestore.games.take5 import TAKE5
from gamestore.games.take5.board import total_heads
from gamestore.games.take5.events import CardsRevealed
from gamestore.games.take5.expert.boards import boards_of, place_all
from gamestore.games.take5.expert.conditions import conditions_of
from gamestore.games.take5.expert.guessing import Hands
from gamestore.games.take5.expert.playouts import picks, without
from gamestore.games.take5.expert.spots import LENGTH, ROW_HEADS, SPOTS, WIDEST_GAP, gaps_and_sides, spots
from gamestore.games.take5.expert.styles import GREEDY, STYLES

seeded = settings(derandomize=True, max_examples=160, deadline=None, database=None)
seeds = st.integers(0, 2**32)
placements = st.fixed_dictionaries({"rules": st.sampled_from(("simple", "official")), "professional": st.booleans()})
BOARDS_AT_ONCE = 4


def position(chance, players, rules, hand_size):
    """Any board and any hands. A small deck makes neighbouring cards and ties common."""
    highest = chance.choice((104, min(104, 20 + players * hand_size)))
    deck = chance.sample(range(1, highest + 1), highest)

    def draw(count):
        return tuple(sorted(deck.pop() for _ in range(count)))

    empty = TAKE5.initial(Setup(players, {**rules, "tactics": False, "deals": 1}))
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


def conditions(state):
    return conditions_of(TAKE5.view(state, Viewer(1)))


def as_arrays(states):
    boards = boards_of(tuple(state.rows for state in states), conditions(states[0]))
    return boards, np.array([state.hands for state in states], np.uint8).T[..., None]


@seeded
@given(seeds, st.integers(2, 10), placements)
def test_placement_agrees_with_the_rules(seed, players, rules):
    chance = random.Random(seed)
    states = [position(chance, players, rules, hand_size=1) for _ in range(BOARDS_AT_ONCE)]
    boards, (cards,) = as_arrays(states)
    expected = [after_turn(state) for state in states]
    expected_boards, _ = as_arrays(expected)

    placed = place_all(boards, cards)

    assert placed.heads[..., 0].T.tolist() == [list(state.scores) for state in expected]
    if rules["professional"]:
        assert placed.boards.starts.tolist() == expected_boards.starts.tolist()
    assert placed.boards.ends.tolist() == expected_boards.ends.tolist()
    assert placed.boards.lengths.tolist() == expected_boards.lengths.tolist()
    assert placed.boards.heads.tolist() == expected_boards.heads.tolist()


def ordinary(chance, rules, hand_size):
    """A position in which no row has more heads than a spot can tell."""
    while True:
        state = position(chance, 2, rules, hand_size)
        if all(total_heads(row) <= min(len(row) + 9, 13) for row in state.rows):
            return state


@seeded
@given(seeds, placements)
def test_a_spot_is_where_the_rules_would_put_the_card(seed, rules):
    state = ordinary(random.Random(seed), rules, hand_size=10)
    boards, hands = as_arrays([state])

    found = spots(boards, hands, np.array(False))[:, 0].ravel()

    gaps, sides = gaps_and_sides(conditions(state))
    for spot, prospect in zip(found, TAKE5.view(state, Viewer(1)).prospects, strict=True):
        if prospect.too_low:
            gap = 0 if rules["professional"] else prospect.card
            assert (gaps[spot], LENGTH[spot], ROW_HEADS[spot]) == (gap, 0, prospect.heads)
        else:
            row = state.rows[prospect.row - 1]
            gap = row[0] - prospect.card if prospect.left else prospect.card - row[-1]
            assert gaps[spot] == (min(gap, WIDEST_GAP) if rules["professional"] else gap)
            assert (sides[spot], LENGTH[spot], ROW_HEADS[spot]) == (prospect.left, len(row), total_heads(row))


def test_a_style_and_a_spot_fit_in_sixteen_bits():
    assert len(STYLES) * SPOTS <= 2**16


@seeded
@given(seeds, st.integers(1, 10), placements)
def test_the_imagined_greedy_player_is_the_real_one(seed, hand_size, rules):
    chance = random.Random(seed)
    states = [ordinary(chance, rules, hand_size) for _ in range(BOARDS_AT_ONCE)]
    boards, cards = as_arrays(states)
    styles, hands = np.full((2, 1, 1), GREEDY, np.uint8), Hands(cards, np.zeros(cards.shape, np.int16))

    picked = picks(conditions(states[0]), styles, boards, hands)[..., 0]

    assert picked.tolist() == [[greedy_move(state, seat).card for state in states] for seat in (1, 2)]


def test_a_played_card_leaves_its_hand_with_its_leaning():
    cards = np.array([[5, 90, 17], [8, 3, 60]], np.uint8).T

    left = without(Hands(cards, cards.astype(np.int16) * -10), np.array([5, 60], np.uint8))

    assert left.cards.T.tolist() == [[17, 90], [8, 3]]
    assert left.leanings.T.tolist() == [[-170, -900], [-80, -30]]
