import pytest

from tests.console import Console
from tests.league.season import spring


@pytest.fixture
def console(tmp_path, writer):
    spring(writer)
    return Console(tmp_path)
