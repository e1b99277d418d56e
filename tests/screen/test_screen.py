"""The screen, driven by Textual's pilot at 80 by 24."""

import asyncio
import re
from contextlib import asynccontextmanager

import pytest
from msgspec.structs import replace
from textual import events
from textual.geometry import Region
from textual.widgets import Static

from gamestore.cli.screen.app import ScreenApp
from gamestore.cli.screen.playing import Playing
from gamestore.cli.screen.routes import Routes
from gamestore.cli.screen.set_up import with_remembered_name
from gamestore.cli.session import Session
from gamestore.games import GAMES
from gamestore.games.match15.wording import QUESTION
from gamestore.history.listing import newest
from gamestore.play.creation import Plan
from gamestore.play.decisions import TakeBack
from gamestore.play.views.summary import Filter
from gamestore.play.views.visibility import question
from gamestore_duel import DUEL
from tests.contract.test_plugins import without_cards
from tests.evidence import tamper
from tests.support import play_on


class Player:
    """Someone at the keyboard, who sees only what is drawn."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lines(self):
        width, height = self.app.size
        drawn = self.app.screen.query_one(Static).render().plain
        return [line[:width].rstrip() for line in drawn.split("\n")[:height]]

    @property
    def painted(self):
        """The lines as Textual paints them, which is slow."""
        canvas = self.app.screen.query_one(Static)
        return [strip.text.rstrip() for strip in canvas.render_lines(Region(0, 0, *canvas.size))]

    async def press(self, *keys, until=""):
        """Gives the screen once it is still, and shows `until`."""
        for key in keys:
            await self.app.on_event(events.Key(key, key if len(key) == 1 else None))
        async with asyncio.timeout(30):
            while not (self._is_still() and until in (text := "\n".join(self.lines))):
                assert self.app.return_value is None
                await asyncio.sleep(0.002)
        return text

    async def click(self, text):
        row, line = next((row, line) for row, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(line.index(text), row))

    def _is_still(self):
        page = self.app.screen
        return page.query(Static) and (not isinstance(page, Playing) or page.is_settled)


@pytest.fixture
def session(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Session(str(tmp_path / "games.db"), False, None, "never") as opened:
        yield opened


@asynccontextmanager
async def at_home(session):
    routes = Routes(session)
    routes._app = app = ScreenApp(session.terminal, routes.home())
    app.animation_level = "none"
    async with app.run_test(size=(80, 24)) as pilot:
        yield Player(pilot)


def asked(session, seat=1):
    return question(session.load("last").position, seat)


async def play_out(player, session):
    with player.app.batch_update():  # each turn is laid out, but painting it would cost far more
        screen = await player.press()
        while next_question := asked(session):
            assert next_question.prompt[-1] in screen and "PgDn" not in screen
            screen = await player.press(*next_question.moves[0], "enter")
    return await player.press(until="again")


@pytest.mark.parametrize(("game", "bots"), [("take5", 9), ("match15", 3), ("duel", 1)])
def test_a_game_fits_from_home_to_its_replay(game, bots, session, monkeypatch):
    monkeypatch.setitem(GAMES, "duel", DUEL)
    session.writer.create(Plan(game=game, name="g", seed=1, seats=("[b]ann", *["bot:greedy"] * bots)))

    async def steps():
        async with at_home(session) as player:
            opening = await player.press("enter", until="leave")
            assert game != "match15" or QUESTION.format(1) in opening
            ending = await play_out(player, session)
            assert "Game over" in ending and ". [b]ann" in ending and "PgDn" not in ending
            assert player.painted == player.lines
            await player.press("p", "n", ".", ".", "v", until="g: turn 2 of")
            assert "seat 1" in player.lines[0]
            await player.press("c", until="The audit passes")
            await player.press("escape", "l", until="TURN  EVENT")
            await player.press("escape", "f", until="leave")
            assert session.load("last").position.created.parent is not None

    asyncio.run(steps())


def test_home_starts_a_game_and_remembers_it(session):
    async def steps():
        async with at_home(session) as player:
            await player.press("down", *"quinn", "down", "down", "right", "down", "left", "down", "right", "enter")
            await player.press(until="quinn, which card")
            created = session.load("last").position.created
            assert (created.seats, created.options["rules"]) == (("quinn", "bot:medium", "bot:medium"), "official")
        session.writer.create(Plan(game="take5", options={"rules": "official"}))  # with the default name
        async with at_home(session) as player:
            home = await player.press(until="Go on")
            assert "quinn" in home and "Take5 (official)" in home

    asyncio.run(steps())


def test_home_says_what_to_do_about_a_damaged_game(session):
    game = session.writer.create(Plan(game="take5", name="friday")).after.ref.id
    tamper(session.writer.database.location, "UPDATE events SET hash = zeroblob(32) WHERE seq = 2")

    async def steps():
        async with at_home(session) as player:
            await player.press(until="Go on")
            said = await player.press("enter", until="damaged")
            assert "backup" in said and f"gamestore audit {game}" in " ".join(said.split()) and "0000" not in said

    asyncio.run(steps())


def test_a_click_plays_a_card_and_u_takes_it_back(session):
    session.writer.create(Plan(game="take5", seed=1))

    async def steps():
        async with at_home(session) as player:
            await player.press("enter", until="turn 1?")
            hand = asked(session).moves
            await player.click(f"│{hand[-1].center(3)}│")
            await player.press(until="turn 2?")
            assert asked(session).moves == hand[:-1]
            await player.press("u", until="taken back")
            assert asked(session).moves == hand
            await player.press("0", "enter", until="not a card in your hand")
            await player.pilot.resize_terminal(50, 16)
            await player.press(until="q leave")
            assert "q leave" in player.painted[-1]

    asyncio.run(steps())


def test_a_hand_is_shown_only_to_the_one_who_has_the_keyboard(session):
    session.writer.create(Plan(game="take5", seed=1, seats=("ann", "bo")))

    def shown(screen, cards):
        return [card for card in cards if f"│{card.center(3)}│" in screen or f"[{card}]" in screen]

    async def steps():
        async with at_home(session) as player:
            covered = await player.press("enter", until="Pass the keyboard to ann")
            anns, bos = asked(session, 1).moves, asked(session, 2).moves
            assert shown(covered + await player.press("g", until="A dot"), anns + bos) == []
            assert shown(await player.press("escape", "enter", until="ann, which"), anns + bos) == list(anns)
            handed_over = await player.press(*anns[0], "enter", "enter", until="Pass the keyboard to bo")
            assert shown(handed_over, anns + bos) == []
            assert shown(await player.press("enter", until="bo, which"), anns + bos) == list(bos)

    asyncio.run(steps())


def test_the_next_level_is_a_built_in_bot(session, monkeypatch):
    monkeypatch.setattr("gamestore.cli.screen.routes.suggested_level", lambda _games, _player: "medium")
    seats = ("ann", *["bot:greedy"] * 3)
    start = session.writer.create(Plan(game="match15", seed=1, seats=seats, built_in=seats)).after
    play_on(session.writer, start, turns=12)

    async def steps():
        async with at_home(session) as player:
            await player.press("enter", until="leave")
            assert "Press + to play bot:medium" in await play_out(player, session)
            await player.press("+", until="bot:medium#2")
            assert "medium" in session.load("last").position.game.bots

    asyncio.run(steps())


def test_m_goes_from_mistake_to_mistake(session):
    play_on(session.writer, session.writer.create(Plan(game="take5", seed=3, seats=("ann", "bot:greedy"))).after)

    async def steps():
        async with at_home(session) as player:
            await player.press("up", "enter", "r", until="The worst moves:")
            first = await player.press("m", until="Loss weighs")
            assert await player.press("m") != first
            assert await player.press("M") == first
            assert "Round to the last mistake." in await player.press("M")

    asyncio.run(steps())


def test_a_turn_that_was_taken_back_is_not_shown_as_the_last(session):
    start = session.writer.create(Plan(game="take5", name="Name", seed=1, seats=("ann", "bot:greedy"))).after
    session.writer.execute(play_on(session.writer, start, turns=1), TakeBack(1))

    async def steps():
        async with at_home(session) as player:
            assert "Enter open" in await player.press(until="Go on")  # though a field has this game's name
            assert "Last turn" not in await player.press("enter", until="turn 1?")

    asyncio.run(steps())


def test_a_replay_jumps_from_within_a_turn_and_ignores_a_click_on_a_hand(session):
    play_on(session.writer, session.writer.create(Plan(game="take5", seed=3, seats=("ann", "bot:greedy"))).after)

    async def steps():
        async with at_home(session) as player:
            assert "turn 2 of" in await player.press("up", "enter", ".", "2", "enter", until=": turn")
            assert "turn 3 of" in await player.press(".", "n")
            hand = (await player.press("v", until="Your hand")).partition("Your hand")[2]
            await player.click(re.search(r"row\d ", hand)[0])
            assert "turn 3 of" in await player.press()

    asyncio.run(steps())


def test_a_game_without_cards_is_replayed_from_turn_0(session, monkeypatch):
    monkeypatch.setitem(GAMES, "duel", replace(DUEL, **without_cards(1)))
    play_on(session.writer, session.writer.create(Plan(game="duel")).after)

    async def steps():
        async with at_home(session) as player:
            assert "Hits: 0 0" in await player.press("up", "enter", until="turn 0 of")
            assert "turn 3 of 3" in await player.press("end")

    asyncio.run(steps())


def test_pasted_text_is_typed_and_never_a_command(session):
    async def steps():
        async with at_home(session) as player:
            await player.press("down")
            player.app.post_message(events.Paste("Zoë Quinn\n"))
            await player.press(until="Zoë Quinn")
            await player.press("enter", until="Zoë Quinn, which card")
            player.app.post_message(events.Paste("hq\n"))
            await player.press(until="turn 1? hq")
            assert not session.load("last").position.hinted

    asyncio.run(steps())


def test_the_remembered_name_takes_the_one_default_seat(session):
    session.writer.create(Plan(game="match15", seats=("quinn", *["bot:hard"] * 3)))
    games = newest(session.writer.database, Filter())
    assert with_remembered_name(Plan(game="take5"), games).seats == ("quinn", *["bot:greedy"] * 3)
    assert with_remembered_name(Plan(game="take5", seats=("ann", "bo")), games).seats == ("ann", "bo")
    assert with_remembered_name(Plan(game="match15"), games).seats is None


def test_a_draft_of_every_card_fits_and_a_card_is_shown_at_the_left_end(session):
    options = {"logic": True, "professional": True}
    session.writer.create(Plan(game="take5", seed=1, seats=("ann", *["bot:random"] * 9), options=options))

    async def steps():
        async with at_home(session) as player:
            screen = await player.press("enter", until="which card do you pick?")
            assert "104¹" in screen and "bot:random#10" in screen and "PgDn" not in screen
            with player.app.batch_update():
                for _ in range(10):
                    screen = await player.press("right", "enter")
            assert "◂row 1" in screen and "PgDn" not in screen and "professional, logic" in screen
            assert (await player.press("right")).count("1¹") > screen.count("1¹")
            assert "bot:random#10" in await player.press("g", until="All hands")

    asyncio.run(steps())
