"""A stream that is not a game has the same append, triggers and audit."""

import pytest

from gamestore.core.cycle import decide
from gamestore.errors import ConflictError, DamagedError
from gamestore.features import FEATURES
from gamestore.history import listing
from gamestore.play.creation import Plan
from gamestore.play.effects import fresh_opening
from gamestore.play.game_stream import first_addition
from gamestore.play.views.summary import Filter
from tests.core.chairs import CHAIRS, sit
from tests.evidence import reports, run, tamper
from tests.support import NOON

EMPTY = CHAIRS.empty("kitchen")


@pytest.fixture(autouse=True)
def known(monkeypatch):
    monkeypatch.setitem(FEATURES.categories, CHAIRS.name, CHAIRS)


def test_it_is_stored_with_a_new_game_or_not_at_all(any_writer):
    game = first_addition(fresh_opening(Plan(game="take5")), (), NOON)
    seated = any_writer.execute(EMPTY, sit("ann")).after
    with pytest.raises(ConflictError):
        any_writer.append((game, decide(EMPTY, sit("bo"), NOON)))
    assert listing.newest(any_writer.database, Filter()) == ()

    created, both = any_writer.append((game, decide(seated, sit("bo"), NOON)))
    assert any_writer.load(created.after.ref).stream == created.after
    assert any_writer.load_stream(EMPTY) == both.after


@pytest.mark.parametrize("statement", ["UPDATE stream_events SET type = 'x'", "DELETE FROM stream_events"])
def test_its_events_are_immutable(any_writer, statement):
    any_writer.execute(EMPTY, sit("ann"))
    with pytest.raises(ConflictError), any_writer.database.writing() as connection:
        connection.exec_driver_sql(statement)


def test_the_audit_covers_it(writer):
    db = writer.database.location
    writer.execute(EMPTY, sit("ann"))
    assert run(db, "audit").stdout == "Audited 0 games and 1 event: no faults.\n"

    tamper(db, """UPDATE stream_events SET data = '{"name":"eve"}'""")
    assert reports(db)["chairs-kitchen"]["faults"][0]["seq"] == 1
    with pytest.raises(DamagedError, match="chairs-kitchen is damaged at event 1"):
        writer.load_stream(EMPTY)


def test_one_from_a_newer_release_is_unsupported(writer, monkeypatch):
    writer.execute(EMPTY, sit("ann"))
    monkeypatch.delitem(FEATURES.categories, CHAIRS.name)
    assert reports(writer.database.location)["chairs-kitchen"]["status"] == "unsupported"
