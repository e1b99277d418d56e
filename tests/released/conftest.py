import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.config import main as alembic
from sqlalchemy import MetaData, create_engine

from tests.console import Console
from tests.released.frozen import ALEMBIC_INI, RELEASE, SECOND
from tests.support import time_zone


@pytest.fixture
def command(tmp_path):
    """Today's command, on a copy of the release's database."""
    shutil.copyfile(RELEASE / "games.sqlite", tmp_path / "games.db")
    return Console(tmp_path)


@pytest.fixture(params=["sqlite", "postgres"])
def any_command(request, command):
    """The same, with the release's rows in each kind of database."""
    return moved(request, command, "gamestore_0001")


@pytest.fixture(params=["sqlite", "postgres"])
def second_command(request, tmp_path):
    """Today's command on the rows of release 3225496, in the time zone in which they were recorded."""
    shutil.copyfile(SECOND / "games.sqlite", tmp_path / "games.db")
    with time_zone("UTC"):
        yield moved(request, Console(tmp_path), "gamestore_0002")


def moved(request, command, revision):
    if request.param == "postgres":
        url = request.getfixturevalue("postgres")
        alembic(["-c", str(ALEMBIC_INI), "-x", f"db={url}", "upgrade", revision])
        copy_rows(command.env["GAMESTORE_DB"], url)
        command.env["GAMESTORE_DB"] = url
    return command


def copy_rows(file, url):
    engine, schema = create_engine(url), MetaData()
    with closing(sqlite3.connect(file)) as source, engine.begin() as target:
        source.row_factory = sqlite3.Row
        schema.reflect(target, only=lambda name, _: name != "alembic_version")
        for table in schema.sorted_tables:
            if rows := [dict(row) for row in source.execute(f"SELECT * FROM {table.name}")]:
                target.execute(table.insert(), rows)
        target.exec_driver_sql("SELECT setval(pg_get_serial_sequence('games', 'number'), max(number)) FROM games")
    engine.dispose()
