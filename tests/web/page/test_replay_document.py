import pytest
from msgspec import json

from gamestore.errors import InputError
from gamestore.game import EVERYTHING, Viewer
from gamestore.play.creation import Plan
from gamestore.play.reporting import Report
from gamestore.play.views.screens import frames
from gamestore.study.choices import played_moves
from gamestore.web.page.html_export import as_html
from gamestore.web.page.replay_document import replay_document, review_for
from tests.league.season import store_report
from tests.support import played


def test_the_limit_on_choices_counts_only_the_seats_that_are_asked_for():
    log = played(Plan(game="take5", seats=("a", "b", "c", "d"), options={"deals": 28}))

    def reviewer(log, seats):
        return {"judged": len(played_moves(log, seats))}

    with pytest.raises(InputError, match="choose one seat"):
        review_for(log, EVERYTHING, reviewer)
    assert review_for(log, Viewer(1), reviewer) == {"judged": 252}
    assert b'"review":{"judged":252}' in as_html(log, Viewer(1, everything=True), reviewer)


def test_the_replays_of_a_long_sheet_grow_as_it_does_and_end_with_all_of_it(writer):
    def sheet(deals):
        plan = Plan(game="take5", seats=("ann", "bo"), played_on="2026-03-06")
        return writer.load(store_report(writer, Report(plan, ((3, 4),) * deals, finished=True)).ref)

    whole, long, longer = sheet(50), sheet(60), sheet(240)
    assert len(replay_document(whole, EVERYTHING).turns[49].view.deals) == 49
    for replay in (replay_document, lambda *given: tuple(frames(*given))):
        assert len(json.encode(replay(longer, EVERYTHING))) < 5 * len(json.encode(replay(long, EVERYTHING)))
    *_, before, last = replay_document(long, EVERYTHING).turns
    assert [line.split()[0] for line in before.drawing] == ["Deal", "...", *map(str, range(50, 60)), "Total"]
    assert len(last.view.deals) == 60
