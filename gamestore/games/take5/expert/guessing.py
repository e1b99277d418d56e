"""Guess the opponents' styles, hands and whims, many times over."""

from functools import partial, reduce

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from gamestore.games.appraising.chances import Floats
from gamestore.games.appraising.sampling import drawn, draws
from gamestore.games.take5.expert.boards import Bytes, Mask
from gamestore.games.take5.expert.conditions import conditions_of
from gamestore.games.take5.expert.reading import Reading, known_hands, unseen_cards
from gamestore.games.take5.expert.styles import STEADY, UNIT, WHIMSICAL, Costs, card_costs
from gamestore.games.take5.view import View

# Gumbel noise, with which picking the cheapest card is the race that `reading` assumes.
WHIMS = np.rint(UNIT * np.log(-np.log((np.arange(256) + 0.5) / 256))).astype(np.int16)
# A card's sort key, from the top: already dealt, the bits of a positive float, its number.
DEALT, DRAW_BITS = np.uint32(1 << 31), np.uint32(0x7FFFFF00)


class Hands(Struct, frozen=True):
    """Axes: card, player, move, deal."""

    cards: Bytes
    leanings: Costs  # the part of each card's cost that does not depend on the board


class Guesses(Struct, frozen=True):
    styles: Bytes  # by player, move and deal
    hands: Hands


class Dealing(Struct, frozen=True):
    dealt: Mask  # by deal and unseen card
    hands: tuple[Bytes, ...]


def guess(bits: np.random.PCG64, view: View, reading: Reading, deals: int) -> Guesses:
    styles = guess_styles(bits, reading, deals)
    if view.open_hands:
        return holding(bits, view, styles, np.array(known_hands(view), np.uint8).T[..., None].repeat(deals, axis=2))
    hand, unseen = np.array(view.hand, np.uint8), np.array(sorted(unseen_cards(view)), np.uint32)
    own = Dealing(np.zeros((deals, len(unseen)), np.bool_), (hand[:, None].repeat(deals, axis=1),))
    opponents = zip(styles[1:], _reluctances(reading, unseen, len(hand)), strict=True)
    cards = np.stack(reduce(partial(_deal_to, bits, unseen), opponents, own).hands, axis=1).copy()
    return holding(bits, view, styles, cards)


def guess_styles(bits: np.random.PCG64, reading: Reading, deals: int) -> Bytes:
    """By player and deal."""
    return np.vstack((np.full(deals, STEADY, np.uint8), drawn(bits, reading.styles[1:], deals)))


def holding(bits: np.random.PCG64, view: View, styles: Bytes, cards: Bytes) -> Guesses:
    """Players of these styles, with these cards (axes: card, player, deal) and a whim for each."""
    costs = card_costs(conditions_of(view))
    whims = WHIMS.take(draws(bits, *cards.shape) >> 8) * WHIMSICAL.take(styles)
    leanings = costs.take(styles.astype(np.uint16) * costs.shape[1] + cards) + whims
    return Guesses(styles[:, None], Hands(cards[:, :, None], leanings[:, :, None]))


def _reluctances(reading: Reading, unseen: NDArray[np.uint32], hand_size: int) -> NDArray[np.float32]:
    """By opponent, style and card: the odds that it is in a later opponent's hand or undealt, not in this one."""
    holdings = reading.holdings[1:, :, unseen]
    claims: Floats = hand_size * np.einsum("ps,psc->pc", reading.styles[1:], holdings)
    later_claims = claims[::-1].cumsum(axis=0)[::-1] - claims
    undealt = max(1 - len(claims) * hand_size / len(unseen), 0.01)
    odds: NDArray[np.float32] = ((later_claims[:, None] + undealt) / (holdings + 1e-9)).astype(np.float32)
    return odds


def _deal_to(
    bits: np.random.PCG64, unseen: NDArray[np.uint32], dealing: Dealing, opponent: tuple[Bytes, NDArray[np.float32]]
) -> Dealing:
    """The opponent gets the cards with the smallest draws, each stretched by its reluctance."""
    styles, reluctances = opponent
    stretched = (draws(bits, *dealing.dealt.shape) | np.uint16(1)) * reluctances.take(styles, axis=0)
    keys = stretched.view(np.uint32) & DRAW_BITS | unseen | dealing.dealt * DEALT
    hands = np.sort(keys)[:, : len(dealing.hands[0])]
    return Dealing(dealing.dealt | (keys <= hands[:, -1:]), (*dealing.hands, hands.T.astype(np.uint8)))
