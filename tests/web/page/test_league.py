from contextlib import closing

import pytest
from playwright.sync_api import expect

from gamestore.features import open_writer
from tests.league.season import reported, spring
from tests.web.page.browsing import PHONE, overflow
from tests.web.server.tables import InThread

MARKUP = "<img src=x onerror=alert(1)> & a name that is far too long for any phone"


@pytest.fixture
def club(tmp_path):
    with closing(open_writer(str(tmp_path / "games.db"))) as writer:
        spring(writer)
        reported(writer, {MARKUP: 1, "Di": 30}, "2026-03-27", league="spring", unlisted=True)
    with InThread(tmp_path / "games.db", key="sesame", rate=10_000) as server:
        yield server


def row_of(page, player):
    return page.locator(".wide tbody tr").filter(has=page.get_by_role("link", name=player, exact=True))


def test_every_figure_leads_to_its_games_on_a_phone(visit, club):
    page = visit(f"{club.url}/standings", PHONE)
    page.get_by_role("link", name="Spring").tap()
    (bo,) = (place for place in club.api("GET", "/standings?league=spring") if place["player"] == "Bo")
    expect(row_of(page, "Bo").locator("td")).to_have_text(["1", "1.50", "3", "1", "7.7", f"{bo['rating']:.1f}"])
    expect(page.locator(".chart .series")).to_have_count(6)
    hidden = page.locator(".games li").first
    expect(hidden).to_contain_text(MARKUP)
    assert hidden.locator("header a").count() == 0 and overflow(page) <= 0

    row_of(page, "Bo").locator("td").nth(3).tap()
    expect(page.get_by_role("region", name="Wins").locator("h3 a")).to_have_text(["two"])
    page.get_by_role("region", name="Head to head").get_by_role("row", name="Cy").locator("td").nth(1).tap()
    expect(page.get_by_role("region", name="Games tied with Cy").locator("h3 a")).to_have_text(["one"])
    assert overflow(page) <= 0

    page.get_by_text("Choose a league, dates or ranking").tap()
    page.get_by_label("From").fill("2026-03-13")
    page.get_by_role("button", name="Show", exact=True).tap()
    expect(page.locator(".games h3 a")).to_have_text(["three", "two"])


def test_the_table_is_ranked_as_the_club_likes_and_saved(visit, club):
    page = visit(f"{club.url}/standings?league=Spring.", PHONE)
    page.get_by_text("Choose a league, dates or ranking").tap()
    page.get_by_label("Rank by").select_option("average")
    page.get_by_label("Best games to count").fill("2")
    page.get_by_role("button", name="Show", exact=True).tap()
    expect(row_of(page, "Bo").locator("td")).to_contain_text(["0.75", "2/3"])
    assert page.locator(".wide").evaluate("table => table.scrollWidth <= table.clientWidth")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save as CSV").tap()
    assert b"0.75" in saved.value.path().read_bytes()


def test_a_guest_with_a_close_name_is_told(visit, club):
    page = visit(club.api("POST", "/tables", {"game": "take5"}, "sesame")["link"], PHONE)
    page.get_by_label("Your name").fill("Cyd")
    page.get_by_role("button", name="Sit down").tap()
    expect(page.get_by_text("close to 'Cy'")).to_be_visible()


def test_the_replay_of_a_void_game_says_so(visit, club):
    club.api("POST", "/club/void", {"game": "two", "reason": MARKUP}, "sesame")
    page = visit(f"{club.url}/g/{club.api('GET', '/lookup?game=two')['id']}/replay", PHONE)
    expect(page.get_by_role("note").filter(has_text="This game is void")).to_contain_text(MARKUP)
    page.goto(f"{club.url}/standings?league=spring")
    page.get_by_role("link", name="two", exact=True).tap()
    expect(page.get_by_role("region", name="Score sheet")).to_be_visible()
    expect(page.get_by_role("note").filter(has_text="This game is void")).to_be_visible()
    page.get_by_role("link", name="Standings").tap()
    expect(page.get_by_role("button", name="Restore two")).to_be_visible()


def test_a_secretary_voids_restores_and_merges(visit, club):
    page = visit(f"{club.url}/standings?league=spring", PHONE)
    games, dialog = row_of(page, "Bo").locator("td").nth(2), page.get_by_role("dialog")
    page.get_by_role("button", name="Void two").tap()
    dialog.get_by_label("Reason").fill("entered twice")
    dialog.get_by_role("button", name="Void").tap()
    expect(dialog.get_by_role("alert")).to_contain_text("needs the server's key")
    dialog.get_by_label("Server's key").fill("sesame")
    dialog.get_by_role("button", name="Void").tap()
    expect(games).to_have_text("2")
    expect(page.locator("[data-void]")).to_contain_text("Void: entered twice")

    page.get_by_role("button", name="Restore two").tap()
    club.api("POST", "/club/restore", {"game": "two"}, "sesame")  # from a second phone
    dialog.get_by_role("button", name="Restore").tap()
    expect(games).to_have_text("3")

    expect(page.locator(".games li").first.get_by_role("button", name="Void")).to_be_visible()  # it is unlisted

    row_of(page, "Anne").get_by_role("link", name="Anne").tap()
    page.get_by_role("button", name="Rename or merge").tap()
    dialog.get_by_label("New name").fill("Ann")
    dialog.get_by_role("button", name="Rename").tap()
    expect(row_of(page, "Ann").locator("td").nth(2)).to_have_text("3")
    expect(page.get_by_text("Also played as ann and Anne.")).to_be_visible()

    page.get_by_role("button", name="Rename or merge").tap()
    dialog.get_by_label("New name").fill("Bo")
    dialog.get_by_role("button", name="Rename").tap()
    page.get_by_role("dialog", name="Are they one person?").get_by_role("button", name="Cancel").tap()
    page.get_by_role("dialog", name="Rename Ann").get_by_role("button", name="Cancel").tap()
    page.get_by_role("group", name="Anne").get_by_role("button", name="Free the name").tap()
    dialog.get_by_role("button", name="Free the name").tap()
    expect(page.get_by_role("group", name="Anne")).to_have_count(0)
    expect(row_of(page, "Ann").locator("td").nth(2)).to_have_text("3")
    visit.forgive("Failed to load resource")


def test_anyone_sees_the_corrections_and_how_to_audit_the_season(visit, club):
    club.api("POST", "/club/rename", {"old": MARKUP, "new": "Cy", "by": "Di", "reason": "a joke"}, "sesame")
    page = visit(f"{club.url}/standings?league=spring", PHONE)
    expect(page.get_by_role("region", name="Corrections")).to_contain_text(f"{MARKUP} counts as Cy.")
    expect(page.locator(".games li").first).to_contain_text(f"as {MARKUP}")
    command = page.get_by_role("region", name="Check this table").locator("code")
    expect(command).to_have_text(f"gamestore --server {club.url} audit --league Spring")
    assert overflow(page) <= 0
