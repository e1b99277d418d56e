import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import update

from gamestore.features import open_writer
from gamestore.play.creation import Plan
from gamestore.store.schema import reviews
from gamestore.study import review_cache
from gamestore.study.choices import Effort
from gamestore.study.review import review
from gamestore.study.review_cache import kept_review
from tests.support import play_on


def started(writer):
    stream = writer.create(Plan(game="take5", seats=("ann", "bo"), seed=1)).after
    return writer.load(play_on(writer, stream, turns=2).ref)


def judgements(writer, log, seats=(1,)):
    """How many choices went to the expert, for a review that must be right in any case."""
    totals = []
    effort = Effort(progress=lambda rankings, total: totals.append(total) or rankings)
    assert kept_review(writer, log, seats, effort) == review(log, seats)
    return sum(totals)


def test_only_what_is_new_is_judged(any_writer):
    log = started(any_writer)
    assert [judgements(any_writer, log, seats) for seats in ([1], [1], [1, 2], [2])] == [2, 0, 2, 0]
    longer = any_writer.load(play_on(any_writer, log.stream, turns=3).ref)
    assert [judgements(any_writer, longer), judgements(any_writer, longer)] == [1, 0]
    any_writer.reindex()
    assert judgements(any_writer, longer) == 3


def test_another_expert_starts_afresh(writer, monkeypatch):
    log = started(writer)
    judgements(writer, log)
    monkeypatch.setattr(review_cache, "edition", lambda _game: "a stronger one")
    assert [judgements(writer, log), judgements(writer, log)] == [2, 0]


@pytest.mark.parametrize("damage", [{"rankings": "{}"}, {"seq": 999}, {"seq": "x"}, {"seal": b""}])
def test_a_damaged_row_is_worked_out_again(writer, damage):
    log = started(writer)
    judgements(writer, log)
    with writer.database.writing() as connection:
        connection.execute(update(reviews).values(damage))
    assert [judgements(writer, log), judgements(writer, log)] == [2, 0]


def test_a_database_that_cannot_keep_a_review_still_gives_it(writer, tmp_path):
    log = started(writer)
    with closing(open_writer(f"sqlite:///file:{tmp_path}/games.db?mode=ro&uri=true")) as reader:
        assert [judgements(reader, log), judgements(reader, log)] == [2, 2]
    with closing(sqlite3.connect(tmp_path / "games.db")) as connection:
        connection.execute("DROP TABLE reviews")
    assert judgements(writer, log) == 2
