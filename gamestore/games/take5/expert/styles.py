"""The ways in which a player may pick a card.

A style gives each card a cost: one part for its spot, one for its number, and a whim. The cheapest is played.
"""

from functools import lru_cache
from typing import TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from gamestore.games.appraising.chances import Floats
from gamestore.games.take5.board import HIGHEST_CARD, ROW_LENGTH
from gamestore.games.take5.expert.conditions import Conditions
from gamestore.games.take5.expert.network import card_dislikes, spot_dislikes
from gamestore.games.take5.expert.spots import LENGTH, ROW_HEADS, SPOTS, gaps_and_sides

Costs: TypeAlias = NDArray[np.int16]

UNIT = 64  # the cost that makes a whimsical player pick a card e times less often


class Style(Struct, frozen=True):
    name: str
    prior: float  # its share of players, before any card is seen
    handicap: float  # about how many more heads a deal it takes than the playouts' steady style
    whimsical: bool = True


# The tables below keep this order. There is room for nine, since a style's number and a spot share 16 bits.
STYLES = (
    Style("steady", 0.0, 0.0, whimsical=False),  # the expert's own later turns
    Style("expert", 0.24, -0.5),
    Style("cautious", 0.16, 1.0),  # searches, and counts its own heads
    Style("competitive", 0.12, 1.5),  # searches, and counts the others' heads too
    Style("casual", 0.10, 3.5),  # has the right ideas, and follows them loosely
    Style("random", 0.17, 11.0),
    Style("greedy", 0.17, 4.0, whimsical=False),
    Style("rising", 0.02, 8.5, whimsical=False),  # lowest card first
    Style("falling", 0.02, 4.5, whimsical=False),
)
NAMES = tuple(map(lambda style: style.name, STYLES))
STEADY, GREEDY = NAMES.index("steady"), NAMES.index("greedy")
PRIORS = np.array(tuple(map(lambda style: style.prior, STYLES)))
HANDICAPS = np.array(tuple(map(lambda style: style.handicap, STYLES)))
WHIMSICAL = np.array(tuple(map(lambda style: style.whimsical, STYLES)))
CASUAL_CARE = 0.4


@lru_cache(maxsize=128)
def spot_costs(conditions: Conditions, hand_size: int) -> Costs:
    """By style and spot."""
    nothing = np.zeros(SPOTS)
    searchers = _searchers(spot_dislikes(conditions, hand_size))
    return _costs(*searchers, nothing, _greedy_costs(conditions), nothing, nothing)


@lru_cache(maxsize=64)
def card_costs(conditions: Conditions) -> Costs:
    """By style and card."""
    cards, nothing = np.arange(HIGHEST_CARD + 1.0), np.zeros(HIGHEST_CARD + 1)
    searchers = _searchers(card_dislikes(conditions))
    return _costs(*searchers, nothing, nothing, cards, -cards)


def _searchers(disliked: Floats) -> tuple[Floats, ...]:
    cautious, competitive, expert = UNIT * disliked
    return expert, expert, cautious, competitive, CASUAL_CARE * cautious


def _greedy_costs(conditions: Conditions) -> Floats:
    """`bot:greedy` goes by the heads that it would take, then the length of the row, then the gap."""
    taken = ROW_HEADS * np.isin(LENGTH, (0, ROW_LENGTH))
    gap, _left = gaps_and_sides(conditions)
    costs: Floats = (taken * (ROW_LENGTH + 1.0) + LENGTH) * HIGHEST_CARD + gap * (LENGTH > 0)
    return costs


def _costs(*by_style: Floats) -> Costs:
    costs: Costs = np.rint(by_style).astype(np.int16)
    return costs
