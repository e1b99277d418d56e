"""One gesture makes one move, the highlighted move is the one made, and no control changes under the pointer."""

import re

import pytest
from playwright.sync_api import expect

from tests.console import match15_deck
from tests.web.page.browsing import LOW_CARD_DECK, PHONE, cards, is_asked, play, take_hint, view_of

NO_MATCH = match15_deck("1R", "1G", "1O 1P 2R 2G")


@pytest.fixture
def duel(served):
    return served.create(seats=["Ann", "bot:greedy"], deck=LOW_CARD_DECK)


def middle(control):
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_click(page, control, between):
    """With time between its halves for the page to change, as on a quick server."""
    page.mouse.move(*middle(control))
    page.mouse.down()
    page.mouse.up()
    between()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def card(page, number):
    return page.locator(f'.hand-card[data-choice="{number}"]')


def is_still_asked(page):
    """A move would have ended the question at once."""
    return page.locator("[data-asking]").count() == 1


def test_a_played_card_leaves_the_others_where_they_were(visit, served, duel):
    page = visit(duel["invites"]["1"])
    assert is_asked(page)
    places = [middle(card(page, number)) for number in (1, 19)]
    double_click(page, card(page, 12), lambda: is_asked(page))
    assert is_still_asked(page)
    assert view_of(served, duel)["turn"] == 1
    assert [middle(card(page, number)) for number in (1, 19)] == places


@pytest.mark.parametrize("pointer", ["mouse", "finger"])
def test_a_double_press_on_discard_plays_one_turn(visit, served, pointer):
    game = served.create("match15", seats=["Ann", *["bot:greedy"] * 3], deck=NO_MATCH)
    page = visit(game["invites"]["1"], PHONE)
    assert is_asked(page)
    discard = page.get_by_role("button", name="Discard")
    if pointer == "mouse":
        double_click(page, discard, lambda: is_asked(page))
    else:
        page.evaluate("Object.defineProperty(Event.prototype, 'timeStamp', { get: () => 0 })")  # however slow the test
        page.touchscreen.tap(*middle(discard))
        assert is_asked(page)
        page.touchscreen.tap(*middle(discard))
    assert is_still_asked(page)
    assert page.get_by_role("log").text_content().count("Ann discards") == 1


def test_a_double_click_in_a_dialog_presses_nothing_behind_it(visit, served):
    game = served.create(seats=["Ann", "bot:greedy"], deck=LOW_CARD_DECK, options={"rules": "official"})
    page = visit(game["invites"]["1"])
    play(page)
    expect(page.locator(".take-row")).to_have_count(4)
    page.get_by_role("button", name="Hint").click()
    row = page.locator(".take-row").nth(1)

    def close_and_aim():
        expect(page.get_by_role("dialog")).to_have_count(0)
        page.mouse.move(*middle(row))

    double_click(page, page.get_by_role("button", name="Cancel"), close_and_aim)
    assert is_still_asked(page)


def test_skip_and_hint_each_keep_their_place_and_a_card_can_be_played_during_an_animation(visit, served, duel):
    page = visit.new(reduced_motion="no-preference")
    page.clock.install()
    page.goto(duel["invites"]["1"])
    assert is_asked(page)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    skip, hint = page.get_by_role("button", name="Skip"), page.get_by_role("button", name="Hint")
    place = middle(hint)
    card(page, 11).click()
    card(page, 12).click()
    expect(card(page, 13)).to_be_enabled()

    page.clock.run_for(100)
    expect(page.locator(".felt")).to_have_attribute("aria-busy", "true")
    assert middle(hint) == place != middle(skip)
    double_click(page, skip, lambda: is_asked(page))
    assert page.get_by_role("dialog").count() == 0
    assert [turn["cards"][0] for turn in view_of(served, duel)["reveals"]] == [11, 12]


def test_the_reveal_follows_the_last_choice_without_waiting_for_a_timer(visit, duel):
    page = visit.new(reduced_motion="no-preference")
    page.clock.install()
    page.goto(duel["invites"]["1"])
    assert is_asked(page)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    card(page, 11).click()
    expect(page.get_by_text("The cards are turned over.")).to_be_visible()


def test_enter_plays_the_highlighted_card_whether_keys_or_the_mouse_chose_it(visit, duel):
    page = visit(duel["invites"]["1"])
    assert is_asked(page)
    page.keyboard.press("ArrowRight")
    card(page, 15).hover()
    assert cards(page.locator("[data-selected]")) == ["15"]
    page.keyboard.press("Enter")
    expect(page.get_by_role("log")).to_contain_text("Ann plays 15")


def test_a_hint_by_keyboard_marks_the_move_that_enter_then_makes(visit, duel):
    page = visit(duel["invites"]["1"])
    assert is_asked(page)
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("h")
    page.get_by_role("button", name="Take the hint").press("Enter")
    expect(page.locator("[data-advised][data-selected]")).to_be_focused()
    (advised,) = cards(page.locator("[data-advised]"))
    expect(page.locator(".message")).to_have_text(
        re.compile(rf"The expert picks {advised}\. .* \d+% to win\. Next best")
    )
    page.keyboard.press("Enter")
    expect(page.get_by_role("log")).to_contain_text(f"Ann plays {advised}")


def test_a_hint_at_a_row_question_marks_a_row_and_no_card(visit, served):
    deck = [str(one) for one in (*range(1, 11), *range(21, 31), 51, 55, 60, 70)]
    page = visit(served.create(seats=["Ann", "bot:greedy"], deck=deck, options={"rules": "official"})["invites"]["1"])
    assert is_asked(page)
    card(page, 10).click()
    expect(page.locator(".take-row")).to_have_count(4)
    take_hint(page)
    row = page.locator(".take-row[data-advised]").get_attribute("data-choice")
    expect(page.locator(".message")).to_contain_text(f"The expert picks row {row}.")
    assert page.locator(".hand :is([data-selected], [data-advised])").count() == 0


def test_a_game_without_hints_offers_none(visit, served):
    page = visit(served.create(seats=["Ann", "bot:greedy"], no_hints=True)["invites"]["1"])
    assert is_asked(page)
    assert page.get_by_role("button", name="Hint").count() == 0
