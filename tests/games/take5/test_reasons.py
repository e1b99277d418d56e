"""A reason names an idea, and what it says of the board is true."""

import re

import pytest
from msgspec.structs import replace

import gamestore
from gamestore.cli.study.verdicts import options_table
from gamestore.games.take5 import TAKE5
from gamestore.library.playthrough import log_of
from gamestore.play.creation import Plan
from gamestore.study.review import review
from tests.games.take5.test_expert import asked, choosing_a_row, stacked
from tests.support import played


def reasons(state, **seen):
    view, moves = asked(state)
    return {one.move.answer: one for one in TAKE5.appraise(replace(view, **seen), moves)}


@pytest.mark.parametrize("options", [{}, {"rules": "official", "professional": True}])
def test_what_a_reason_says_of_the_board_is_true(options):
    found = review(played(Plan(game="take5", seats=("ann", "bo", "cy"), options=options)), [1, 2])
    placed = 0
    for choice in found.choices:
        view, prospects = choice.view, {one.card: one for one in choice.view.prospects}
        for why in (option.why for option in choice.options):
            assert "playout" not in why
            for card, side, end, row in re.findall(r"(\d+)[^.\d]* (after|before) (\d+) on row (\d)", why):
                assert (prospects[int(card)].row, prospects[int(card)].too_low) == (int(row), False), why
                assert view.rows[int(row) - 1][-1 if side == "after" else 0] == int(end), why
                assert (int(card) > int(end)) == (side == "after"), why
                placed += 1
            for card in re.findall(r"(\d+) while it has a safe place", why):
                assert prospects[int(card)].heads == 0, why
            for card, row in re.findall(r"(\d+)[^.\d]* would be the sixth card \D+ row (\d)", why):
                assert (prospects[int(card)].row, len(view.rows[int(row) - 1])) == (int(row), 5), why
        assert all(("about the same" in one.why) <= (one.grade == "best") for one in choice.options)
    assert placed > 20


def test_a_pick_is_explained_by_the_card_itself():
    log = played(Plan(game="take5", seats=("ann", "bo"), options={"logic": True}), turns=1)
    picks = [choice for choice in review(log, [1]).choices if choice.ask == "pick"]

    lowest = next(option for option in picks[0].options if option.move == "1")
    assert lowest.why.startswith(f"Pick {picks[0].best} rather than 1: a very low card seldom fits a row")
    higher = [(choice.best, one.move) for choice in picks for one in choice.options if "a higher card" in one.why]
    assert higher and all(int(best) > int(move) for best, move in higher)
    for choice in picks:
        for card, held in re.findall(r"(\d+) is next to your (\d+)", " ".join(one.why for one in choice.options)):
            assert int(held) in choice.view.hand and abs(int(card) - int(held)) == 1
        assert len(options_table(choice, choice.options[-1].move)[0].split()) == 1 + min(len(choice.options), 10)


def test_a_middling_pick_is_not_praised_where_rows_grow_at_both_ends():
    log = played(Plan(game="take5", seats=("ann", "bo"), options={"logic": True, "professional": True}), turns=1)

    whys = [one.why for choice in review(log, [1]).choices if choice.ask == "pick" for one in choice.options]

    assert any("rather than" in why for why in whys)
    assert not any("very low" in why for why in whys)


def test_a_low_card_is_shed_while_a_row_is_cheap():
    state = stacked(hands=((4, 34), (90, 91)), rows=((31,), (55, 60), (66, 70), (77, 80)))

    found = reasons(state, seen=(*range(1, 4), *range(5, 34), *range(35, 81)))

    assert found["34"].why == "Keep 34. Get rid of 4 while row 1 is cheap (1 head): it is too low for every row."
    assert found["4"].why == "Get rid of 4 while row 1 is cheap (1 head): it is too low for every row."


def test_a_gap_is_named_with_the_cards_that_would_fill_it():
    state = stacked(hands=((3, 40), (90, 91)), rows=((20, 22, 25, 30), (2,), (60,), (70,)))

    why = reasons(state, seen=(1, 2, *range(4, 31), *range(41, 91)))["40"].why

    assert "leaves a gap after 30 on row 1, and is the sixth card if one card slips in" in why


def test_heads_that_are_taken_at_once_come_before_any_later_ones():
    game = gamestore.start("take5", seats=["ann", "bot:greedy", "bot:greedy", "bot:medium"], seed=23, logic=True)
    for card in (2, 35, 19, 38, 26, 30, 16, 25, 8, 15, 30, 19, 2, 25):
        game = game.play(1, card)

    verdict = review(log_of(game), [1]).choices[-1].verdict

    assert verdict.kind == "sixth card"
    assert verdict.why.startswith("25 would be the sixth card on row 2, and takes its 9 heads.")


def test_a_higher_card_that_is_safer_on_the_same_row_says_why():
    rows = ((20, 22, 25, 30), (2,), (3,), (4,))
    state = stacked(hands=((33, 50), (31, 32), (34, 35)), rows=rows, deals=2)

    why = reasons(state, seen=(*range(1, 31), *range(36, 105)))["33"].why

    assert why.endswith("50 is safer: it is placed later, when someone else has probably taken that row.")


def test_a_card_that_is_shown_with_heads_and_is_safe_says_why():
    state = stacked(hands=((28,), (5,)), rows=((55,), (66,), (77,), (88,)), deals=2)

    why = reasons(state, seen=tuple(range(29, 105)))["28"].why

    assert why == "28 is too low for every row, but someone will probably play lower and take a row first."


@pytest.mark.parametrize("scores", [(60, 0), (0, 50)])
def test_in_a_decided_game_a_move_loses_its_extra_heads(scores):
    rows = ((10,), (50, 55), (66, 70), (77, 80))
    state = choosing_a_row((1, 99), hands=((), ()), rows=rows, scores=scores, target=66)

    assert reasons(state)["3"].loss >= 5


def test_a_full_row_is_not_called_a_place():
    rows = ((77, 80, 86, 90), (71, 89, 92, 103), (2, 13, 46, 54, 79), (4, 22, 41, 60))
    state = choosing_a_row((12, 33, 56, 82), hands=((87,), (1,), (3,), (5,)), rows=rows, scores=(9, 3, 9, 7))

    assert reasons(state)["3"].why.endswith("taking row 2 leaves better places for your 87 than taking row 3.")


def test_a_dear_row_that_keeps_the_game_going_is_not_called_an_attack():
    rows = ((10,), (21, 23), (31, 32, 34), (63, 64, 67, 68, 69))
    state = choosing_a_row((1, 72, 24), hands=((), (), ()), rows=rows, scores=(35, 62, 30), target=66)

    assert reasons(state)["4"].why.endswith("5 heads, but with these scores it is as good a try for the win as any.")
