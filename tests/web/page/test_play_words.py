"""The table speaks of names and cards, and keeps saying what a player must not miss."""

import re

from playwright.sync_api import expect

from tests.console import match15_deck
from tests.web.page.browsing import LOW_CARD_DECK, cards, is_asked, play, scores, status, take_hint, view_of
from tests.web.server.tables import asked, play_turns, seated

TERMINAL = re.compile(r"Player \d|\d[RGOP]\b|\(D/d\)|\d\(\d\)|bot:")


def message(page):
    return page.locator(".message")


def test_match15_is_told_with_names_and_drawn_cards(visit, served):
    deck = match15_deck("1R", "10G", "5O 1P 2R 2G")
    page = visit(served.create("match15", seats=["Ann", *["bot:greedy"] * 3], deck=deck)["invites"]["1"])
    assert is_asked(page)
    take_hint(page)
    expect(message(page)).to_contain_text("The expert picks swap.")
    page.reload()
    expect(message(page)).to_contain_text("The expert picks swap.")
    expect(page.locator("[data-step=hint_taken]")).to_have_count(1)
    page.locator("[data-advised]").click()
    assert is_asked(page)
    match = page.locator("[data-step=match_made]").first
    assert match.text_content() == "Ann scores 15 with 10 and 5."
    assert [chip.get_attribute("aria-label") for chip in match.locator(".chip").all()] == ["green 10", "orange 5"]
    assert not TERMINAL.search(page.locator("main").inner_text())


def test_the_others_are_told_that_a_player_is_picking_a_row(visit, served):
    game = served.create(seats=["Ann", "Bo"], deck=LOW_CARD_DECK, options={"rules": "official"})
    ann, bo = visit(game["invites"]["1"]), visit(game["invites"]["2"])
    play(ann)
    play(bo)
    expect(status(bo)).to_have_text("Ann is picking a row, as 1 is too low")


def test_the_reason_for_a_row_stays_until_the_next_move_and_through_a_reload(visit, served):
    game = served.create(seats=["Ann", "Bo"], deck=LOW_CARD_DECK)
    with served.connect(game["invites"]["2"]) as bo:
        bo.answer()
        page = visit(game["invites"]["1"])
        play(page)
        bo.answer()
        reason = "You took row 1 (2 heads), as 1 was too low."
        expect(message(page)).to_have_text(reason)
        page.reload()
        expect(message(page)).to_have_text(reason)
        play(page)
        expect(message(page)).to_have_text("You chose 11. It stays secret until everyone has chosen.")
    page.get_by_role("button", name="Rules").click()
    expect(page.get_by_role("dialog")).to_contain_text("ends after the deal in which someone reaches 66")
    assert not TERMINAL.search(page.locator("body").inner_text())


def test_a_player_who_ran_out_of_time_is_told_what_was_played(visit, served):
    game = served.create(seats=["Ann", "bot:greedy"], deck=LOW_CARD_DECK, turn_seconds=1)
    page = visit(game["invites"]["1"])
    said = page.wait_for_function("""() => document.querySelector(".message")?.textContent.match(
        /^Out of time(?: (\\d+) times)?\\. A bot played (\\d+) for you\\./)""").json_value()
    with served.connect(game["watch"]) as watcher:
        turn = int(said[1] or 1)
        view = watcher.until(lambda state: state["view"]["turn"] >= turn)["view"]
    assert view["reveals"][turn - 1]["cards"][0] == int(said[2])


def test_a_long_games_page_opens_with_the_recent_turns_and_the_last_deals_scores(visit, served):
    game = served.create(seats=["Ann", *["bot:random"] * 9], options={"deals": 4})
    with seated(served, game) as players:
        play_turns(players, range(1, 31))
        players[0].until(asked("31-card"))
        assert players[0].state["seq"] > 500
    page = visit(game["invites"]["1"])
    expect(status(page)).to_have_text("Choose a card")
    turns = re.findall(r"Turn (\d+):", page.get_by_role("log").text_content())
    assert turns[-10:] == [str(turn) for turn in range(21, 31)]

    heads = [now - then for now, then in zip(scores(page), view_of(served, game, "?turn=20")["scores"], strict=True)]
    expect(message(page)).to_contain_text("Heads in deal 3:")
    assert message(page).locator(".standing b").all_text_contents() == [str(one) for one in sorted(heads)]
    assert f"you {heads[0]}" in message(page).text_content()
    assert len(cards(page.locator(".hand"))) == 10
