import pytest

import gamestore
from gamestore.errors import InputError, StaleError
from gamestore.game import PUBLIC, Viewer
from gamestore.games.take5 import TAKE5, professional
from gamestore.games.take5.board import cards_taken, place
from gamestore.play.creation import Plan, opening
from gamestore.play.decisions import Answer, TakeBack
from gamestore.play.position import evolve, initial
from gamestore.play.referee import due, moves, question_id
from gamestore.play.replay import as_change, transitions
from gamestore.play.views.narration import narrate_all
from tests.support import played

BOARD = ((20, 30), (44, 47, 50, 52, 58), (70,), (90, 99))


def plan(players=2, seed=1, **options):
    return Plan(game="take5", seats=("ann", *["bot:random"] * (players - 1)), options=options, seed=seed)


def opened(plan):
    return opening(plan, "0" * 16, "0" * 64)


@pytest.mark.parametrize(
    ("card", "row", "after"),
    [(3, 1, (3, 20, 30)), (37, 1, (20, 30, 37)), (38, 2, (38,)), (48, 1, (20, 30, 48)), (95, 3, (70, 95))],
)
def test_under_professional_a_card_goes_to_the_closest_end_and_in_a_tie_to_the_right(card, row, after):
    assert professional.row_for(BOARD, card) == row
    assert place(BOARD, row, card, cards_taken(BOARD, row, card, professional.row_for))[row - 1] == after


def test_a_card_inside_every_row_fits_nowhere_and_takes_any_row():
    board = ((1, 60), (2, 70), (3, 80), (4, 90))
    assert professional.row_for(board, 50) is None
    assert cards_taken(board, 3, 50, professional.row_for) == (3, 80)


def test_the_narration_gives_professionals_own_reasons():
    log = played(plan(10, professional=True, deals=3))
    told = "\n".join(narrate_all(as_change(log)))
    assert "at the left of row" in told and "fits nowhere" in told and "too low" not in told


def test_a_variant_that_is_off_leaves_no_trace_in_the_log():
    assert opened(plan(professional=False, logic=False)) == opened(plan())
    assert opened(plan()).created.options == {"deals": 1, "rules": "simple", "tactics": False}


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"professional": True}, "simple, professional"),
        ({"logic": True, "tactics": True, "rules": "official"}, "official, logic"),
        ({"logic": True, "professional": True, "deals": 2}, "simple, 2 deals, professional, logic"),
    ],
)
def test_each_variant_is_rated_apart(options, name):
    assert TAKE5.variant(TAKE5.with_defaults(options)) == name


def test_the_first_pick_goes_round_and_the_last_four_cards_start_the_rows():
    steps = list(transitions(as_change(played(plan(3, logic=True, deals=4)))))
    picks = [step for step in steps if step.event.type == "card_picked"]
    assert [step.event.seat for step in picks[::30]] == [1, 2, 3, 1]
    assert [step.event.seat for step in picks[30:34]] == [2, 3, 1, 2]
    dealt = next(step.event for step in steps if step.event.type == "cards_dealt")
    assert dealt.rows == tuple((card,) for card in range(1, 35) if card not in {p.event.card for p in picks[:30]})
    ids = [question_id(step.before, step.event) for step in picks if step.event.seat == 1]
    assert ids[:3] == ["1-pick", "1.2-pick", "1.3-pick"] and ids[10] == "11-pick" and len(set(ids)) == 40


def test_open_hands_do_not_give_away_a_face_down_card():
    steps = transitions(as_change(played(plan(logic=True))))
    choice = next(step for step in steps if step.event.type == "card_chosen")
    assert choice.before.view(PUBLIC).open_hands == choice.after.view(PUBLIC).open_hands
    assert choice.event.card not in choice.after.view(Viewer(choice.event.seat)).hand


def test_a_late_answer_to_one_pick_is_not_taken_for_the_next_unless_that_pick_was_taken_back():
    position = initial(opened(plan(logic=True)))
    for decide in (due, Answer(1, "5", "1-pick"), Answer(2, "6", "1-pick")):
        position = evolve(position, *decide(position))
    with pytest.raises(StaleError):
        Answer(1, "7", "1-pick")(position)
    position = evolve(position, *TakeBack(1)(position))
    assert question_id(position, moves(position, 1)[0]) == "1-pick" and 5 in position.view(PUBLIC).pool


def test_logic_refuses_a_deck():
    with pytest.raises(InputError, match="shuffles no cards"):
        gamestore.start("take5", logic=True, deck=range(1, 45))
