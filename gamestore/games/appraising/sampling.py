"""Random numbers that a position fixes, and the error of a mean."""

from hashlib import sha256
from math import prod, sqrt

import numpy as np
from msgspec import json
from numpy.typing import NDArray

DRAW_RANGE = 1 << 16


def bits_for(*position: object) -> np.random.PCG64:
    return np.random.PCG64(int.from_bytes(sha256(json.encode(position)).digest()))


def draws(bits: np.random.PCG64, *shape: int) -> NDArray[np.uint16]:
    """Numbers below `DRAW_RANGE` from the raw stream, which NumPy promises never to change."""
    count = prod(shape)
    words = bits.random_raw(count // 4 + 1).astype("<u8", copy=False)
    return words.view("<u2")[:count].reshape(shape)


def drawn(bits: np.random.PCG64, chances: NDArray[np.float64], count: int) -> NDArray[np.uint8]:
    """For each row of chances, that many indexes into it."""
    thresholds = np.rint(chances[:, :-1].cumsum(axis=1) * DRAW_RANGE).astype(np.int32)
    indexes: NDArray[np.uint8] = (draws(bits, len(chances), 1, count) >= thresholds[..., None]).sum(1, np.uint8)
    return indexes


def standard_error(samples: NDArray[np.float64]) -> float:
    return float(samples.std(ddof=1)) / sqrt(len(samples)) if len(samples) > 1 else 0.0
