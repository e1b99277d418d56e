"""The chances of each player's style, and of coming first."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

ALIKE = 0.5  # the chance, before any play, that the opponents all have one style


def shares(amounts: Floats) -> Floats:
    """Scaled to add up to 1 along the last axis."""
    scaled: Floats = amounts / amounts.sum(axis=-1, keepdims=True)
    return scaled


def styles_from(evidence: Floats, priors: Floats) -> Floats:
    """Bayes' rule, by player and style. The chooser comes first, and says nothing about the opponents."""
    alone = evidence * priors
    if_alike = ALIKE * priors * evidence[1:].prod(axis=0)
    if_mixed = (1 - ALIKE) * alone[1:].sum(axis=1).prod()
    return shares(np.vstack((alone[0], if_alike + if_mixed * shares(alone[1:]))))


def first_share(scores: Floats, spread: Floats | float) -> Floats:
    """The chance that the first score ends highest, if each gets Gumbel noise. With no spread, ties are shared."""
    behind = (scores.max(axis=0) - scores) / np.maximum(spread, 0.001)
    odds = np.exp(-np.minimum(behind, 30)) * (behind < 30)
    share: Floats = odds[0] / odds.sum(axis=0)
    return share
