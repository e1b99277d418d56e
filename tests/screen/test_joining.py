"""`join --screen` and `practice --screen`, driven by Textual's pilot at 80 by 24."""

import asyncio
import secrets
import time

import pytest

from gamestore.cli.screen import lobby
from gamestore.cli.screen.app import ScreenApp
from gamestore.cli.screen.drawing import Room
from gamestore.cli.session import Session
from gamestore.gathering import absence
from tests.console import Console
from tests.gathering.test_absence import move
from tests.gathering.test_served import opened, sit
from tests.web.server.serving import WAIT
from tests.web.server.tables import InThread


class Player:
    def __init__(self, app):
        self._app = app

    def press(self, *keys):
        for key in keys:
            self._app.screen.act(self._app.screen.press, key)

    def footer(self):
        keys = self._app.screen.keys()
        return [key.name for key in keys if key.label]

    async def sees(self, *texts):
        """The page, once it shows one of these."""
        give_up = time.monotonic() + WAIT
        while True:
            await asyncio.sleep(0.01)
            page = self._app.screen
            picture = page.picture(Room(78, 21))
            shown = "\n".join(map(str, (picture.title, picture.corner, *picture.body, picture.status)))
            if getattr(page, "is_settled", True) and any(text in shown for text in texts):
                assert len(picture.body) <= 21
                return shown
            assert time.monotonic() < give_up and self._app.return_value is None, shown

    async def plays_on(self, question):
        while "wins!" not in (shown := await self.sees(question, "wins!", "win!")) and "win!" not in shown:
            self.press("right", "enter")
        return shown


@pytest.fixture
def on_screen(monkeypatch):
    """Has the next command's screen played by this script."""

    def use(script):
        async def drive(app):
            app.animation_level = "none"
            async with app.run_test(size=(80, 24)):
                with app.batch_update():  # the script reads pictures, so none need be painted
                    await script(Player(app))

        monkeypatch.setattr(Session, "has_screen", True)
        monkeypatch.setattr(ScreenApp, "run", lambda app: asyncio.run(drive(app)) or app.return_value)

    return use


@pytest.fixture
def server(tmp_path):
    with InThread(tmp_path / "served.db", rate=100_000) as running:
        yield running


def test_a_host_plays_a_game_at_a_table_and_starts_the_next(server, on_screen, tmp_path):
    async def script(ann):
        await ann.sees("needs 1 more player")
        ann.press("1")
        await ann.sees("bot:greedy")
        ann.press("enter")
        await ann.sees("which card")
        ann.press("x", "enter")
        await ann.sees("'x'", '"x"')
        assert "passes the audit" in await ann.plays_on("ann, ")
        ann.press("t")
        assert "Running score" in await ann.sees("The next game waits for ann.")
        ann.press("n")
        await ann.sees("card 1 of 10")

    on_screen(script)
    host = server.api("POST", "/tables", {"game": "take5", "options": {"deals": 1}})["host"]
    printed = Console(tmp_path).run("join", host, "--name", "ann", "--screen").stdout
    assert printed.index("Receipt: ") < printed.index("your seat is kept") < printed.index("after 1 game")


def test_a_request_is_shown_with_its_keys_and_the_news_of_a_return_passes(server, on_screen, tmp_path, monkeypatch):
    async def script(bo):
        await bo.sees("Take5: bo")
        move(server, path, ann)
        await bo.sees("which card")
        server.api("POST", f"{path}/come-back", {"name": "ann"}, secrets.token_hex(20))
        assert "asking for ann's seat, from another device.\ni let ann in" in await bo.sees("let ann in")
        assert bo.footer() == ["h", "g", "?", "q"]
        bo.press("i")
        await bo.sees("ann is back on another device, let in by bo.")
        while "ann is back" in await bo.sees("which card"):
            assert time.monotonic() < give_up

    monkeypatch.setattr(absence, "SECONDS_TO_GO", 0)
    monkeypatch.setattr(lobby, "ANNOUNCED_SECONDS", 0.5)
    on_screen(script)
    path, _ = opened(server, people=2)
    ann, give_up = sit(server, path, "ann"), time.monotonic() + WAIT
    Console(tmp_path).run("join", server.api("GET", path)["link"], "--name", "bo", "--screen")


def test_a_seats_link_is_played_to_its_score_file(server, on_screen, tmp_path):
    async def script(ann):
        await ann.plays_on("Player 1, would you")
        ann.press("p")
        await ann.sees("turn 0 of 20")

    on_screen(script)
    link = server.create("match15", seats=["ann", *["bot:greedy"] * 3], seed=1)["invites"]["1"]
    assert Console(tmp_path).lines("join", link, "--screen")[-1] == "The scores are in game_score.txt."


def test_practice_grades_each_answer(on_screen, tmp_path):
    async def script(ann):
        await ann.sees("1 of 2")
        ann.press("h")
        await ann.sees("Hint: in the game")
        ann.press("right", "enter")
        await ann.sees("You chose")
        ann.press("enter")
        await ann.sees("2 of 2")

    console = Console(tmp_path)
    console.run("new", "take5", "--seats", "bot:random,bot:greedy", "--deals", 1, "--seed", 1)
    on_screen(script)
    assert console.lines("practice", "bot:random", "--limit", 2, "--screen")[-1].endswith(" of 1.")
