"""The lobby, and a table of friends from the first link to the second game."""

import pytest
from msgspec import json
from playwright.sync_api import expect

from gamestore.gathering import absence
from gamestore.play.game_stream import game_ref
from gamestore.play.views.summary import blank_summary
from gamestore.web.protocol.links import Link
from tests.gathering.test_served import opened
from tests.gathering.test_served import sit as sit_by_api
from tests.web.page.browsing import PHONE, cards, is_asked, overflow
from tests.web.server.tables import InThread, abandon


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def sit(page, name, button="Sit down"):
    page.get_by_label("Your name").fill(name)
    press(page, button)


def lobby(visit, served, *unfolded):
    page = visit(served.url)
    page.get_by_role("radio", name="Take5").check()
    for summary in unfolded:
        page.locator("summary", has_text=summary).click()
    return page


def finish(served, *pages):
    """Plays the game out with these browsers' secrets, which is quicker than their mice."""
    kept = [page.evaluate("JSON.parse(localStorage['gamestore.gatherings'])[0]") for page in pages]
    path = f"/games/{served.api('GET', '/tables/' + kept[0]['id'])['games'][-1]}"
    while served.api("GET", path)["view"]["status"] == "playing":
        for secret in (browser["secret"] for browser in kept):
            if asked := served.api("GET", path, token=secret)["question"]:
                served.api("POST", f"{path}/moves", {"question": asked["id"], "answer": asked["moves"][0]}, secret)


def test_friends_sit_down_by_one_link_and_are_carried_into_the_next_game(visit, served):
    ann = lobby(visit, served)
    sit(ann, "Ann", "Play with friends")
    expect(ann.get_by_role("note")).to_contain_text("this computer only")
    link = ann.get_by_label("Link to this table").input_value()
    assert ann.url == link

    bo = visit(f"{link}).", PHONE)
    sit(bo, "ANN")
    expect(bo.locator(".sitting")).to_contain_text("Ann has a seat already")
    expect(bo.get_by_label("Your name")).to_be_focused()
    sit(bo, "<b>Bo")
    expect(ann.locator("ol.company")).to_contain_text("<b>Bo")
    ann.get_by_role("button", name="Add a greedy bot").dblclick()
    expect(bo.locator("ol.company li")).to_have_count(3)
    assert overflow(bo) <= 0
    press(ann, "Start the game")
    assert is_asked(ann) and is_asked(bo) and bo.url == link
    assert not set(cards(ann.locator(".hand"))) & set(cards(bo.locator(".hand")))

    cy = visit(link, PHONE)
    expect(cy.locator(".sitting")).to_contain_text("you are watching")
    sit(cy, "Cy", "Play in the next")
    expect(ann.locator("ol.company")).to_contain_text("Cy")
    expect(cy.get_by_text("You play in the next game.")).to_be_visible()
    finish(served, ann, bo)
    expect(bo.locator(".result li").first).to_contain_text("1st")
    bo.reload()
    bo.get_by_role("link", name="Replay and review").click()
    bo.wait_for_url("**/replay*")
    bo.go_back()
    expect(bo.locator(".result li")).to_have_count(3)
    expect(bo.get_by_role("table", name="Running score")).to_contain_text("Average")
    expect(bo.get_by_role("button", name="Play again")).to_be_in_viewport()
    place = ann.get_by_role("button", name="Play again").bounding_box()
    press(bo, "Play again")
    expect(ann.locator(".next-game")).to_contain_text("Bo wants another game")
    assert ann.get_by_role("button", name="Play again").bounding_box()["width"] == place["width"]
    for page in (ann, bo, cy):
        page.locator("[data-asking]").wait_for()
        expect(page.locator(".seat")).to_have_count(4)
    ann.goto(served.url)
    expect(ann.get_by_role("region", name="Your games")).to_contain_text("game 2 is on")
    visit.forgive("409")


def test_the_hosts_link_keeps_the_key_and_a_guest_goes_on_when_the_host_has_gone(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(absence, "SECONDS_TO_GO", 1)
    with InThread(tmp_path / "games.db", key="the-host-key") as server:
        ann = visit(f"{server.url}/#key=the-host-key")
        ann.get_by_role("radio", name="Take5").check()
        assert "key" not in ann.url
        sit(ann, "Ann", "Play with friends")
        link = ann.get_by_label("Link to this table").input_value()
        (kept,) = ann.evaluate("JSON.parse(localStorage['gamestore.gatherings'])")
        ann.close()
        bo = visit(link, PHONE)
        sit(bo, "Bo")
        expect(bo.locator("ol.company li")).to_have_count(2)
        server.api("POST", f"/tables/{kept['id']}/start", token=kept["host"])
        press(bo, "Start again without Ann")
        press(bo, "Start again")
        bo.locator("[data-asking]").wait_for()
        expect(bo.locator(".seat").last).to_contain_text("greedy")
        visit.leave()


def test_a_second_tap_makes_no_second_table_and_a_lost_server_is_forgiven_when_it_is_back(visit, served):
    page = lobby(visit, served)
    page.route("**/api/v1/tables", lambda route: route.abort(), times=1)
    sit(page, "Ann", "Play with friends")
    expect(page.get_by_text("cannot be reached")).to_be_visible()
    page.get_by_role("searchbox").fill("anything")
    expect(page.get_by_text("cannot be reached")).to_be_hidden()
    page.route("**/t/*", lambda route: route.fulfill(status=204))  # a table that is slow to load
    addresses = set()
    for _ in range(2):
        with page.expect_request("**/t/*") as asked:
            press(page, "Play with friends")
        addresses.add(asked.value.url)
    assert len(addresses) == 1
    visit.forgive("Failed to load resource")


def test_a_half_typed_name_outlasts_the_start_of_a_game(visit, served):
    path, _ = opened(served, people=2)
    sit_by_api(served, path, "Ann")
    late = visit(served.api("GET", path)["link"], PHONE)
    late.get_by_label("Your name").fill("Char")
    sit_by_api(served, path, "Bo")
    expect(late.locator(".arrivals")).to_be_visible()
    late.keyboard.type("lie")
    late.reload()
    expect(late.get_by_label("Your name")).to_have_value("Charlie")


def test_a_lost_reply_to_create_gives_the_same_game_and_enter_opens_your_own_seat(visit, served):
    page = lobby(visit, served, "Options", "Name the seats")
    page.route("**/api/v1/games", lambda route: (route.fetch(), route.abort()), times=1)
    page.get_by_label("Your name").fill("Me")
    page.get_by_label("Name of the game").fill("lost reply")
    page.get_by_role("checkbox", name="Public").check()
    page.get_by_role("radio", name="Match 15").check()
    expect(page.get_by_label("Name in seat 1")).to_have_attribute("placeholder", "Me")
    page.get_by_label("Name in seat 1").fill("Friend")
    page.get_by_label("Name in seat 2").fill("Me")
    page.get_by_role("radio", name="Take5").check()
    page.get_by_label("Name in seat 2").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.keyboard.press("Enter")
    page.get_by_role("dialog").wait_for()
    page.keyboard.press("Enter")
    expect(page.locator(".arrivals li", has_text="Me")).to_contain_text("ready")

    (game,) = served.api("GET", "/games?search=lost+reply")
    host = page.evaluate("JSON.parse(localStorage['gamestore.links'])[0].host").partition("#")[2]
    served.api("POST", f"/games/{game['id']}/seats/1/invite", token=host)
    press(page, "Copy link")
    expect(page.get_by_role("button", name="Replaced")).to_be_visible()
    expect(page.get_by_role("button", name="Abandon the game")).to_be_visible()
    visit.forgive("Failed to load resource")


def test_an_old_phone_watches_and_asks_again_and_a_reader_of_the_replay_is_called_back(visit, served):
    path, host = opened(served, people=2)
    bo = sit_by_api(served, path, "Bo")
    ann = visit(served.api("GET", path)["link"], PHONE)
    sit(ann, "Ann")
    expect(ann.locator(".arrivals li", has_text="Ann")).to_contain_text("ready")
    (game,) = served.api("GET", path)["games"]
    served.api("POST", f"/games/{game}/seats/2/invite", token=host)
    expect(ann.locator(".progress")).to_contain_text("Watching")
    press(ann, "Play in the next")
    press(ann, "I am Ann")
    expect(ann.locator(".sitting")).to_contain_text("Waiting to be let in")
    served.api("POST", f"{path}/let-in", {"name": "Ann"}, host)
    expect(ann.locator(".company li", has_text="Ann")).to_contain_text("you")
    served.api("POST", f"/games/{game}/abandon", token=host)
    ann.get_by_role("link", name="Replay and review").click()
    served.api("POST", f"{path}/rematch", {}, bo)
    press(ann, "Your table waits. Play again")
    expect(ann.locator(".arrivals li", has_text="Ann")).to_contain_text("ready")
    visit.forgive("Failed to load resource")


def test_the_host_of_a_game_with_a_link_for_each_seat_can_play_again(visit, served):
    setup = {"seats": ["Ann", "bot:random"], "league": "again", "turn_seconds": 90, "no_hints": True, "unlisted": True}
    first = served.create(**setup)
    abandon(served, first)
    page = visit(first["host"])
    press(page, "Play again")
    second = Link.parse(page.get_by_role("dialog").get_by_label("Link of seat 1", exact=True).input_value())
    view = served.api("GET", f"/games/{second.id}")["view"]
    assert second.id != first["id"] and {field: view[field] for field in setup} == setup


@pytest.mark.parametrize(("label", "typed"), [("Seconds for a move", "0"), ("Seed", "7.5"), ("Your name", "bot:x")])
def test_a_wrong_field_is_shown_even_if_it_was_folded_away(visit, served, label, typed):
    page = lobby(visit, served, "Options")
    page.get_by_label(label).first.fill(typed)
    page.locator("summary", has_text="Options").click()
    press(page, "Play with friends")
    expect(page.locator(":focus:invalid")).to_have_value(typed)


def test_each_list_has_its_own_games_and_the_server_searches(visit, served):
    served.create(name="still running", seats=["José", "Bo"])
    for _ in range(21):
        game = served.create()
        served.api("POST", f"/games/{game['id']}/abandon", token=game["host"].partition("#")[2])
    page = visit(served.url, PHONE)
    running = page.get_by_role("region", name="Running games")
    expect(running).to_contain_text("still running")
    assert overflow(page) <= 0
    page.get_by_role("searchbox").fill("jose")
    expect(page.get_by_role("region", name="Past games")).to_contain_text("None found.")
    expect(running.locator(".game")).to_have_count(1)


def test_a_wrong_address_is_explained_in_a_persons_words(visit, served):
    page = visit.new()
    for path, words in (("lobby", "no page"), (f"g/{'0' * 16}", "no such game"), (f"t/{'0' * 16}", "no such table")):
        page.goto(f"{served.url}/{path}")
        expect(page.get_by_role("alert")).to_contain_text(words)
    visit.forgive("404")


def test_a_damaged_game_takes_one_row_and_spoils_no_list(visit, served):
    served.create(name="sound")
    blank = blank_summary(game_ref("0" * 16, "broken"), "take5", "damaged")
    page = visit.new()
    page.route("**/games?status=damaged*", lambda route: route.fulfill(body=json.encode([blank])))
    page.goto(served.url)
    expect(page.locator(".game", has_text="broken")).to_contain_text("record is damaged")
    expect(page.get_by_role("region", name="Running games")).to_contain_text("sound")
