"""Playouts are too hopeful against searching players, who find attacks that a playout's quick picks do not.

So a forecast of heads is the playouts' mean plus an allowance, in standard deviations: what is certain stays exact.
"""

import numpy as np
from numpy.typing import ArrayLike

from gamestore.games.appraising.chances import Floats
from gamestore.games.take5.expert.styles import NAMES

WEIGHTS = np.array((0.17, 0.47, 0.41, 0.45, 0.10, -0.11))  # from tests/benchmarks/forecasts.py


def allowance_for(styles: Floats) -> float:
    """`styles` holds the chances by player and style, with the chooser first."""
    return float((WEIGHTS * signs_of_danger(styles)).sum())


def signs_of_danger(styles: Floats) -> Floats:
    opponent = dict(zip(NAMES, styles[1:].mean(axis=0), strict=True))
    expert, own_expert = opponent["expert"], styles[0, NAMES.index("expert")]
    return np.array(
        (
            expert,
            expert**2,  # no weaker player takes the blows
            expert / len(styles[1:]),  # the fewer the players, the better an attack is aimed
            expert * own_expert,  # players who think alike go for the same rows
            opponent["cautious"] + opponent["competitive"],
            opponent["casual"] + opponent["random"],
        )
    )


def forecast(heads: ArrayLike, allowance: float) -> float:
    """Never better than the best playout, nor worse than the worst."""
    samples = np.asarray(heads, np.float64)
    return float(np.clip(samples.mean() + allowance * samples.std(), samples.min(), samples.max()))
