"""A connection that goes silent, as the terminal's `join` and the server see it."""

import pytest

from gamestore.cli.gathering import remote_play, remote_seat
from gamestore.web.client import websocket
from tests.console import Console, duel_deck
from tests.relay import Relay
from tests.web.server.tables import InThread, play_turns, seated

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with InThread(tmp_path_factory.mktemp("heartbeat") / "games.db", rate=100_000) as server:
        yield server


def test_join_notices_silence_and_says_whether_its_move_is_sent(server, tmp_path, monkeypatch):
    assert 2 * websocket.HEARTBEAT_SECONDS + 1 < 15
    monkeypatch.setattr(websocket, "HEARTBEAT_SECONDS", 0.3)
    monkeypatch.setattr(remote_seat, "LATE_SECONDS", 0.4)
    created = server.create(seats=["ann", "bot:greedy"], deck=duel_deck())
    with Relay(server.port) as relay:

        def typing():
            relay.silence()
            relay.restore()
            yield from (f"{card}\n" for card in (1, *range(21, 30)))

        monkeypatch.setattr(remote_play, "_read_unbuffered", typing().__next__)
        said = Console(tmp_path).run("join", relay.link(created["invites"]["1"])).output

    assert said.index("The connection is lost.") < said.index("Connected again.")
    assert said.index("Your move is not sent yet.") < said.index("Your move is sent.")
    assert "agrees with all that you saw" in said


def test_only_a_client_that_asks_gets_a_pong_or_the_recent_steps(server):
    created = server.create(seats=["ann", "bot:greedy"])
    with seated(server, created) as players:
        play_turns(players, [1])
        assert {message["type"] for message in players[0].received} == {"state", "accepted"}
    with server.connect(created["watch"]) as watcher:
        assert watcher.state["steps"] == []
        watcher.send(type="ping")
        assert watcher.reply() == {"type": "pong"}
