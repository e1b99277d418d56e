"""The allowance for what playouts miss."""

import numpy as np
import pytest

from gamestore.games.take5.expert.allowance import allowance_for, forecast
from gamestore.games.take5.expert.styles import NAMES


def table_of(*names):
    return np.eye(len(NAMES))[[NAMES.index(name) for name in names]]


def test_it_grows_with_the_experts_among_the_opponents():
    tables = [table_of("casual", *["expert"] * count, *["greedy"] * (3 - count)) for count in range(4)]
    allowances = [allowance_for(table) for table in tables]

    assert allowances[0] == 0 and allowances == sorted(set(allowances))


@pytest.mark.parametrize(
    ("heads", "allowance", "told"),
    [([7, 7], 1.5, 7), ([0, 10], 0.5, 7.5), ([0, 10], 1.5, 10), ([0] * 999 + [10], -0.1, 0)],
)
def test_a_forecast_stays_within_what_the_playouts_showed(heads, allowance, told):
    assert forecast(heads, allowance) == told
