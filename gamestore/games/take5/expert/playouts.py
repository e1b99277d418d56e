"""Play guessed deals to their end."""

from functools import partial, reduce

import numpy as np
from msgspec import Struct

from gamestore.games.take5.board import HAND_SIZE
from gamestore.games.take5.expert.boards import Boards, Bytes, Mask, either, ones, place_all
from gamestore.games.take5.expert.conditions import Conditions
from gamestore.games.take5.expert.guessing import Guesses, Hands
from gamestore.games.take5.expert.spots import SPOTS, spots
from gamestore.games.take5.expert.styles import GREEDY, spot_costs


class Playouts(Struct, frozen=True):
    """Axes: move, deal."""

    heads: Bytes  # by player too; a deck has 171, so a byte is enough
    first_heads: Bytes  # the chooser's, in the first turn
    too_low: Mask  # whether its first card had to take a row because it fitted none
    # The chooser's cards and the heads that each took, with an axis for the turn before the deal's.
    cards: Bytes
    taken: Bytes


class Playing(Struct, frozen=True):
    boards: Boards
    hands: Hands
    heads: Bytes
    cards: tuple[Bytes, ...] = ()  # the chooser's so far
    taken: tuple[Bytes, ...] = ()
    too_low: tuple[Mask, ...] = ()


def play_out(
    conditions: Conditions, boards: Boards, guesses: Guesses, opening: Bytes | None, turns: int = HAND_SIZE
) -> Playouts:
    """For at most `turns`. The chooser plays `opening` first, if there is one, and then in its steady style."""
    start = Playing(boards, guesses.hands, np.zeros_like(guesses.styles))
    cards = picks(conditions, guesses.styles, boards, guesses.hands)
    if opening is not None:
        cards = np.stack(np.broadcast_arrays(opening, *cards[1:]))
    first = _after(start, cards)
    last = reduce(partial(_turn, conditions, guesses.styles), range(min(turns - 1, len(first.hands.cards))), first)
    return Playouts(
        last.heads, first.heads[0], first.too_low[0], np.stack(last.cards, axis=1), np.stack(last.taken, axis=1)
    )


def picks(conditions: Conditions, styles: Bytes, boards: Boards, hands: Hands) -> Bytes:
    """Each player's cheapest card. A player sees only the board and its own hand, so no guess leaks into a pick."""
    if len(hands.cards) == 1:
        last: Bytes = np.broadcast_arrays(hands.cards[0], boards.ends[0])[0]
        return last
    landing = spots(boards, hands.cards, styles == GREEDY) + styles.astype(np.uint16) * np.uint16(SPOTS)
    costs = np.array(tuple(map(spot_costs(conditions, len(hands.cards)).take, landing))) + hands.leanings
    cheapest: Bytes = (hands.cards | -ones(costs != costs.min(axis=0))).min(axis=0)
    return cheapest


def without(hands: Hands, cards: Bytes) -> Hands:
    """The hands, with the last card moved into the place of the one played."""
    played, leanings = hands.cards[:-1] == cards, hands.leanings
    return Hands(
        cards=either(played, hands.cards[-1], hands.cards[:-1]),
        leanings=leanings[:-1] + played.astype(np.int16) * (leanings[-1] - leanings[:-1]),
    )


def _turn(conditions: Conditions, styles: Bytes, now: Playing, _count: int) -> Playing:
    return _after(now, picks(conditions, styles, now.boards, now.hands))


def _after(now: Playing, cards: Bytes) -> Playing:
    placed = place_all(now.boards, cards)
    taken = placed.heads[0]
    return Playing(
        boards=placed.boards,
        hands=without(now.hands, cards),
        heads=now.heads + placed.heads,
        cards=(*now.cards, np.broadcast_to(cards[0], taken.shape)),
        taken=(*now.taken, taken),
        too_low=(*now.too_low, cards[0] == placed.misfit),
    )
