"""The screen, driven by Textual's pilot at 80 by 24."""

import asyncio

import pytest

from gamestore.cli.screen.app import ScreenApp
from gamestore.cli.screen.drawing import Room
from gamestore.cli.screen.playing import Playing
from gamestore.cli.screen.routes import Routes
from gamestore.cli.session import Session
from gamestore.play.creation import Plan
from gamestore.play.views.visibility import question


@pytest.mark.parametrize(("game", "bots"), [("take5", 9), ("match15", 3)])
def test_a_game_fits_from_home_to_its_replay(game, bots, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    async def play(session, routes):
        routes._app = app = ScreenApp(session.terminal, routes.home())
        app.animation_level = "none"

        async def press(*keys):
            for key in keys:
                app.screen.act(app.screen.press, key)
            await pilot.pause(0)
            while isinstance(app.screen, Playing) and not app.screen.is_settled and app.return_value is None:
                await pilot.pause(0.01)
            assert app.return_value is None
            picture = app.screen.picture(Room(78, 21))
            assert len(picture.body) <= 21 or not isinstance(app.screen, Playing)
            return picture

        async with app.run_test(size=(80, 24)) as pilot:
            await pilot.press("enter")
            await press()
            while asked := question(session.load("g").position, 1):
                await press(*asked.moves[0], "enter")
            assert "win" in (await press()).status.plain
            assert (await press("p")).title.startswith("g: turn 0 of")
            assert (await press("n", ".", ".", "v")).title.startswith("g: turn 2 of")
            assert (await press("c")).body[0].plain.startswith("The audit passes")
            assert (await press("escape", "l")).body[0].plain.startswith("TURN")

    with Session(str(tmp_path / "games.db"), False, None, "never") as session:
        session.writer.create(Plan(game=game, name="g", seed=1, seats=("[b]ann", *["bot:greedy"] * bots)))
        asyncio.run(play(session, Routes(session)))
