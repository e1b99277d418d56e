"""Two small networks that say how a searching player likes a card: one for its spot, and one for the card itself.

Each has one hidden layer, and an output for each kind of searcher: cautious, competitive and expert.
The Professional variant has weights of its own.
"""

from math import comb

import numpy as np
from numpy.typing import ArrayLike

from gamestore.games.appraising.chances import Floats
from gamestore.games.take5.board import HAND_SIZE, HIGHEST_CARD, ROW_LENGTH
from gamestore.games.take5.expert import professional_weights, weights
from gamestore.games.take5.expert.boards import HEADS
from gamestore.games.take5.expert.conditions import Conditions
from gamestore.games.take5.expert.spots import LENGTH, ROW_HEADS, gaps_and_sides


def spot_dislikes(conditions: Conditions, hand_size: int) -> Floats:
    """By searcher and spot. A card that is disliked by 1 more is played e times less often."""
    fitted = professional_weights if conditions.professional else weights
    return _outputs(fitted.SPOT_HIDDEN, fitted.SPOT_OUTPUT, spot_features(conditions, hand_size))


def card_dislikes(conditions: Conditions) -> Floats:
    fitted = professional_weights if conditions.professional else weights
    return _outputs(fitted.CARD_HIDDEN, fitted.CARD_OUTPUT, card_features(conditions))


def spot_features(conditions: Conditions, hand_size: int) -> Floats:
    """By feature and spot."""
    opponents, room, too_low = conditions.opponents, ROW_LENGTH - LENGTH, LENGTH == 0
    gap, left = gaps_and_sides(conditions)
    inside = np.clip((gap - 1) / conditions.highest_card, 0, 1)  # the chance that another card falls in the gap
    ways = np.array(tuple(map(comb, (opponents,) * (ROW_LENGTH + 1), range(ROW_LENGTH + 1))))[room]
    just_filled = ways * inside**room * (1 - inside) ** np.maximum(opponents - room, 0)
    risk = np.where(too_low, (1 - inside) ** opponents, just_filled)
    risk = risk * ((left == 0) | (room == 0))  # on the left, a lower card that joins the row shuts this one out
    sides = (left, left * (room == 0), left * (room == 1), left * inside * 3) if conditions.professional else ()
    return _stacked(
        conditions,
        *np.eye(ROW_LENGTH + 1)[LENGTH].T,
        ROW_HEADS / 5,
        ROW_HEADS * too_low / 5,
        inside * 3,
        np.log1p(gap) / 2,
        np.minimum(inside * opponents, 3),
        risk * 2,
        risk * (ROW_HEADS + room * ~too_low) / 3,
        hand_size / HAND_SIZE * 2,
        2 / hand_size,
        *sides,
    )


def card_features(conditions: Conditions) -> Floats:
    """By feature and card."""
    height = np.minimum(np.arange(HIGHEST_CARD + 1) / conditions.highest_card, 1) * 2 - 1
    return _stacked(conditions, height * 2, height**2 * 2, height**5 * 2, HEADS / 3)


def _stacked(conditions: Conditions, *features: ArrayLike) -> Floats:
    opponents = conditions.opponents
    in_hands = HAND_SIZE * (opponents + 1) / conditions.highest_card
    general = (1, 1 / opponents, opponents / 5, in_hands, conditions.simple_rules)
    return np.array(np.broadcast_arrays(*features, *general), np.float64)


def _outputs(hidden: str, output: str, features: Floats) -> Floats:
    # einsum, since a matrix product would wake a thread on every core.
    units = np.maximum(np.einsum("uf,fi->ui", _matrix(hidden), features), 0)
    outputs: Floats = np.einsum("su,ui->si", _matrix(output), units)
    return outputs


def _matrix(hundredths: str) -> Floats:
    return np.array(tuple(map(str.split, hundredths.strip().splitlines())), np.float64) / 100
