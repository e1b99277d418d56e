"""Play guessed deals to their end."""

from functools import partial, reduce

import numpy as np
from msgspec import Struct

from gamestore.games.take5.expert.boards import Boards, Bytes, Mask, either, place_all
from gamestore.games.take5.expert.costs import Costs
from gamestore.games.take5.expert.guessing import Guesses
from gamestore.games.take5.expert.policies import careful_cards, greedy_cards, without


class Rollouts(Struct, frozen=True):
    boards: Boards
    own_hand: Bytes
    other_hands: Bytes
    own_heads: Bytes  # a deck has 171, so a byte is enough


def play_out(costs: Costs, boards: Boards, hand: Bytes, guesses: Guesses, opening: Bytes | None) -> Bytes:
    """The heads that the expert takes, by move and deal. It plays `opening` first, if there is one."""
    start = Rollouts(boards, hand, guesses.hands, np.zeros(guesses.hands.shape[2:], np.uint8))
    turns = guesses.greedy_turns
    if opening is not None:
        start, turns = _turn(start, turns[0], opening), turns[1:]
    return reduce(partial(_careful_turn, costs), turns, start).own_heads


def _careful_turn(costs: Costs, now: Rollouts, greedy: Mask) -> Rollouts:
    return _turn(now, greedy, careful_cards(costs, now.boards, now.own_hand))


def _turn(now: Rollouts, greedy: Mask, own_card: Bytes) -> Rollouts:
    other_cards = either(greedy, greedy_cards(now.boards, now.other_hands), now.other_hands[-1])
    cards = np.stack(np.broadcast_arrays(*own_card, *other_cards))
    placed = place_all(now.boards, cards, own_card[0])
    return Rollouts(
        boards=placed.boards,
        own_hand=without(now.own_hand, own_card),
        other_hands=without(now.other_hands, other_cards),
        own_heads=now.own_heads + placed.own_heads,
    )
