"""The table on a bad network: a silent connection is noticed, and a move is shown as sent or unsent."""

import pytest
from playwright.sync_api import expect

from tests.web.page.browsing import LOW_CARD_DECK, cards, is_asked, play, status, view_of
from tests.web.server.serving import token_of
from tests.web.server.tables import asked, eventually


@pytest.fixture
def game(served):
    return served.create(seats=["Ann", "Bo"], deck=LOW_CARD_DECK)


@pytest.fixture
def bo(served, game):
    with served.connect(game["invites"]["2"]) as client:
        client.answer()
        yield client


@pytest.fixture
def ann(visit, relay, game, bo):
    """At her first question, behind the relay, with a clock that the test can wind on."""
    page = visit.new()
    page.clock.install()
    page.goto(relay.link(game["invites"]["1"]))
    assert is_asked(page)
    yield page
    page.close()
    visit.forgive("WebSocket connection")


def notice(page):
    return page.get_by_text("Reconnecting")


def go_online(page, relay):
    relay.restore()
    page.evaluate("dispatchEvent(new Event('online'))")


def test_a_silent_connection_is_noticed_within_15_seconds_and_made_again(ann, bo, relay):
    play(ann)
    expect(status(ann)).to_have_text("Waiting for Bo")
    relay.silence()
    bo.answer()
    ann.clock.run_for(14_000)
    assert notice(ann).is_visible()
    assert status(ann).text_content() == "Not connected"

    relay.restore()
    ann.clock.run_for(20_000)
    assert is_asked(ann)
    expect(ann.get_by_role("log")).to_contain_text("Bo plays 21")
    expect(notice(ann)).to_be_hidden()


def test_a_page_that_wakes_checks_its_connection_at_once(ann, relay):
    relay.silence()
    ann.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    ann.clock.run_for(3_000)
    assert notice(ann).is_visible()


def test_a_quiet_connection_that_answers_is_kept(visit, game):
    page, sockets = visit.new(), []
    page.on("websocket", lambda socket: sockets.append(socket))
    page.clock.install()
    page.goto(game["watch"])
    expect(status(page)).to_have_text("Waiting for Ann and Bo")
    for _ in range(4):
        with sockets[0].expect_event("framereceived", lambda frame: frame == '{"type":"pong"}'):
            page.clock.run_for(5_000)
    assert len(sockets) == 1


def test_a_slow_move_is_unsent_until_the_server_has_it(ann, relay):
    relay.delay = 0.4
    ann.evaluate("""() => {
        window.said = new Set();
        const status = document.querySelector(".status");
        new MutationObserver(() => said.add(status.textContent))
            .observe(status, { characterData: true, subtree: true });
    }""")
    play(ann)
    expect(status(ann)).to_have_text("Waiting for Bo")
    assert "Sending 1…" in ann.evaluate("[...said]")
    assert (ann.locator("[data-unsent]").count(), cards(ann.locator(".seat[data-own]"))) == (0, ["1"])


def test_an_unsent_move_says_so_and_outlasts_a_reload(ann, relay, served, game):
    relay.silence()
    play(ann)
    expect(status(ann)).to_have_text("Not sent yet: 1")
    assert cards(ann.locator("[data-unsent]")) == ["1"]
    assert view_of(served, game)["waiting_for"] == [1, 2]

    relay.cut()  # or the browser would try its idle, silenced connections first
    relay.restore()
    ann.reload()
    expect(status(ann)).to_have_text("Waiting for Bo")
    assert cards(ann.locator(".seat[data-own]")) == ["1"]


def test_a_move_that_comes_too_late_is_named(ann, bo, relay, served, game):
    relay.cut()
    expect(notice(ann)).to_be_visible()
    play(ann)
    expect(status(ann)).to_have_text("Not sent yet: 1")
    elsewhere = {"question": "1-card", "answer": "19"}
    served.api("POST", f"/games/{game['id']}/moves", elsewhere, token_of(game["invites"]["1"]))
    bo.answer()
    bo.until(asked("2-card"))

    go_online(ann, relay)
    expect(ann.locator(".message")).to_contain_text("Your move, 1, came too late.")
    assert play(ann) == "1"
    eventually(lambda: view_of(served, game)["waiting_for"] == [2])
