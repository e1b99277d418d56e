from importlib.util import find_spec

import pytest


@pytest.fixture(autouse=True)
def with_the_extra(unavailable):
    if not find_spec("pettingzoo"):
        unavailable("no PettingZoo: install the extra rl")
