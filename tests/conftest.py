import os
import signal
import sqlite3
import uuid
from contextlib import closing
from unittest.mock import patch

import pytest
from hypothesis import settings
from sqlalchemy import create_engine, make_url

from gamestore.contract import plugins
from gamestore.features import open_writer
from gamestore.store import repository
from tests.support import Cli

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=30)
settings.load_profile("seeded")
# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

REAL_PROCESSES = {"cli", "server", "served"}  # the fixtures that make a test slow


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)
        elif REAL_PROCESSES.intersection(item.fixturenames) and not item.get_closest_marker("environment"):
            item.add_marker(pytest.mark.slow)
        if "postgres" in item.fixturenames:
            item.extra_keyword_matches.add("postgres")  # so that `-k postgres` finds every test that needs it


plugins.entry_points = lambda group: ()  # whatever games are installed beside the tests


@pytest.fixture(scope="session", autouse=True)
def data_folder(tmp_path_factory):
    """No test reads or writes the real user's secret."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "games.db"
    open_writer(str(path)).close()
    return path


@pytest.fixture(autouse=True)
def copied_schema(request, empty_database):
    """A new SQLite database starts as a copy of an empty one, as migrating each would take a third of the run.

    The store's own tests, and every real process, still migrate.
    """
    migrate = repository.ensure_current

    def copy_first(database, features):
        if database.is_sqlite:
            with database.connection() as connection, closing(sqlite3.connect(empty_database)) as empty:
                if not connection.exec_driver_sql("PRAGMA page_count").scalar():
                    empty.backup(connection.connection.driver_connection)
        migrate(database, features)

    with patch.object(repository, "ensure_current", migrate if request.path.parent.name == "store" else copy_first):
        yield


@pytest.fixture
def unavailable():
    """Skips for a missing service, unless this run has promised that nothing is missing."""
    return pytest.fail if os.environ.get("GAMESTORE_TEST_EVERYTHING") else pytest.skip


@pytest.fixture
def postgres(unavailable):
    """The URL of a new, empty PostgreSQL database."""
    server = os.environ.get("GAMESTORE_TEST_POSTGRES")
    if not server:
        unavailable("no PostgreSQL: set GAMESTORE_TEST_POSTGRES to the URL of a server that may get new databases")
    name = f"gamestore_{uuid.uuid4().hex}"
    engine = create_engine(server, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE template0")
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture(params=["sqlite", "postgres"])
def any_database(request, tmp_path):
    """The location of a new database of each kind."""
    return str(tmp_path / "games.db") if request.param == "sqlite" else request.getfixturevalue("postgres")


@pytest.fixture
def any_writer(any_database):
    with closing(open_writer(any_database)) as writer:
        yield writer


@pytest.fixture
def writer(tmp_path):
    """The writer, on the same SQLite database as `cli`."""
    with closing(open_writer(str(tmp_path / "games.db"))) as writer:
        yield writer


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)
