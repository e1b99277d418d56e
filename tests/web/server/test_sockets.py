"""The order of a game's WebSocket messages, and the short pushes that the page asks for."""

import pytest

from tests.web.server.serving import WAIT, Served
from tests.web.server.tables import UNLIMITED, asked, eventually, is_over, locked, play_turns, seated, view_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("sockets") / "games.db", *UNLIMITED) as server:
        yield server


def test_messages_that_are_sent_ahead_are_answered_in_order(server):
    with seated(server, server.create(seats=["ann", "bo"])) as (ann, _bo):
        card = ann.until(asked("1-card"))["question"]["moves"][0]
        with locked(server.db):
            for _ in range(3):
                ann.send(type="move", question="1-card", answer=card)
                ann.send(type="ping")
        replies = [ann.reply() for _ in range(6)]
        ann.send(type="ping")
        assert ann.reply() == {"type": "pong"}
    assert [reply["type"] for reply in replies] == ["accepted", "pong"] * 3
    assert [reply["repeated"] for reply in replies[::2]] == [False, True, True]


def test_a_move_counts_even_if_its_client_hangs_up_at_once(server):
    created = server.create(seats=["ann", "bo"])
    with seated(server, created) as (ann, _bo):
        card = ann.until(asked("1-card"))["question"]["moves"][0]
        ann.send(type="ping")
        ann.send(type="move", question="1-card", answer=card)
    assert eventually(lambda: view_of(server, created, seat=1).get("choice")) == int(card)


def test_a_ping_is_answered_while_a_move_waits_for_the_database(server):
    with seated(server, server.create(seats=["ann", "bo"])) as (ann, _bo):
        card = ann.until(asked("1-card"))["question"]["moves"][0]
        with locked(server.db):
            ann.send(type="move", question="1-card", answer=card)
            assert ann.socket.ping().wait(WAIT)
        assert ann.reply()["type"] == "accepted"


def test_a_message_may_come_in_fragments(server):
    with server.connect(server.create(seats=["ann", "bo"])["watch"]) as watcher:
        watcher.socket.send(['{"type":', '"ping"}'])
        assert watcher.reply() == {"type": "pong"}


def made_whole(known, message):
    """As the manual tells a client to."""
    if message["type"] == "chosen":
        merged = {part: {**known[part], **message[part]} for part in ("game", "view")}
        question = known["question"] if known["seat"] in merged["game"]["waiting_for"] else None
        return {**known, **message, **merged, "question": question, "type": "state", "introduction": [], "recap": []}
    steps, view = [], {}
    for step in message["steps"]:
        view = {**view, **step.get("view", {})}
        steps.append({**step, "view": view} if "view" in step else step)
    return {**message, "steps": steps}


@pytest.mark.parametrize("role", ["1", "3", "watch"])
def test_changes_add_up_to_the_whole_pushes(server, role):
    created = server.create(seats=["ann", "bo", "cy"], options={"deals": 2})
    link, draws = created["invites"].get(role, created["watch"]), {"draws": ["take5"]}
    with (
        seated(server, created) as players,
        server.connect(link, hello=draws) as full,
        server.connect(link, hello={**draws, "changes": True}) as short,
    ):
        play_turns(players, range(1, 21))
        full.until(is_over)
        short.until(is_over)
    known = None
    for whole, message in zip(full.received, short.received, strict=True):
        known = made_whole(known, message)
        assert known == whole
    assert [message["type"] for message in short.received].count("chosen") == 40
    assert len(str(short.received)) < len(str(full.received)) / 2
