import pytest

from gamestore.errors import InputError
from gamestore.game import EVERYTHING, Viewer
from gamestore.play.creation import Plan
from gamestore.study.choices import played_moves
from gamestore.web.page.html_export import as_html
from gamestore.web.page.replay_document import review_for
from tests.support import played


def test_the_limit_on_choices_counts_only_the_seats_that_are_asked_for():
    log = played(Plan(game="take5", seats=("a", "b", "c", "d"), options={"deals": 28}))

    def reviewer(log, seats):
        return {"judged": len(played_moves(log, seats))}

    with pytest.raises(InputError, match="choose one seat"):
        review_for(log, EVERYTHING, reviewer)
    assert review_for(log, Viewer(1), reviewer) == {"judged": 252}
    assert b'"review":{"judged":252}' in as_html(log, Viewer(1, everything=True), reviewer)
