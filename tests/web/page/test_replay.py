"""The replay and its review, served and as a file, in real Chromium."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.console import Console, duel_deck
from tests.web.page.browsing import PHONE, cards, overflow, rows, status
from tests.web.server.serving import token_of


@pytest.fixture(scope="module")
def console(served):
    """On the server's own database."""
    return Console(served.db.parent)


@pytest.fixture(scope="module")
def lost(served, console):
    """Ann has always played her highest card, in seat 2. Gives the replay's address, and each seat's mistakes."""
    game = console.json("new", "take5", "--seed", 3, "--seats", "bot:random,Ann")["id"]
    console.run("resume", game, answers=console.json("show", game, "--as", 2)["hand"][::-1])
    costliest = console.json("review", game, "--worst", 99)["choices"]
    mistakes = {seat: [one for one in costliest if one["mistake"] and one["seat"] == seat] for seat in (1, 2)}
    assert mistakes[1] and len(mistakes[2]) >= 3
    return f"{served.url}/g/{game}/replay", mistakes


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def listed(choices):
    return [f"Turn {choice['turn']}:" for choice in choices]


def test_it_opens_on_the_readers_worst_moves_and_shows_each_beside_the_position_faced(visit, lost):
    address, mistakes = lost
    page, worst = visit(address), mistakes[2][0]
    expect(page.get_by_label("Whose view")).to_have_value("2")
    expect(page.locator(".worst .mistake")).to_contain_text(listed(mistakes[2][:3]))
    page.locator(".worst .mistake").first.click()

    expect(region(page, "Verdict")).to_contain_text(worst["why"])
    assert rows(page) == worst["view"]["rows"]
    assert cards(page.locator(".hand")) == [str(card) for card in worst["view"]["hand"]]
    expect(page.get_by_label("Every legal move").locator(".chip")).to_have_text([o["move"] for o in worst["options"]])
    expect(page).to_have_url(f"{address}?turn={worst['turn']}&as=2&choice=card")
    page.reload()
    expect(region(page, "Verdict")).to_contain_text(worst["why"])

    page.keyboard.press("Home")
    for turn in sorted(choice["turn"] for choice in mistakes[2])[:2]:
        page.keyboard.press("m")
        expect(status(page)).to_have_text(f"Turn {turn} of 10")
    expect(region(page, "Review")).to_contain_text("“Luck” compares")


def test_try_again_hides_the_answer_and_grades_the_new_move(visit, lost):
    address, mistakes = lost
    page, worst = visit(address), mistakes[2][0]
    region(page, "Worst moves").get_by_role("button", name="Try again").first.click()
    expect(region(page, "Verdict")).to_contain_text("Find a better move")
    expect(page).to_have_url(f"{address}?turn={worst['turn']}&as=2&choice=card&again=1")
    page.reload()
    expect(region(page, "Verdict")).to_contain_text("Find a better move")
    assert page.locator("[data-advised], .options tr, .verdicts:visible").count() == 0
    page.locator(f'[data-choice="{worst["best"]}"]').click()
    expect(page.locator(".played")).to_have_text(f"You tried {worst['best']}")
    expect(page.locator(".judgement")).to_have_text("Best")


def test_a_first_tap_when_trying_again_asks_for_a_second_and_a_small_phone_shows_the_choice(visit, lost):
    address, mistakes = lost
    worst, small = mistakes[2][0], {**PHONE, "viewport": {"width": 320, "height": 568}}
    page = visit(f"{address}?turn={worst['turn']}&as=2&choice=card&again=1", small)
    card = page.locator(f'[data-choice="{worst["best"]}"]')
    card.tap()
    expect(page.locator(".progress")).to_have_text("Tap the raised card to play it")
    expect(page.locator(".progress")).to_be_in_viewport()
    card.tap()
    expect(page.locator(".coach .why")).to_have_text(worst["options"][0]["why"])
    page.goto(f"{address}?turn={worst['turn']}&as=2&choice=card")
    expect(page.locator(".coach .why")).to_have_text(worst["why"])
    for part in (".judgement", ".coach .why", ".rows", ".hand"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.9)


def test_a_link_names_the_game_by_its_id_and_a_fork_names_its_parent(visit, served, console):
    parent = console.json("new", "take5", "--name", "elder", "--seats", "bot:random,bot:random")["id"]
    child = console.json("fork", parent, "--turn", 2)["id"]
    page = visit(f"{served.url}/g/last/replay?turn=3")
    expect(page).to_have_url(f"{served.url}/g/{child}/replay?turn=3")
    page.get_by_role("note").get_by_role("link", name="elder").click()
    expect(page).to_have_url(f"{served.url}/g/{parent}/replay?turn=2")


def test_a_link_leads_to_one_pick_of_a_draft(visit, served, console):
    game = console.json("new", "take5", "--logic", "--seats", "bot:random,bot:random")["id"]
    third, fourth = console.json("review", game, "--seat", 1)["choices"][2:4]
    assert "Before turn 1: " in console.run("review", game, "--worst", 40).stdout
    address = f"{served.url}/g/{game}/replay?turn=1&as=1&choice=pick"
    page = visit(f"{address}&n=3")
    expect(page.locator(".coach .why")).to_have_text(third["why"])
    page.get_by_label("Next turn").click()
    expect(page.locator(".coach .why")).to_have_text(fourth["why"])
    expect(page).to_have_url(f"{address}&n=4")


def test_a_score_sheet_is_replayed_in_its_own_words(visit, served):
    sheet = {"id": "7" * 16, "game": "take5", "seats": ["Ann", "Bo"], "played_on": "2026-01-09"}
    served.api("POST", "/sheets", {**sheet, "deals": [[3, 9], [8, 2]]})
    served.api("POST", f"/sheets/{sheet['id']}/entries", {"turn": 2, "action": "correct", "deal": 1, "points": [4, 9]})
    page = visit(f"{served.url}/g/{sheet['id']}/replay?turn=2")
    expect(status(page)).to_have_text("Deal 2")
    page.get_by_label("Next line").click()
    expect(status(page)).to_have_text("Deal 1 corrected")
    ledger = page.get_by_label("Every point")
    expect(ledger.locator("thead th")).to_have_text(["Line", "Player", "Entry", "Points", "Total"])
    expect(ledger.locator("tbody tr").last).to_contain_text("Deal 1 corrected+1")
    assert "turn" not in page.locator("main").inner_text().lower()


def test_another_seats_mistake_opens_its_own_verdict_in_view_on_a_phone(visit, lost):
    address, mistakes = lost
    page, worst = visit(f"{address}?turn=3&as=2", PHONE), mistakes[1][0]
    page.get_by_label("Review of each seat").get_by_role("button", name="random").tap()
    page.locator(".worst .mistake").first.tap()
    expect(region(page, "Verdict")).to_contain_text(worst["why"])
    for part in (".coach", ".rows", ".hand"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.9)
    assert (page.get_by_label("Whose view").input_value(), overflow(page)) == ("1", 0)


def test_everyones_worst_moves_are_the_peoples_by_name(visit, lost):
    page = visit(f"{lost[0]}?turn=0")
    expect(page.locator(".worst .mistake .player")).to_have_text(["Ann"] * 3)
    page.keyboard.press("m")
    expect(page.get_by_label("Whose view")).to_have_value("2")


def test_a_banner_leaves_the_hand_on_a_low_screen(visit, lost):
    page = visit(f"{lost[0]}?turn=1&as=2&choice=card", viewport={"width": 1366, "height": 657})
    expect(region(page, "Verdict")).to_be_visible()
    expect(page.get_by_role("note")).to_be_visible()
    expect(page.locator(".hand")).to_be_in_viewport(ratio=0.95)


def test_a_phone_shows_the_mover_the_moves_and_a_crowded_turns_story(visit, served, console):
    small = {**PHONE, "viewport": {"width": 360, "height": 640}}
    game = console.json("new", "match15", "--seed", 1, "--seats", ",".join(["bot:random"] * 4))["id"]
    turn = console.json("review", game, "--seat", 4)["choices"][0]["turn"]
    page = visit(f"{served.url}/g/{game}/replay?turn={turn}&as=4&choice=swap", small)
    expect(page.locator(".coach .why")).to_be_visible()
    expect(page.locator(".seat[data-own] .queue")).to_be_in_viewport(ratio=0.9)
    page.get_by_role("button", name="All moves").tap()
    expect(page.get_by_label("Every legal move")).to_be_in_viewport(ratio=0.9)
    assert page.get_by_label("Review of each seat").evaluate("table => table.scrollWidth - table.clientWidth") == 0

    game = console.json("new", "take5", "--seats", ",".join(["bot:random"] * 10))["id"]
    page.route("**/games/*/review*", lambda route: route.fulfill(body="not needed"))
    page.goto(f"{served.url}/g/{game}/replay?turn=3")
    expect(page.get_by_label("Narration")).to_be_in_viewport(ratio=0.9)
    expect(page.locator('[data-step="card_placed"]').first).to_be_in_viewport(ratio=0.9)
    assert overflow(page) == 0


def test_the_keys_are_the_documented_ones_whatever_was_clicked(visit, lost):
    page = visit(f"{lost[0]}?turn=0")
    page.get_by_label("Whose view").focus()
    page.get_by_label("Whose view").select_option("1")
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(f"{lost[0]}?turn=1&as=1")
    page.get_by_label("Next turn").click()
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


@pytest.mark.parametrize("width", [820, 1024])
def test_a_click_on_the_chart_opens_that_turn(visit, lost, width):
    page = visit(f"{lost[0]}?turn=5", viewport={"width": width, "height": 900})
    for turn in (2, 8):
        page.locator(".chart > text:not(.level)").get_by_text(str(turn), exact=True).click()
        expect(status(page)).to_have_text(f"Turn {turn} of 10")


def test_a_failed_review_can_be_retried_and_one_seat_needs_no_other(visit, lost):
    page, asked = visit.new(), []

    def flaky(route):
        asked.append(route.request.url.partition("?")[2])
        return route.continue_() if asked[1:] and asked[-1] else route.fulfill(body="cut off")

    page.route("**/games/*/review*", flaky)
    page.goto(lost[0])
    page.get_by_role("button", name="Retry the review").click()
    expect(page.locator(".worst .mistake")).to_have_count(3)
    assert asked[:2] == ["as=2", "as=2"]


def test_the_ledger_filters_by_seat_and_counts_each_cards_heads(visit, lost):
    page = visit(lost[0])
    page.get_by_label("Whose points").select_option("Ann")
    lines = page.get_by_label("Every point").locator("tbody tr:visible")
    assert set(lines.locator(".player").all_text_contents()) == {"Ann"}
    heads = sum(map(int, lines.locator(".worth small").all_text_contents()))
    assert heads == int(lines.last.locator("td").last.text_content())


def test_a_match15_turn_is_headed_by_its_own_round(visit, served, console):
    game = console.json("new", "match15", "--seats", "ann,bo,cy,di")["id"]
    console.run("resume", game, answers="d" * 8)
    page = visit(f"{served.url}/g/{game}/replay?turn=4")
    expect(page.locator(".progress")).to_have_text("Round 1")


def test_an_abandoned_game_has_its_whole_turns_and_every_card(visit, served, console):
    game = console.json("new", "take5", "--seats", "ann,bo", "--deck", console.deck(duel_deck()))["id"]
    console.run("resume", game, answers=[21, 61, 22, 62, 23, 63, 24])
    console.run("abandon", game)
    page = visit(f"{served.url}/g/{game}/replay?turn=9")
    expect(status(page)).to_have_text("Turn 3 of 3")
    assert cards(page.locator(".seats")) == ["24"]


def test_a_seats_token_leaves_the_address_and_still_saves_its_hand(visit, served, tmp_path):
    game = served.create(seats=["Ann", "bot:greedy"])
    link = game["invites"]["1"]
    with served.connect(link) as ann:
        ann.answer()
        hand = [str(card) for card in ann.until(lambda state: state["question"])["question"]["moves"]]
    page = visit(f"{game['watch']}/replay#{token_of(link)}")
    expect(page).to_have_url(f"{game['watch']}/replay?turn=0&as=1")
    page.reload()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save as one file").click()
    saved.value.save_as(tmp_path / "own.html")
    file = visit((tmp_path / "own.html").as_uri())
    expect(file.locator(".hand [data-card]")).to_have_count(10)
    assert cards(file.locator(".hand")) == hand and token_of(link) not in file.content()
    assert file.get_by_role("button", name="Copy a link").count() == 0


def test_a_click_saves_the_log(visit, served):
    game = served.create(seats=["bot:greedy", "bot:greedy"])
    with served.connect(game["watch"]) as watcher:
        watcher.until(lambda state: state["game"]["status"] == "finished")
    page = visit(f"{game['watch']}/replay")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save the log").click()
    assert "game_created" in saved.value.path().read_text()


def test_a_file_with_as_and_reveal_opens_on_the_seat_and_has_every_hand(visit, console):
    game = console.json("new", "take5", "--seats", "ann,bo,cy")["id"]
    console.run("export", game, "--format", "html", "--as", 2, "--reveal", "-o", "all.html")
    page = visit((console.folder / "all.html").as_uri())
    expect(page.get_by_label("Whose view")).to_have_value("2")
    page.get_by_label("Whose view").select_option("All cards")
    expect(page.get_by_label("Open hands").locator(".chip")).to_have_count(30)


def test_a_replaced_link_gets_the_public_replay(visit, lost):
    page = visit(f"{lost[0]}#{'x' * 22}")
    expect(status(page)).to_have_text("The deal")
    visit.forgive("403")


def test_a_damaged_game_shows_its_valid_part_and_no_hidden_card(visit, served, console):
    game = console.json("new", "take5", "--seats", "ann,bo", "--deck", console.deck(duel_deck()))["id"]
    console.run("resume", game, answers=[21, 61, 22, 62, 23, 63])
    then = console.json("show", game, "--turn", 2)
    seq = [event["seq"] for event in console.events(game) if event["type"] == "card_chosen"][5]
    with closing(sqlite3.connect(served.db)) as connection, connection:
        (trigger,) = connection.execute("SELECT sql FROM sqlite_master WHERE name = 'events_no_update'").fetchone()
        connection.execute("DROP TRIGGER events_no_update")
        number = "(SELECT number FROM games WHERE id = ?)"
        connection.execute(f"UPDATE events SET at = 'never' WHERE seq = ? AND game_number = {number}", (seq, game))
        connection.execute(trigger)
    page = visit(f"{served.url}/g/{game}")
    expect(page.get_by_role("alert")).to_contain_text(f"damaged at event {seq}.")
    page.get_by_role("slider").fill("2")
    assert rows(page) == then["rows"]
    assert b'"hand' not in served.request("GET", f"/api/v1/games/{game}/replay")[1].partition(b'"turns"')[2]
    visit.forgive("500")
