import pytest

from gamestore.features import open_writer


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """Its bytes, since a copy is far quicker than the migrations."""
    path = tmp_path_factory.mktemp("empty") / "games.db"
    open_writer(str(path)).close()
    return path.read_bytes()
