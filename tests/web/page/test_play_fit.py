"""Whatever a player must read is on screen, whole and uncovered, with no scrolling."""

import pytest
from playwright.sync_api import expect

from tests.web.page.browsing import OPEN_CHOICE, PHONE, is_asked, take_hint, view_of
from tests.web.server.tables import asked, play_turns, seated

SCREENS = [(360, 640), (640, 360), (1366, 657)]
FAULTS = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
    const box = (one) => one.getBoundingClientRect();
    const inked = (one) => {
        const range = new Range();
        range.selectNodeContents(one);
        const { left, right, top, height } = range.getBoundingClientRect();
        return { left, right, top: top + height * 0.2, bottom: top + height * 0.8 };
    };
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    const crowded = (some) => some.filter((one) => some.some((other) => other !== one && meet(box(one), box(other))));
    const named = (fault) => (one) => `${one.className} ${one.textContent} ${fault}`;
    const felt = box(document.querySelector(".felt"));
    const isOutside = ({ left, top, right, bottom }) =>
        left < felt.left || top < 0
        || right > Math.min(felt.right, innerWidth) || bottom > Math.min(felt.bottom, innerHeight);
    const parts = all(".bar, .message, .seat, .row, .hand, .middle, .moves");
    const tags = all(".prospect");
    const badges = all(".cost, .felt .seat-mark");
    return [
        ...all(".bar, .message, .seat, .row, .felt .card, .felt button, .prospect")
            .filter((one) => isOutside(box(one))).map(named("is off screen")),
        ...[...crowded(parts), ...crowded(tags)].map(named("overlaps")),
        ...all(".message, .status").filter((one) => one.scrollHeight > one.clientHeight + 2).map(named("is cut short")),
        ...all(".bull-card b, .score b").filter((one) => badges.some((badge) => meet(inked(one), box(badge))))
            .map(named("is covered")),
        ...all(".row .card, .hand .card").filter((one) => box(one).width < 24).map(named("is tiny")),
    ];
}"""


def faults(page):
    found = {}
    for text in ("100%", "150%"):
        page.evaluate("size => document.documentElement.style.fontSize = size", text)
        for width, height in SCREENS:
            page.set_viewport_size({"width": width, "height": height})
            found[width, height, text] = page.evaluate(FAULTS)
    return {screen: some for screen, some in found.items() if some}


@pytest.mark.parametrize("seats", [2, 10])
def test_take5_fits_in_mid_deal_with_a_hint_and_with_a_deals_scores(visit, served, seats):
    names = ["Annabel", *["bot:random"] * (seats - 1)]
    game = served.create(seats=names, seed=3, options={"deals": 2}, turn_seconds=600)
    with seated(served, game) as players:
        play_turns(players, range(1, 5))
        players[0].until(asked("5-card"))
        page = visit(game["invites"]["1"])
        assert is_asked(page)
        assert faults(page) == {}
        take_hint(page)
        assert faults(page) == {}
        play_turns(players, range(5, 11))
        page.get_by_text("Heads in deal 1").wait_for()
        assert is_asked(page)
        assert faults(page) == {}


def test_match15_fits(visit, served):
    page = visit(served.create("match15", seats=["Annabel", *["bot:greedy"] * 3], seed=5)["invites"]["1"])
    assert is_asked(page)
    assert faults(page) == {}
    take_hint(page)
    assert faults(page) == {}


def test_a_draft_of_every_card_fits_and_takes_two_taps_a_pick(visit, served):
    options = {"logic": True, "professional": True}
    game = served.create(seats=["Annabel", *["bot:random"] * 9], seed=3, options=options)
    page = visit(game["invites"]["1"], PHONE)
    assert is_asked(page)
    assert page.locator(".pool-card").count() == 104
    assert faults(page) == {}
    page.locator('[data-choice="50"]').tap()
    assert view_of(served, game)["picker"] == 1 and 50 in view_of(served, game)["pool"]
    page.locator('[data-choice="50"]').tap()
    for left in range(94, 4, -10):
        expect(page.locator("[data-asking] .pool-card")).to_have_count(left)
        page.locator(OPEN_CHOICE).first.press("Enter")
    page.locator(".hand-card").first.wait_for()
    assert 50 in view_of(served, game)["open_hands"][0]
    assert faults(page) == {}
    page.get_by_role("button", name="Others' hands").click()
    expect(page.locator(".known .chip:visible")).to_have_count(90)
