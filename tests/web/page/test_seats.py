"""Whoever's browser closes for good, and whenever, the evening goes on and they can come back."""

import pytest
from playwright.sync_api import expect

from gamestore.gathering import absence
from tests.gathering.test_served import opened
from tests.web.page.browsing import cards, overflow, play
from tests.web.page.test_gathering import finish, press, sit
from tests.web.server.tables import InThread

PHONE = {"viewport": {"width": 390, "height": 664}}


class Evening:
    """Ann, who hosts, and Bo, each on a phone."""

    def __init__(self, server, visit, stage, **setup):
        self.server, self._visit = server, visit
        self.path, self.host = opened(server, **setup)
        self.link = self.table()["link"]
        self.pages = {"Ann": visit(f"{self.link}#{self.host}", PHONE), "Bo": visit(self.link, PHONE)}
        for name, page in self.pages.items():
            sit(page, name)
            expect(page.locator(".sitting")).to_be_hidden()
        if stage != "room":
            press(self.pages["Ann"], "Start the game")
            for page in self.pages.values():
                page.locator("[data-fitted]").wait_for()
        if stage == "result":
            finish(server, *self.pages.values())
            self.pages["Ann"].locator(".result").wait_for()

    def table(self):
        return self.server.api("GET", self.path)

    def ask_as(self, name, fragment=""):
        page = self._visit(self.link + fragment, PHONE)
        page.get_by_label("Your name").fill(name.lower())
        page.keyboard.press("Enter")
        expect(page.locator(".sitting")).to_contain_text("has a seat already")
        press(page, f"I am {name}")
        return page


@pytest.fixture
def evening(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(absence, "SECONDS_TO_GO", 1)
    with InThread(tmp_path / "games.db", rate=10_000) as server:
        yield lambda stage, **setup: Evening(server, visit, stage, **setup)
        visit.leave()
    visit.forgive("409")


def press_in_view(page, name):
    expect(page.get_by_role("button", name=name, exact=True)).to_be_in_viewport(ratio=1)
    assert overflow(page) <= 0
    press(page, name)


def let_in(page):
    press_in_view(page, "Let in")
    press(page, "Yes, let them in")


def hand(page):
    page.locator("[data-asking]").wait_for()
    return cards(page.locator(".hand"))


def banner(page):
    return page.get_by_role("region", name="Seats")


@pytest.mark.parametrize(("lost", "stays"), [("Ann", "Bo"), ("Bo", "Ann")], ids=["host", "guest"])
@pytest.mark.parametrize("stage", ["room", "game", "result"])
def test_a_lost_player_comes_back_and_when_lost_again_the_other_plays_on(evening, stage, lost, stays):
    at = evening(stage)
    page, held = at.pages[stays], cards(at.pages[lost].locator(".hand"))
    at.pages[lost].close()
    expect(banner(page)).to_contain_text(lost)
    expect(banner(page)).to_be_in_viewport(ratio=1)

    new = at.ask_as(lost)
    expect(new.locator(".sitting")).to_contain_text(f"Waiting to be let in as {lost}")
    assert stage == "result" or not cards(new.locator(".hand"))
    let_in(page)
    expect(banner(page)).to_contain_text(f"{lost} is back on a new device")
    expect(new.locator(".company li", has_text=lost)).to_contain_text("you")
    assert stage != "game" or hand(new) == held
    new.close()

    if stage == "result":
        press_in_view(page, "Play again")
        press_in_view(page, f"Go on without {lost}")
        assert len(hand(page)) == 10
        return
    if stage == "room":
        press_in_view(page, "Start the game")
    press_in_view(page, "Let a bot play on")
    hand(page)
    finish(at.server, page)
    expect(page.locator(".result li").first).to_contain_text("1st")
    assert {line["name"]: line["games"] for line in at.table()["score"]} == {"Ann": 1, "Bo": 1}


def test_a_hand_cannot_be_stolen_in_a_league_and_the_old_device_wins_the_seat_back(evening):
    at = evening("game", league="Friday")
    ann, bo = at.pages.values()
    held = hand(ann)
    thief = at.ask_as("Ann")
    expect(banner(bo)).to_contain_text("asks for Ann's seat")
    expect(bo.get_by_role("button", name="Let in")).to_be_hidden()
    press_in_view(ann, "Turn away")
    expect(thief.locator(".sitting")).to_contain_text("You were not let in")
    ann.goto("about:blank")
    expect(banner(thief)).to_contain_text("Ann has gone. They can come back")
    press(thief, "I am Ann")
    let_in(bo)
    expect(banner(thief)).to_contain_text("you get cards from the next")
    assert not cards(thief.locator(".hand"))
    ann.goto(at.link)
    expect(banner(ann)).to_contain_text("let in by Bo")
    press_in_view(ann, "Win it back")
    play(bo)
    assert set(hand(ann)) <= set(held)
    expect(banner(thief)).to_contain_text("on another device")


def test_the_hosts_link_lets_its_holder_in_at_once_and_the_old_device_is_told(evening, visit):
    at = evening("game")
    old = at.pages["Ann"]
    held = hand(old)
    assert hand(at.ask_as("Ann", f"#{at.host}")) == held
    expect(banner(old)).to_contain_text("Your seat is now on another device")
    expect(old.locator(".progress")).to_contain_text("Watching")
    visit.forgive("403")


def test_someone_who_left_in_mid_game_takes_their_seat_back_from_the_bot(evening):
    ann, bo = evening("game").pages.values()
    press(bo, "Leave the table")
    press(bo, "Leave")
    press_in_view(ann, "Let a bot play on")
    play(ann)
    expect(ann.get_by_role("log")).to_contain_text("A bot plays on for Bo, as Ann asked.")
    bo.reload()
    press_in_view(bo, "Take my seat back")
    expect(bo.locator(".company li", has_text="Bo")).to_contain_text("you")
    play(ann)
    assert len(hand(bo)) == 8


def test_a_person_takes_a_bots_seat_between_games(evening, visit):
    at = evening("result", game="match15", seats=["bot:greedy"] * 2)
    cy = visit(at.link, PHONE)
    expect(cy.locator(".sitting")).to_contain_text("take a bot's seat")
    sit(cy, "Cy")
    expect(cy.get_by_role("button", name="Play again")).to_be_visible()
    assert [seat["name"] for seat in at.table()["seats"]] == ["Ann", "Bo", "Cy", "bot:greedy"]
