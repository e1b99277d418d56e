"""Guess the opponents' styles and hands, many times over."""

from fractions import Fraction
from functools import partial, reduce
from math import prod

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from gamestore.games.take5.expert.boards import Bytes, Mask
from gamestore.games.take5.expert.reading import LOOSE_GREED, Reading

DRAW_RANGE = 1 << 16
# A card's sort key, from the top: already dealt, unlikely for this player, a random draw, its number.
DEALT, UNLIKELY, DRAW_SHIFT = np.uint32(1 << 25), np.uint32(1 << 24), np.uint32(8)


class Guesses(Struct, frozen=True):
    """Both have the axes: card or turn, opponent, move, deal."""

    hands: Bytes  # in random order
    greedy_turns: Mask  # on other turns the opponent plays at random


class Dealing(Struct, frozen=True):
    dealt: Mask  # axes: deal, unseen card
    hands: tuple[Bytes, ...] = ()
    greedy_turns: tuple[Mask, ...] = ()


def guess(
    bits: np.random.PCG64, readings: tuple[Reading, ...], unseen: frozenset[int], hand_size: int, deals: int
) -> Guesses:
    cards = np.array(sorted(unseen), np.uint32)
    # Whoever can hold the fewest cards draws first, while those are still to be had.
    in_order = sorted(readings, key=lambda reading: (not reading.styles.greedy, len(reading.greedy_holdings)))
    undealt = Dealing(np.zeros((deals, len(cards)), np.bool_))
    dealing = reduce(partial(_deal_to, bits, cards, hand_size), in_order, undealt)
    return Guesses(_by_opponent(dealing.hands), _by_opponent(dealing.greedy_turns).view(np.bool_))


def _deal_to(
    bits: np.random.PCG64, cards: NDArray[np.uint32], hand_size: int, dealing: Dealing, reading: Reading
) -> Dealing:
    deals, chances = len(dealing.dealt), reading.styles
    style = _draws(bits, deals)
    is_greedy = style < _threshold(chances.greedy)
    tries = style < _threshold(chances.greedy + chances.loose)
    greedy_turns = is_greedy | (tries & (_draws(bits, hand_size, deals) < _threshold(LOOSE_GREED)))

    ruled_out = ~np.isin(cards, tuple(reading.greedy_holdings))
    keys = _draws(bits, deals, len(cards)).astype(np.uint32) << DRAW_SHIFT | cards
    keys |= (is_greedy[:, None] & ruled_out) * UNLIKELY | dealing.dealt * DEALT
    drawn = np.sort(keys)[:, :hand_size]
    return Dealing(
        dealt=dealing.dealt | (keys <= drawn[:, -1:]),
        hands=(*dealing.hands, drawn.T.astype(np.uint8)),
        greedy_turns=(*dealing.greedy_turns, greedy_turns),
    )


def _draws(bits: np.random.PCG64, *shape: int) -> NDArray[np.uint16]:
    """Numbers below `DRAW_RANGE` from the raw stream, which NumPy promises never to change."""
    count = prod(shape)
    words = bits.random_raw(count // 4 + 1).astype("<u8", copy=False)
    return words.view("<u2")[:count].reshape(shape)


def _threshold(chance: Fraction) -> int:
    return round(chance * DRAW_RANGE)


def _by_opponent(arrays: tuple[Bytes, ...] | tuple[Mask, ...]) -> Bytes:
    return np.ascontiguousarray(np.stack(arrays, axis=1), np.uint8)[:, :, None]
