import pytest

from tests.club.season import spring
from tests.console import Console


@pytest.fixture
def console(tmp_path, writer):
    spring(writer)
    return Console(tmp_path)
