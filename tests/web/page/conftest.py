import pytest

from tests.relay import Relay
from tests.web.page.browsing import Visitors, chromium
from tests.web.server.serving import Served


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session, since Playwright keeps an event loop running, which `asyncio.run` refuses."""
    with chromium() as found:
        yield found


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("page") / "games.db", "--rate", 10_000) as server:
        yield server


@pytest.fixture
def visit(browser, unavailable):
    """Every test also fails on a script error, a console error or a breach of the Content-Security-Policy."""
    if browser is None:
        unavailable("no Chromium: run 'playwright install chromium', or set GAMESTORE_TEST_CHROMIUM to its path")
    visitors = Visitors(browser)
    yield visitors
    visitors.leave()
    assert visitors.errors == []


@pytest.fixture
def relay(served):
    with Relay(served.port) as relay:
        yield relay
