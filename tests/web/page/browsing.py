"""Real Chromium on a real server, and a person's ways with the page."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000
LAPTOP = {"viewport": {"width": 1280, "height": 760}}
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True}
OPEN_CHOICE = '[data-choice]:not([aria-disabled="true"])'
# Ann holds 1 and 11 to 19, Bo 21 to 30, and the rows start with 5, 55, 60 and 70.
LOW_CARD_DECK = [str(card) for card in (1, *range(11, 20), *range(21, 31), 5, 55, 60, 70)]
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium():
    """The browser, or None where there is none."""
    with sync_playwright() as playwright:
        path = (
            os.environ.get("GAMESTORE_TEST_CHROMIUM")
            or shutil.which("chromium-headless-shell")  # it opens no window of its own for each visitor
            or shutil.which("chromium")
            or shutil.which("chromium-browser")
            or playwright.chromium.executable_path
        )
        yield playwright.chromium.launch(executable_path=path, args=QUIET) if Path(path).exists() else None


class Visitors:
    """Each visitor has a browser profile of its own. Whatever any of them reports as an error is kept."""

    def __init__(self, browser):
        self._browser = browser
        self._contexts = []
        self.errors = []

    def new(self, device=LAPTOP, **options):
        context = self._browser.new_context(**{**device, "reduced_motion": "reduce", **options})
        context.set_default_timeout(PATIENCE_MS)
        self._contexts.append(context)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        return page

    def __call__(self, address, device=LAPTOP, **options):
        page = self.new(device, **options)
        page.goto(address)
        return page

    def forgive(self, text):
        self.errors[:] = [error for error in self.errors if text not in error]

    def leave(self):
        for context in self._contexts:
            context.close()


def is_asked(page):
    """Waits for the seat's next question, or for the result."""
    page.locator("[data-asking], .result").first.wait_for()
    return not page.locator(".result").count()


def play(page):
    """Makes the first move on offer with the mouse, and returns it."""
    choice = page.locator(f"[data-asking] {OPEN_CHOICE}").first
    move = choice.get_attribute("data-choice")
    choice.click()
    return move


def take_hint(page):
    page.get_by_role("button", name="Hint").click()
    page.get_by_role("button", name="Take the hint").click()
    page.locator("[data-advised]").wait_for()


def status(page):
    return page.locator(".status:visible")


def view_of(served, game, query=""):
    return served.api("GET", f"/games/{game['id']}{query}")["view"]


def cards(place):
    return place.locator("[data-card]").evaluate_all("cards => cards.map(card => card.dataset.card)")


def rows(page):
    return [[int(card) for card in cards(row)] for row in page.locator(".row").all()]


def scores(page):
    return [int(score) for score in page.locator(".seat .score b").all_text_contents()]


def overflow(page):
    """How far the page, a dialog, or any card reaches beyond the screen's width."""
    return page.evaluate("""() => Math.max(
        document.documentElement.scrollWidth - document.documentElement.clientWidth,
        ...[...document.querySelectorAll("dialog")].map(box => box.scrollWidth - box.clientWidth),
        ...[...document.querySelectorAll(".card, .slot")].map(one => one.getBoundingClientRect().right - innerWidth),
    )""")
