"""Hidden cards, hashes and tokens stay where they belong."""

import json
import re
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed

from gamestore.core.audit import TIME
from gamestore.features import open_writer
from gamestore.games.match15.cards import DECK
from tests.console import Console
from tests.web.server.serving import Served, token_of
from tests.web.server.tables import UNLIMITED, abandon, asked, play_turns, seated, view_of

pytestmark = pytest.mark.slow

LOOKS = (
    *("", "?turn=0", "?turn=1", "?turn=99", "?as=1", "?as=2", "?as=2&turn=0"),
    *("/frames", "/frames?as=2", "/replay", "/replay?as=2", "/review", "/review?as=1"),
    *(
        f"/export?format={form}{seat}"
        for form in ("scores", "csv", "json", "log", "html")
        for seat in ("", "&as=1", "&as=2")
    ),
)


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    return tmp_path_factory.mktemp("secrets") / "games.db"


@pytest.fixture(scope="module")
def server(db):
    with Served(db, *UNLIMITED) as server:
        yield server


def take5_so_far(server, others):
    """Two turns, and then seat 2 has chosen a card that is not yet shown."""
    deck = [*range(1, 11), 21, 22, *others, 11, 12, 13, 14]
    created = server.create(seats=["ann", "bo"], deck=list(map(str, deck)))
    with server.connect(created["watch"]) as watcher, seated(server, created) as (ann, bo):
        play_turns((ann, bo), (1, 2))
        bo.until(asked("3-card"))
        bo.answer()
        for client in (ann, watcher):
            client.until(lambda state: state["seq"] == bo.state["seq"])
        # A card that seat 2 holds in one game must be refused just as it is in the other.
        assert [ann.answer(card)["reason"] for card in ("31", "61")] == ["illegal", "illegal"]
        return created, ann.received + watcher.received


def match15_so_far(server, order):
    """Up to the first choice, with the far end of the deck in some order."""
    created = server.create("match15", deck=[*DECK[:-4], *DECK[-4:][::order]])
    with server.connect(created["watch"]) as watcher, seated(server, created) as players:
        watcher.until(lambda state: state["seq"] == players[0].state["seq"])
        return created, players[0].received + watcher.received


def all_that_is_shown(server, created, pushed):
    """To seat 1, a spectator and the host."""
    shown = [json.dumps(message) for message in pushed]
    shown.append(json.dumps(server.api("GET", "/games?limit=1")))
    for link in (created["invites"]["1"], created["watch"], created["host"]):
        for after in (None, 0):
            with server.connect(link, after) as client:
                shown.append(json.dumps(client.state))
        for look in LOOKS:
            status, content = server.request("GET", f"/api/v1/games/{created['id']}{look}", token=token_of(link))
            shown.append(f"{look} {status} {content.decode()}")
    return shown


def anonymous(created, shown):
    own = re.compile("|".join(created[field] for field in ("id", "name", "commitment")))
    return [TIME.sub("", own.sub("", text)) for text in shown]


@pytest.mark.parametrize(
    ("so_far", "hidden"), [(take5_so_far, (range(30, 38), range(60, 68))), (match15_so_far, (1, -1))]
)
def test_two_games_that_differ_only_in_hidden_cards_look_the_same(server, db, so_far, hidden):
    seen, positions = [], []
    for cards in hidden:
        created, pushed = so_far(server, cards)
        shown = all_that_is_shown(server, created, pushed)
        with closing(open_writer(str(db))) as writer:
            log = writer.load(writer.find(created["id"]))
        everything = "\n".join(shown)
        assert not log.position.ended and log.opening.kept.secret not in everything
        assert [record.seq for record in log.records if record.hash.hex()[:16] in everything] == []
        seen.append(anonymous(created, shown))
        positions.append(log.position.game_state)
    assert positions[0] != positions[1]
    for one, other in zip(*seen, strict=True):
        assert one == other


def test_the_seed_is_hidden_until_the_end_and_then_the_whole_log_opens(server):
    created = server.create(seats=["ann", "bo"], seed=918273645546)
    with seated(server, created) as (ann, bo):
        assert "918273645546" not in "".join(all_that_is_shown(server, created, ann.received))
        hand = bo.state["view"]["hand"]
    abandon(server, created)
    assert b"918273645546" in server.request("GET", f"/api/v1/games/{created['id']}/export?format=log")[1]
    assert view_of(server, created)["hands"][1] == hand


def test_tokens_are_kept_only_as_hashes(server, db):
    created = server.create(seats=["ann", "bo"])
    tokens = [token_of(link) for link in (created["host"], *created["invites"].values())]
    with seated(server, created) as players:
        play_turns(players, (1,))
    abandon(server, created)
    with closing(sqlite3.connect(db)) as connection:
        query = "SELECT digest FROM tokens JOIN games ON number = game_number WHERE id = ? ORDER BY seat"
        stored = [digest for (digest,) in connection.execute(query, (created["id"],))]
    assert stored == [sha256(token.encode()).digest() for token in tokens]
    assert len(set(tokens)) == 3 and min(map(len, tokens)) >= 32
    files = b"".join(map(Path.read_bytes, db.parent.iterdir()))
    told = "".join(all_that_is_shown(server, created, players[0].received)) + server.errors
    for token, digest in zip(tokens, stored, strict=True):
        assert token.encode() not in files and bytes.fromhex(token) not in files
        assert token not in told and digest.hex() not in told


def test_each_link_can_do_only_its_own_part(server):
    created, other = server.create(seats=["ann", "bo"]), server.create(seats=["ann", "bo"])
    game, ready = f"/games/{created['id']}", {"question": "1-word", "answer": "ready"}
    ann, writer = token_of(created["invites"]["1"]), token_of(created["host"])
    strangers = (None, "0" * 40, token_of(other["invites"]["1"]), token_of(other["host"]))
    for token in (*strangers, writer):
        server.api("POST", f"{game}/moves", ready, token, status=403)
        server.api("POST", f"{game}/hints", {"question": "1-word"}, token, status=403)
        server.api("GET", f"{game}?as=1", token=token, status=403)
    for token in (*strangers, ann):
        server.api("POST", f"{game}/abandon", token=token, status=403)
        server.api("POST", f"{game}/seats/2/invite", token=token, status=403)
    with server.connect(created["watch"]) as watcher, server.connect(f"{created['watch']}#{strangers[2]}") as stranger:
        watcher.send(type="move", **ready)
        assert watcher.reply()["reason"] == stranger.received[0]["reason"] == "denied"
    assert view_of(server, created)["events"] == 2


@pytest.mark.parametrize("by", ["host", "database"])
def test_a_reissued_link_replaces_the_old_one(server, db, by):
    created = server.create(seats=["ann", "bo"])
    with seated(server, created) as (ann, bo):
        game = (created["host"],) if by == "host" else (created["id"], "--url", server.url)
        (link,) = Console(db.parent).lines("reissue", *game, "--seat", 1)
        assert ann.reply()["reason"] == "denied"
        with pytest.raises(ConnectionClosed):
            ann.receive()
        server.api("GET", f"/games/{created['id']}", token=token_of(created["invites"]["1"]), status=403)
        with server.connect(link) as again:
            assert again.state["view"]["hand"] == ann.state["view"]["hand"]
            assert again.answer()["type"] == bo.answer()["type"] == "accepted"


def test_a_damaged_game_is_refused_without_saying_what_is_in_it(server, db):
    console = Console(db.parent)
    (game, *_) = console.lines("new", "take5", "--seats", "ann,bo")
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute(
            "INSERT INTO events SELECT game_number, seq + 1, at, type, data, hash FROM events "
            "WHERE game_number = (SELECT max(number) FROM games) ORDER BY seq DESC LIMIT 1"
        )
    refused = server.api("GET", f"/games/{game}", status=500)
    assert refused["reason"] == "damaged" and not re.search(r"\d", refused["error"])
