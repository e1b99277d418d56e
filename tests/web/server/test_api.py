"""Playing through HTTP and the WebSocket, and what happens to requests that make no sense."""

import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from gamestore.features import open_writer
from gamestore.web.server.app import application
from gamestore.web.server.settings import Settings
from tests.support import Cli
from tests.web.server.serving import WAIT, Served, token_of
from tests.web.server.tables import (
    UNLIMITED,
    abandon,
    asked,
    events_of,
    eventually,
    is_over,
    play_turns,
    seated,
    steps_of,
    view_of,
)


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    return Cli(tmp_path_factory.mktemp("api"))


@pytest.fixture(scope="module")
def server(local):
    with Served(local.db, *UNLIMITED) as server:
        yield server


def post_move(server, created, seat, question, answer, status=None):
    token = token_of(created["invites"][str(seat)])
    body = {"question": question, "answer": str(answer)}
    return server.api("POST", f"/games/{created['id']}/moves", body, token, status)


def test_the_openapi_document_covers_every_route(server, local):
    document = server.api("GET", "/openapi.json")
    with closing(open_writer(local.db)) as writer:
        routes = application(writer, Settings()).router.routes()
    served = {
        (path, route.method.lower())
        for route in routes
        if (path := route.resource.canonical).startswith("/api") and route.method != "HEAD"
        if not path.endswith(("/openapi.json", "/live"))
    }
    described = {(path, method): one for path, methods in document["paths"].items() for method, one in methods.items()}
    assert served and served == set(described)
    for (path, _), operation in described.items():
        in_path = {parameter["name"] for parameter in operation["parameters"] if parameter["in"] == "path"}
        assert operation["summary"] and in_path == set(re.findall(r"{(\w+)}", path))
    assert described["/api/v1/games/{game}/review", "get"]["description"] == "It counts as 100 against the rate limit."
    referred = set(re.findall(r"#/components/schemas/([^\"]+)", json.dumps(document)))
    assert referred | {"Hello", "LiveMove", "State", "Accepted"} <= set(document["components"]["schemas"])


def test_no_card_is_dealt_until_everyone_has_seen_the_commitment(server):
    created = server.create(seats=["ann", "bo", "bot:greedy"])
    with server.connect(created["invites"]["1"]) as ann, server.connect(created["invites"]["2"]) as bo:
        assert ann.state["game"]["commitment"] == created["commitment"]
        ann.answer("ready", word="apple")
        assert (ann.state["game"]["waiting_for"], ann.state["view"].get("hand", [])) == ([2], [])
        bo.answer("ready")
        assert len(ann.until(asked("1-card"))["view"]["hand"]) == 10


def test_everyone_gets_every_step_once_and_in_order(server):
    created = server.create(seats=["ann", "bot:random", "bo"])
    with server.connect(created["watch"]) as watcher, seated(server, created) as players:
        play_turns(players, range(1, 11))
        end = watcher.until(is_over)
        assert [step["seq"] for step in steps_of(watcher)] == list(range(3, end["seq"] + 1))
        assert end["receipt"] == players[0].until(is_over)["receipt"]
        assert steps_of(watcher) == steps_of(players[0])


def test_a_hello_catches_up_from_any_event(server):
    created = server.create(seats=["ann", "bo"])
    with seated(server, created) as players:
        play_turns(players, (1, 2))
        players[0].until(asked("3-card"))
        with server.connect(created["invites"]["1"], after=6) as again:
            assert steps_of(again) == [step for step in steps_of(players[0]) if step["seq"] > 6]
            assert again.state["question"] == players[0].state["question"]


@pytest.mark.parametrize("game", ["take5", "match15"])
def test_bots_fill_every_seat(server, game):
    created = server.create(game, seats=["bot:greedy", "bot:random"] * 2)
    assert created["invites"] == {}
    assert eventually(lambda: view_of(server, created)["winners"])


def test_a_long_game_of_experts_stalls_no_other_table(server):
    slow = server.create(seats=["bot:expert"] * 4, options={"deals": 1000})
    with seated(server, server.create(seats=["ann", "bot:greedy"])) as players:
        play_turns(players, range(1, 4))
    assert abandon(server, slow)["status"] == "abandoned"


def test_a_retried_move_counts_once(server):
    created = server.create(seats=["ann", "bo"])
    with seated(server, created) as (ann, bo):
        card, other, *_ = ann.state["question"]["moves"]
        with ThreadPoolExecutor(6) as pool:
            replies = list(pool.map(lambda _: post_move(server, created, 1, "1-card", card), range(6)))
        assert sorted(reply["repeated"] for reply in replies) == [False] + [True] * 5
        bo.answer()
        ann.until(asked("2-card"))
        ann.send(type="move", question="1-card", answer=card)
        assert ann.reply() == {"type": "accepted", "question": "1-card", "repeated": True}
        assert post_move(server, created, 1, "1-card", other, status=409)["reason"] == "stale"
    assert [event["data"]["seat"] for event in events_of(server, created) if event["type"] == "card_chosen"] == [1, 2]


def test_simultaneous_choices_never_reject_each_other(server):
    created = server.create(seats=list("abcdefghij"))
    with seated(server, created) as players:
        for turn in range(1, 11):
            questions = [player.until(asked(f"{turn}-card"))["question"] for player in players]
            for player, question in zip(players, questions, strict=True):
                player.send(type="move", question=question["id"], answer=question["moves"][0])
            assert [player.reply().get("repeated") for player in players] == [False] * 10
        assert players[0].until(is_over)["game"]["status"] == "finished"


def test_a_local_move_reaches_the_connected_players(server, local):
    created = server.create(seats=["ann", "bo", "bot:greedy"])
    with seated(server, created) as (ann, bo):
        ann.answer()
        local.run("move", created["id"], "--seat", 2, bo.state["question"]["moves"][0])
        assert len(ann.until(asked("2-card"))["view"]["hand"]) == 9
        assert ann.answer()["type"] == "accepted"


def test_an_illegal_answer_gets_its_reason_and_the_question_stays_open(server):
    created = server.create(seats=["ann", "bo"])
    with seated(server, created) as (ann, _):
        refused = ann.answer("999")
        assert (refused["reason"], refused["question"]) == ("illegal", "1-card")
        assert "not a card in your hand" in refused["error"]
        assert ann.answer()["type"] == "accepted"


def test_a_hint_is_logged_and_told_only_to_its_seat(server):
    created = server.create(seats=["ann", "bo"])
    with seated(server, created) as (ann, bo):
        ann.send(type="hint", question="1-card")
        assert ann.reply()["best"] in ann.state["question"]["moves"]
        bo.until(lambda state: "hinted" in state["game"]["labels"])
        assert steps_of(bo)[-1]["data"] == {"seat": 1} and "Hint:" not in json.dumps(bo.received)


@pytest.mark.parametrize(
    ("setup", "label"), [({"seed": 7}, "seeded"), ({"deck": [str(card) for card in range(1, 25)]}, "stacked")]
)
def test_a_game_that_is_not_fair_is_announced_to_every_seat(server, setup, label):
    created = server.create(seats=["ann", "bo"], **setup)
    for link in (*created["invites"].values(), created["watch"]):
        with server.connect(link) as client:
            introduction = " ".join(client.state["introduction"])
            assert label in client.state["game"]["labels"]
            assert f"This game is {label}" in introduction and "Fair deals" not in introduction


def test_the_timer_moves_for_an_idle_seat_and_the_log_says_so(server):
    unvisited = server.create(seats=["ann", "bo"], turn_seconds=1)
    created = server.create(seats=["ann", "bo", "bot:greedy"], turn_seconds=1)
    with server.connect(created["invites"]["1"]) as ann:
        ann.answer("ready")
        assert ann.state["seconds_left"] is None  # no clock runs until everyone has come
        with server.connect(created["invites"]["2"]) as bo:
            bo.answer("ready")
            assert bo.state["seconds_left"] is not None
        ann.until(lambda state: state["game"]["turn"] >= 1)
        assert "bo ran out of time, so a bot moves for them." in [
            line for step in steps_of(ann) for line in step.get("lines", ())
        ]
    abandon(server, created)
    events = [(event["type"], event["data"].get("seat")) for event in events_of(server, created)]
    timed = [(seat, events[index + 1]) for index, (kind, seat) in enumerate(events) if kind == "timed_out"]
    assert {(1, ("card_chosen", 1)), (2, ("card_chosen", 2))} == set(timed)
    assert view_of(server, unvisited)["events"] == 2


def test_a_client_that_draws_the_game_gets_views_but_no_words_and_only_what_others_choices_change(server):
    created = server.create(seats=["ann", "bo"])
    with seated(server, created, hello={"changes": True, "draws": ["take5"]}) as (ann, bo):
        assert bo.until(asked("1-card"))["question"]["prompt"] == []
        ann.until(asked("1-card"))
        ann.answer()
        chosen = bo.receive()
        assert (chosen["type"], chosen["view"]) == ("chosen", {"chosen": [True, False]})
        bo.answer()
        placed = [step for step in bo.state["steps"] if step["type"] == "card_placed"]
        assert [("view" in step, "lines" in step) for step in placed] == [(True, False)] * 2


def test_a_bot_is_never_on_the_clock(server):
    created = server.create(seats=["bot:expert"] * 2, options={"deals": 1000}, turn_seconds=1)
    with server.connect(created["watch"]) as watcher:
        assert watcher.state["game"]["waiting_for"] and watcher.state["seconds_left"] is None
    abandon(server, created)


BAD_GAMES = [
    b"",
    b"{",
    b"\xff\xfe",
    b"[]",
    b"[" * 30_000,
    b'{"game":"take5","seed":' + b"9" * 5_000 + b"}",
    b'{"game":"take5","name":"\\ud800"}',
    {"game": "chess"},
    {"game": "take5", "extra": 1},
    {"game": "take5", "seats": []},
    {"game": "take5", "seats": ["ann", "ann"]},
    {"game": "take5", "seats": ["ann", "\x1b[2J"]},
    {"game": "take5", "seats": ["ann", "bot:rm"]},
    {"game": "take5", "name": "a\x00b"},
    {"game": "take5", "name": "last"},
    {"game": "take5", "seed": 10**30},
    {"game": "take5", "deck": []},
    {"game": "take5", "deck": ["1"] * 104},
    {"game": "take5", "turn_seconds": 0},
    {"game": "take5", "turn_seconds": 10**30},
    *({"game": "take5", "options": {name: "x"}} for name in ("rules", "deals", "target", "tactics", "\x1b")),
    {"game": "take5", "options": {"deals": 10**30}},
    {"game": "match15", "options": {"deals": 1}},
]
BAD_PATHS = [
    "/api/v1/games?limit=0",
    "/api/v1/games?status=%ff",
    "/api/v1/games?colour=red",
    "/api/v1/games?league=%00",
    "/api/v1/standings?league=a%00",
    "/api/v1/lookup",
    "/api/v1/lookup?game=%00",
    "/api/v1/games/%ed%a0%80",
    "/api/v1/games/%1b%5b2J",
    "/api/v1/games/last?turn=-1",
    "/api/v1/games/last?turn=999",
    "/api/v1/games/last?as=0",
    "/api/v1/games/last?as=99",
    "/api/v1/games/last/export?format=exe",
    "/api/v1/games/last/moves",
    "/api/v2/games",
    "/static/%00",
    "/static/..%2fapp.py",
    "/static/" + "x" * 5_000,
]


def test_a_bad_request_is_refused_in_a_sentence(server):
    created = server.create(seats=["ann", "bot:greedy"])
    game, writer, ann = f"/api/v1/games/{created['id']}", token_of(created["host"]), token_of(created["invites"]["1"])
    requests = [
        *(("POST", "/api/v1/games", body) for body in BAD_GAMES),
        *(("GET", path) for path in BAD_PATHS),
        *(("POST", f"{game}/seats/{seat}/invite", None, writer) for seat in ("0", "2", "9", "-1", "x", "%c2%b2")),
        ("POST", f"{game}/moves", {"question": "1-word", "answer": "ready", "word": "a\nb"}, ann),
        ("POST", f"{game}/moves", {"question": "1-word", "answer": "\x1b"}, ann),
        ("POST", f"{game}/moves", {"question": "", "answer": "ready"}, ann),
        ("POST", f"{game}/hints", {"question": 1}, ann),
        ("GET", game, None, "\xe9"),
    ]
    for request in requests:
        status, content = server.request(*request)
        assert 400 <= status < 500, request
        error = json.loads(content)["error"]
        assert error.endswith(".") and error.isprintable(), request
    assert view_of(server, created)["events"] == 2 and "Traceback" not in server.errors


@pytest.mark.parametrize("ended", [False, True])
def test_a_game_can_be_looked_at_before_its_deal(server, ended):
    for kind in ("take5", "match15"):
        created = server.create(kind)
        if ended:
            abandon(server, created)
        for look in ("", "/frames", "/replay", "/export", "/export?format=csv", "/export?format=json"):
            assert server.request("GET", f"/api/v1/games/{created['id']}{look}")[0] == 200
        assert server.request("GET", f"/api/v1/games/{created['id']}/review")[0] == (200 if ended else 403)


HELLO = '{"type":"hello"}'


@pytest.mark.parametrize(
    "messages",
    [
        [""],
        ["nonsense"],
        [b"\xff"],
        ["[" * 3_000],
        ['{"type":"move","question":"1-word","answer":"ready"}'],
        ['{"type":"hello","after":-1}'],
        [HELLO, HELLO],
        [HELLO, '{"type":"shout"}'],
    ],
    ids=lambda messages: repr(messages)[:40],
)
def test_a_bad_message_is_refused_and_ends_the_connection(server, messages):
    address = f"ws://127.0.0.1:{server.port}/api/v1/games/{server.create()['id']}/live"
    with connect(address, proxy=None) as client:
        for message in messages:
            client.send(message)
        heard = []
        with pytest.raises(ConnectionClosed):
            while True:
                heard.append(json.loads(client.recv(WAIT)))
    assert (heard[-1]["reason"], client.close_code) == ("invalid", 1008)


def test_what_breaks_the_protocol_leaves_nothing_in_the_servers_log(server):
    before = server.errors
    with server.connect(server.create()["watch"]) as client:
        client.socket.send(b"\xff", text=True)
        with pytest.raises(ConnectionClosed):
            client.receive()
    for path in ("/static/index.html", "/health", "/"):
        with pytest.raises(InvalidStatus):
            connect(f"ws://127.0.0.1:{server.port}{path}", proxy=None)
    upgrade = b"Host: localhost\r\nConnection: upgrade\r\nUpgrade: websocket\r\n"
    valid = upgrade + b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
    for request in (
        b"\x16\x03\x01 not http\r\n\r\n",
        b"GET / HTTP/1.0\r\n\r\n",
        b"GET /\xff HTTP/1.1\r\nHost: localhost\r\n\r\n",
        b"GET / HTTP/1.1\r\nHost: \xff\r\nOrigin: \xff\r\n\r\n",
        b"OPTIONS * HTTP/1.1\r\nHost: localhost\r\n\r\n",
        b"GET / HTTP/1.1\r\n" + upgrade + b"\r\n",
        b"GET /\xff HTTP/1.1\r\n" + valid + b"\r\n",
        b"POST /api/v1/games HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
    ):
        with socket.create_connection(("127.0.0.1", server.port), WAIT) as raw:
            raw.sendall(request)
            assert re.match(rb"HTTP/1\.[01] 4", raw.recv(100)), request
    assert server.request("GET", "/health")[0] == 200 and server.errors == before


@pytest.mark.parametrize("role", ["1", "3", "watch"])
def test_brief_pushes_add_up_to_the_full_ones(server, role):
    created = server.create(seats=["ann", "bo", "cy"])
    link = created["invites"].get(role, created["watch"])
    with seated(server, created) as players, server.connect(link) as full, server.connect(link, brief=True) as brief:
        play_turns(players, range(1, 11))
        full.until(is_over)
        brief.until(is_over)
    known = None
    for whole, short in zip(full.received, brief.received, strict=True):
        if short["type"] == "chosen":
            merged = {part: {**known[part], **short[part]} for part in ("game", "view")}
            short = {**known, **short, **merged, "type": "state", "introduction": [], "recap": []}
        steps = [{name: value for name, value in step.items() if name != "view"} for step in whole["steps"]]
        assert short == {**whole, "steps": steps}
        known = short
    assert [message["type"] for message in brief.received].count("chosen") == (10 if role == "1" else 20)


def test_a_browser_must_ask_again_for_each_part_of_the_page(server):
    for path in ("/", "/static/main.js"):
        with closing(HTTPConnection("127.0.0.1", server.port, timeout=WAIT)) as connection:
            connection.request("GET", path)
            assert connection.getresponse().headers.get_all("cache-control") == ["no-cache"]
