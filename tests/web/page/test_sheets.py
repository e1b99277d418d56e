"""An evening with real cards, scored on a small phone."""

import pytest
from playwright.sync_api import expect

from tests.web.page.browsing import overflow
from tests.web.server.serving import Served

SMALL_PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
KEY = "the-clubs-own-long-key"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def type_points(page, *points):
    for box, number in zip(page.locator(".points input").all(), points, strict=True):
        box.fill(str(number))


def expect_totals(page, *totals):
    expect(page.locator("tfoot td")).to_have_text([str(total) for total in totals])


def new_sheet(served, digit, token=None):
    sheet = {"id": digit * 16, "game": "take5", "seats": ["Ann", "Bo"], "played_on": "2025-03-06"}
    return served.api("POST", "/sheets", sheet, token)["view"]["id"]


@pytest.fixture
def unused(tmp_path):
    """A new form starts from the server's last sheet, which must not be another test's."""
    with Served(tmp_path / "games.db") as server:
        yield server


def test_an_evening_with_a_slip_in_the_last_deal(unused, visit):
    page = visit(f"{unused.url}/record", SMALL_PHONE)
    for seat, name in enumerate(("Ann", "<b>Bo</b>", "Cyprian"), 1):
        page.get_by_label(f"Player {seat}").fill(name)
    page.get_by_role("button", name="Start the score sheet").dblclick()
    expect(page.get_by_role("note")).to_contain_text("Reported")
    type_points(page, 12, "", 23)
    page.reload()
    page.get_by_role("button", name="Save deal 1").dblclick()
    expect_totals(page, 12, 0, 23)
    type_points(page, 200, 7, 4)
    press(page, "Save deal 2")
    expect(page.get_by_role("alert")).to_contain_text("the whole deck has 171")
    type_points(page, 60, 70, 4)
    press(page, "Save deal 2")
    expect(page.get_by_role("heading", name="That was the last deal")).to_be_visible()
    press(page, "Correct deal 2")
    type_points(page, 60, 7, 4)
    press(page, "Save the correction")
    expect_totals(page, 72, 7, 27)
    press(page, "Confirm the result")
    expect(page.get_by_role("dialog")).to_contain_text("Ann 72")
    press(page, "Confirm the result")
    expect(page.locator(".outcome")).to_have_text("<b>Bo</b> wins!")
    assert overflow(page) <= 0
    (game,) = unused.api("GET", "/games?player=Cyprian")
    assert (game["status"], game["turn"], game["labels"]) == ("finished", 3, ["reported"])
    page.get_by_role("link", name="Log and audit").click()
    expect(page.get_by_role("region", name="Audit")).to_contain_text("Not checked: the cards and the play")
    visit.forgive("Failed to load resource")


def test_a_sheet_says_which_variant_was_played(visit, served):
    page = visit(f"{served.url}/record?like={new_sheet(served, '5')}", SMALL_PHONE)
    page.get_by_label("Player 2").fill("Prospero")
    page.get_by_text("Variants", exact=True).click()
    page.get_by_label("Professional").check()
    assert overflow(page) <= 0
    press(page, "Start the score sheet")
    expect_totals(page, 0, 0)
    (game,) = served.api("GET", "/games?player=Prospero")
    assert game["options"] == {"rules": "official", "target": 66, "tactics": False, "professional": True}
    page.goto(f"{served.url}/record?mend={game['id']}")
    expect(page.get_by_label("Professional")).to_be_checked()
    page.get_by_label("Professional").uncheck()
    press(page, "Save the changes")
    expect_totals(page, 0, 0)
    assert "professional" not in served.api("GET", "/games?player=Prospero")[0]["options"]


def test_a_deal_whose_reply_is_lost_counts_once_through_a_reload(visit, served):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    game = new_sheet(served, "a")
    page = visit(f"{served.url}/g/{game}", SMALL_PHONE)
    expect_totals(page, 0, 0)
    page.route("**/entries", lose_the_reply)
    type_points(page, 3, 9)
    press(page, "Save deal 1")
    expect(page.get_by_role("alert")).to_contain_text("Not saved yet")
    page.unroute("**/entries")
    page.reload()
    expect(page.get_by_role("button", name="Save deal 2")).to_be_enabled()
    expect(page.locator(".problem")).to_be_empty()
    assert served.api("GET", f"/games/{game}")["view"]["deals"] == [[3, 9]]
    visit.forgive("Failed to load resource")


def test_a_deal_is_saved_once_a_dead_network_returns(visit, served, relay):
    game = new_sheet(served, "c")
    page = visit(relay.link(f"{served.url}/record/{game}"), SMALL_PHONE)
    expect_totals(page, 0, 0)
    relay.cut()
    expect(page.get_by_text("The connection is lost")).to_be_visible()
    type_points(page, 3, 9)
    page.get_by_role("button", name="Save deal 1").tap()
    expect(page.locator(".problem")).to_contain_text("Not saved yet")
    relay.restore()
    expect_totals(page, 3, 9)
    visit.forgive("Failed to load resource")


def test_typed_points_are_never_dropped_and_undo_nobodys_correction(visit, served):
    sheet = {"id": "d" * 16, "game": "take5", "seats": ["Ann", "Bo"], "played_on": "2025-03-06", "league": "Autumn"}
    served.api("POST", "/sheets", {**sheet, "options": {"target": 50}, "deals": [[3, 9]]})
    page = visit(f"{served.url}/record/{sheet['id']}", SMALL_PHONE)
    page.locator(".points input").first.press_sequentially("20")
    page.keyboard.press("Enter")
    page.keyboard.type("1")
    press(page, "Correct deal 1")
    type_points(page, 4, 9)
    served.api("POST", f"/sheets/{sheet['id']}/entries", {"turn": 1, "action": "correct", "deal": 1, "points": [3, 8]})
    expect(page.get_by_role("alert")).to_contain_text("your points for deal 1 were not saved")
    press(page, "Correct deal 1")
    press(page, "Cancel")
    press(page, "End the game here")
    press(page, "Save it")
    expect(page.get_by_role("dialog")).to_contain_text("Ann 23 and Bo 9")
    press(page, "End the game here")
    page.get_by_role("link", name="Keep score for another game").click()
    for label, value in {"Player 2": "Bo", "League": "Autumn", "Target": "50"}.items():
        expect(page.get_by_label(label)).to_have_value(value)


def test_totals_alone_are_recorded_and_then_mended(visit, served):
    page = visit(f"{served.url}/record?like={new_sheet(served, 'f')}", SMALL_PHONE)
    page.get_by_label("League").fill("Totals")
    page.get_by_label("only its totals").check()
    type_points(page, 70, "")
    press(page, "Record the result")
    expect(page.locator(".points input:invalid")).to_have_count(1)
    type_points(page, 70, 17)
    press(page, "Record the result")
    expect(page.locator(".outcome")).to_have_text("Bo wins!")
    old = page.url
    page.get_by_role("link", name="Mend this result").click()
    page.get_by_label("Bo", exact=True).fill("71")
    press(page, "Save the mended result")
    expect_totals(page, 70, 71)
    assert [(row["player"], row["games"]) for row in served.api("GET", "/standings?league=totals")] == [
        ("Ann", 1),
        ("Bo", 1),
    ]
    page.goto(old)
    expect(page.locator(".outcome")).to_have_text("This game is void")


def test_ten_players_with_like_names_fit_a_small_phone(visit, served):
    seats = ["Alexandra", "Alexander", "Christopher", "Christine", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"]
    sheet = {"id": "e" * 16, "game": "take5", "seats": seats, "played_on": "2025-03-06", "league": "Spring"}
    served.api("POST", "/sheets", {**sheet, "deals": [list(range(10))] * 5})
    page = visit(f"{served.url}/record/{sheet['id']}", SMALL_PHONE)
    expect_totals(page, *range(0, 50, 5))
    assert page.locator(".score-sheet").evaluate("sheet => sheet.scrollWidth <= sheet.clientWidth")
    expect(page.get_by_text("League: Spring")).to_be_visible()
    page.locator(".points input").first.tap()
    expect(page.get_by_role("button", name="Save deal 6")).to_be_in_viewport()
    assert page.locator(".record .player bdi").evaluate_all("all => all.every(n => n.scrollWidth <= n.clientWidth)")
    assert overflow(page) <= 0


def test_the_second_phone_is_told_and_needs_the_key(visit, tmp_path):
    with Served(tmp_path / "games.db", "--key", KEY) as served:
        game = new_sheet(served, "b", KEY)
        page = visit(f"{served.url}/record/{game}", SMALL_PHONE)
        expect_totals(page, 0, 0)
        expect(page.locator("input:visible")).to_have_count(0)
        press(page, "Keep score on this device")
        type_points(page, 3, 9)
        press(page, "Save deal 1")
        expect(page.get_by_role("alert")).to_contain_text("needs the server's key")
        page.get_by_label("Server's key").fill("a guess")
        press(page, "Save deal 1")
        expect(page.get_by_role("alert")).to_contain_text("That key is wrong")
        page.get_by_label("Server's key").fill(KEY)
        page.route("**/entries", lambda route: enter_first(served, game) and route.continue_())
        press(page, "Save deal 1")
        expect(page.get_by_role("alert")).to_contain_text("your points for deal 1 were not saved")
        expect_totals(page, 3, 8)
        expect(page.locator(".points input").first).to_have_value("")
        page.close()
    visit.forgive("Failed to load resource")


def enter_first(served, game):
    return served.api(
        "POST", f"/sheets/{game}/entries", {"turn": 0, "action": "report", "deal": 1, "points": [3, 8]}, KEY
    )
