"""Who may reach the server, and how much they may ask of it."""

import json
import re
import socket
from contextlib import ExitStack, suppress

import pytest
from aiohttp.test_utils import make_mocked_request
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from gamestore.errors import DeniedError, LimitError, ServerError
from gamestore.web.server import limits, running
from gamestore.web.server.middleware import Site
from gamestore.web.server.proxies import Proxies
from gamestore.web.server.refusals import refused
from gamestore.web.server.routes import routing
from gamestore.web.server.settings import Settings
from gamestore.web.server.sockets import game_socket as websocket
from gamestore.web.server.sockets import lifetime as sockets
from gamestore.web.server.sockets import outbox
from tests.console import Console
from tests.web.server.serving import WAIT, Served
from tests.web.server.tables import InThread, eventually, play_turns, seated

pytestmark = pytest.mark.slow

PUBLIC = "https://cards.example.org"
GAME = {"game": "take5"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with InThread(tmp_path_factory.mktemp("limits") / "games.db") as server:
        yield server


def raw_reply(server, request):
    """All that the server sends before it closes the connection."""
    reply = b""
    with socket.create_connection(("127.0.0.1", server.port), WAIT) as raw, suppress(ConnectionResetError):
        raw.sendall(request)
        while part := raw.recv(4096):
            reply += part
    return reply


def test_a_server_that_others_can_reach_makes_a_key_and_asks_for_it(tmp_path):
    console = Console(tmp_path)
    with Served(tmp_path / "served.db", "--public-url", PUBLIC) as server:
        assert PUBLIC in server.process.stdout.readline()
        key = re.fullmatch(r"The key for creating games is (\w{16,})\n", server.process.stdout.readline())[1]
        assert server.api("GET", "/catalogue")["needs_key"]
        for wrong in ((), ("--key", key[:-1])):
            assert "--key" in console.refusal("--server", server.url, "new", "take5", *wrong)
        created = console.json("--server", server.url, "new", "take5", "--key", key)
        assert created["invites"]["1"].startswith(f"{PUBLIC}/g/{created['id']}#")
        assert len(server.api("GET", "/games")) == 1
        assert server.request("GET", "/health", headers={"Host": "cards.example.org", "Origin": PUBLIC})[0] == 200
        assert server.request("GET", "/health", headers={"Host": "example.org"})[0] == 403


@pytest.mark.parametrize(
    ("host", "is_private"),
    [("127.0.0.1", True), ("::1", True), ("localhost", True), ("0.0.0.0", False), ("::", False), ("", False)],
)
def test_only_loopback_counts_as_private(host, is_private):
    assert Settings(host=host).is_private == is_private


def test_without_a_key_nobody_behind_a_proxy_creates_a_game(server):
    status, content = server.request("POST", "/api/v1/games", GAME, headers={"X-Forwarded-For": "192.0.2.7"})
    assert status == 403 and b"--key" in content


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 201),
        ({"Host": "[::1]:8000"}, 201),
        ({"Host": "example.org"}, 403),
        ({"Host": "localhost.example.org"}, 403),
        ({"Host": "localhost@example.org"}, 403),
        ({"Host": "192.0.2.7"}, 403),
        ({"Origin": "http://example.org"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8001"}, 403),
    ],
    ids=str,
)
def test_host_and_origin_are_checked(server, headers, status):
    assert server.request("POST", "/api/v1/games", GAME, headers=headers)[0] == status


def test_a_websocket_is_taken_only_from_our_own_page(server):
    link = server.create()["watch"]
    with server.connect(link, origin=server.url) as client:
        assert client.state["seq"] == 2
    with pytest.raises(InvalidStatus, match="403"):
        server.connect(link, origin="http://example.org")


def test_a_server_on_every_address_answers_to_addresses_but_not_to_strange_names():
    site = Site(Settings(host="0.0.0.0"))
    site.check("192.0.2.7:8000", None)
    with pytest.raises(DeniedError):
        site.check("example.org", None)


@pytest.mark.parametrize(
    ("allowed", "peer", "forwarded", "client"),
    [
        (None, "127.0.0.1", "192.0.2.1, 192.0.2.7", "192.0.2.7"),
        (None, "::1", "[2001:db8::7]:4000", "2001:db8::7"),
        (None, "127.0.0.1", "192.0.2.7:4000, 127.0.0.1", "192.0.2.7"),
        (None, "127.0.0.1", "unknown", "unknown"),
        (None, "127.0.0.1", "", "127.0.0.1"),
        (None, "192.0.2.7", "127.0.0.1", "192.0.2.7"),
        ("198.51.100.0/24, ::1", "198.51.100.3", "192.0.2.7, 198.51.100.4", "192.0.2.7"),
        ("*", "198.51.100.3", "192.0.2.1, 192.0.2.7", "192.0.2.1"),
    ],
)
def test_only_a_trusted_proxy_may_say_who_its_client_is(monkeypatch, allowed, peer, forwarded, client):
    if allowed:
        monkeypatch.setenv("FORWARDED_ALLOW_IPS", allowed)
    request = make_mocked_request("GET", "/", {"X-Forwarded-For": forwarded}).clone(remote=peer)
    assert Proxies().original(request).remote == client


def test_links_have_the_scheme_that_a_proxy_reports(server):
    _, content = server.request("GET", "/api/v1/catalogue", headers={"X-Forwarded-Proto": "https", "Host": "[::1]:84"})
    assert json.loads(content)["address"] == "https://[::1]:84"


def test_a_workers_failure_is_not_blamed_on_the_database():
    told = refused(ServerError("A worker process failed."))
    assert (told.reason, told.error) == ("unavailable", "A worker process failed.")


def test_a_body_has_a_limit(server):
    assert server.request("POST", "/api/v1/games", json.dumps(GAME).ljust(limits.LARGEST_BODY).encode())[0] == 201
    start, size = b"POST /api/v1/games HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n", limits.LARGEST_BODY + 1
    for rest in (
        b"Content-Length: %d\r\n\r\n" % size,
        b"Transfer-Encoding: chunked\r\n\r\n%x\r\n" % size + b" " * size,
    ):
        head, _, body = raw_reply(server, start + rest).partition(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 413") and json.loads(body)["reason"] == "invalid"


def test_headers_have_a_limit(server):
    endless = b"GET /health HTTP/1.1\r\nPadding: ".ljust(limits.LONGEST_HEADER + 100, b"x")
    assert b"more than 64000 bytes" in raw_reply(server, endless)


def test_a_message_has_a_limit(server):
    with server.connect(server.create()["watch"]) as client:
        client.socket.send('{"type": "ping"}'.ljust(limits.LARGEST_MESSAGE))
        assert client.receive() == {"type": "pong"}
        client.socket.send(" " * (limits.LARGEST_MESSAGE + 1))
        with pytest.raises(ConnectionClosed):
            client.receive()
        assert client.socket.close_code == 1009


def test_a_client_that_stops_halfway_is_not_waited_for(server, monkeypatch, tmp_path):
    address = f"ws://127.0.0.1:{server.port}/api/v1/games/{server.create()['id']}/live"
    start = b"POST /api/v1/games HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
    monkeypatch.setattr(running, "PATIENCE_SECONDS", 0.3)
    with InThread(tmp_path / "games.db") as impatient:
        assert raw_reply(impatient, b"") == raw_reply(impatient, start) == b""
    monkeypatch.setattr(routing, "PATIENCE_SECONDS", 0.05)
    assert b"must arrive within" in raw_reply(server, start + b"Content-Length: 9\r\n\r\n{")
    monkeypatch.setattr(sockets, "PATIENCE_SECONDS", 0.05)
    with connect(address, proxy=None) as silent, pytest.raises(ConnectionClosed):
        silent.recv(WAIT)


def test_requests_have_a_rate_for_each_address(tmp_path):
    with InThread(tmp_path / "games.db", rate=1) as server:
        statuses = [server.request("GET", "/api/v1/catalogue")[0] for _ in range(100)]
        assert statuses[:10] == [200] * 10 and 429 in statuses
        assert server.request("GET", "/health")[0] == server.request("GET", "/static/main.js")[0] == 200
        assert server.request("GET", "/api/v1/catalogue", headers={"X-Forwarded-For": "192.0.2.7"})[0] == 200
        assert Console(tmp_path).json("--server", server.url, "list") == []  # it waits its turn


def test_messages_have_a_rate(server, monkeypatch):
    monkeypatch.setattr(websocket, "MESSAGES_A_SECOND", 0.5)
    with server.connect(server.create()["watch"]) as client:
        with suppress(ConnectionClosed):
            for _ in range(100):
                client.send(type="move", question="1-word", answer="ready")
                client.receive()
        assert [message["reason"] for message in client.received[1:6]] == ["denied"] * 5
        assert client.received[-1]["reason"] == "limit"


def is_admitted(server, link):
    with suppress(ConnectionClosed), server.connect(link) as client:
        assert client.state or client.received[0]["reason"] == "limit"
        return bool(client.state)
    return False


def test_connections_have_a_limit(tmp_path):
    with InThread(tmp_path / "games.db", max_connections=2) as server:
        link = server.create()["watch"]
        with server.connect(link):
            with server.connect(link):
                assert not is_admitted(server, link)
            assert eventually(lambda: is_admitted(server, link))


def test_one_address_cannot_take_every_connection():
    counted = limits.Limits(Settings())
    with ExitStack() as held:
        for _ in range(limits.CONNECTIONS_AN_ADDRESS):
            held.enter_context(counted.socket("192.0.2.7"))
        with pytest.raises(LimitError, match="One address"):
            held.enter_context(counted.socket("192.0.2.7"))
        held.enter_context(counted.socket("192.0.2.8"))
    with counted.socket("192.0.2.7"):
        assert dict(counted._sockets) == {"192.0.2.7": 1}


def test_a_slow_client_is_dropped_and_holds_up_nobody(tmp_path, monkeypatch):
    monkeypatch.setattr(outbox, "MOST_UNSENT", 100_000)
    with InThread(tmp_path / "games.db", max_connections=3, rate=100_000) as server, socket.socket() as narrow:
        created = server.create(seats=["ann", "bo"], options={"deals": 20})
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        narrow.connect(("127.0.0.1", server.port))
        with seated(server, created) as players:
            slow = server.connect(created["watch"], sock=narrow, max_queue=1, ping_interval=None)
            assert slow.state and not is_admitted(server, created["watch"])
            play_turns(players, range(1, 121))
            assert eventually(lambda: is_admitted(server, created["watch"]))
            with pytest.raises(ConnectionClosed):
                while True:
                    slow.receive()
            with server.connect(created["watch"], after=slow.state["seq"]) as again:
                assert slow.state["game"]["turn"] < again.state["game"]["turn"] == 120
