import pytest
from sqlalchemy import select

from gamestore.league import correcting, snapshots
from gamestore.league.stats import stats
from gamestore.store.schema import snapshots as table
from tests.evidence import reports, run, tamper
from tests.league.season import reported


@pytest.fixture(autouse=True)
def frequent(monkeypatch):
    monkeypatch.setattr(snapshots, "GAMES_BETWEEN", 2)
    monkeypatch.setattr(snapshots, "MOST_GAMES_A_STEP", 4)


def add_games(writer, count):
    for number in range(count):
        reported(writer, {"ann": number % 3 + 2, "bo": 3, "cy": 9 - number})


def position(writer):
    with writer.database.connection() as connection:
        return int(connection.scalar(select(table.c.state)).split('"position":')[1].partition(",")[0])


def assert_same_as_a_whole_fold(writer):
    assert stats(writer, "ann", simulated=False) == stats(writer, "ann", simulated=True)  # which uses no snapshot


def test_a_snapshot_changes_no_figure_and_catches_up_after_an_interrupted_correction(any_writer, any_database):
    add_games(any_writer, 5)
    assert position(any_writer) == 4
    assert_same_as_a_whole_fold(any_writer)
    correcting.enact(any_writer, correcting.proposal(any_writer, correcting.Renaming("cy", "ann")))
    assert_same_as_a_whole_fold(any_writer)
    assert position(any_writer) == 4  # the correction is entry 6, and a step folds at most four
    for games, reached in ((2, 8), (1, 8)):
        add_games(any_writer, games)
        assert position(any_writer) == reached
        assert_same_as_a_whole_fold(any_writer)
    add_games(any_writer, 1)
    run(any_database, "void", "last", "--reason", "slip")
    assert position(any_writer) == 11 and len(reports(any_database, status=0)) == 9
    assert_same_as_a_whole_fold(any_writer)


def test_a_snapshot_by_another_version_of_the_fold_is_passed_over_and_is_no_fault(writer, monkeypatch):
    add_games(writer, 2)
    tamper(writer.database.location, """UPDATE snapshots SET state = replace(state, '"ann",2', '"ann",7')""")
    monkeypatch.setattr(snapshots, "FOLD_VERSION", 99)
    assert_same_as_a_whole_fold(writer)
    reports(writer.database.location, status=0)


@pytest.mark.parametrize("state", ["""replace(state, '"ann",2', '"ann",7')""", "'x'", "x'ff'"])
def test_a_changed_snapshot_is_a_fault_that_stops_no_game(writer, state):
    db = writer.database.location
    add_games(writer, 2)
    tamper(db, f"UPDATE snapshots SET state = {state}")
    add_games(writer, 2)
    assert "gamestore reindex" in reports(db)["journal"]["faults"][0]["found"]
    run(db, "reindex")
    assert len(reports(db, status=0)) == 4
    assert_same_as_a_whole_fold(writer)
