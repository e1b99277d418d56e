"""The HTTP client, against a stub on loopback that can also play the proxy."""

import gzip
import os
import queue
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from gamestore.errors import ServerError
from gamestore.web.client import rest
from gamestore.web.client.game_socket import GameSocket
from gamestore.web.client.gathering import RemoteTable


class Stub(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        status, headers, body = self.server.reply
        self.send_response(status)
        for name, value in {"Content-Length": len(body), "Connection": "close", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_CONNECT = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def stub(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with HTTPServer(("127.0.0.1", 0), Stub) as server:
        server.address = f"127.0.0.1:{server.server_port}"
        server.requests, server.reply = [], (200, {}, b"[]")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_the_token_and_the_query_are_sent(stub):
    assert rest.Client(f"ann@{stub.address}", "clé").get("/games", list, {"player": "é&", "as": None}) == []
    ((path, headers),) = stub.requests
    assert (path, headers["Authorization"]) == ("/api/v1/games?player=%C3%A9%26", "Bearer clé")


def ask(client):
    client.download("/games")


def join_a_game(client):
    heard = queue.SimpleQueue()
    GameSocket(client, "abc", heard.put)
    raise heard.get(timeout=30)


def wait_at_a_table(client):
    RemoteTable(client.url, "abc", client.token).follow(bool, print)


@pytest.mark.parametrize("status", [301, 302, 307, 308])
@pytest.mark.parametrize(("reach", "scheme"), [(ask, "http"), (join_a_game, "ws"), (wait_at_a_table, "ws")])
def test_a_redirect_is_named_and_not_followed(stub, status, reach, scheme):
    stub.reply = status, {"Location": f"{scheme}://{stub.address}/new/api/v1/games"}, b""
    with pytest.raises(ServerError, match=f"redirects to http://{stub.address}/new; if you trust"):
        rest.retrying(lambda: reach(rest.Client(stub.address, "token")), (ServerError,), 5)
    assert len(stub.requests) == 1


@pytest.mark.parametrize(
    ("is_local", "variables", "is_proxied"),
    [
        (False, {"http_proxy": "http://STUB"}, True),
        (False, {"http_proxy": "STUB"}, True),
        (True, {"http_proxy": "http://STUB"}, False),
        (False, {"http_proxy": "http://STUB", "no_proxy": "fd00::/8,127.0.0.1"}, False),
        (False, {"https_proxy": "http://STUB"}, False),
        (False, {"socks_proxy": "socks5://STUB"}, False),
        (False, {"all_proxy": "socks5://STUB"}, False),
    ],
)
def test_requests_and_sockets_go_the_same_way(stub, monkeypatch, is_local, variables, is_proxied):
    for name, value in variables.items():
        monkeypatch.setenv(name, value.replace("STUB", stub.address))
    client = rest.Client(stub.address)
    client.is_local = is_local
    client.download("/games")
    stub.reply = 403, {}, b""
    with pytest.raises(ServerError, match="403.*proxy settings" if is_proxied else "403.*running.$"):
        join_a_game(client)
    assert [not path.startswith("/api") for path, _ in stub.requests] == [is_proxied] * 2


@pytest.mark.parametrize("limit", [10, rest.CHUNK, rest.CHUNK + 1])
def test_a_reply_may_reach_the_limit_but_not_pass_it(stub, monkeypatch, limit):
    monkeypatch.setattr(rest, "LARGEST_LOG", limit)
    stub.reply = 200, {}, b"x" * limit
    assert len(rest.Client(stub.address).download("/games")) == limit
    stub.reply = 200, {}, b"x" * (limit + 1)
    with pytest.raises(ServerError, match="over the limit"):
        rest.Client(stub.address).download("/games")


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        ((200, {"Content-Length": 9}, b"[]"), "cannot be reached"),
        ((500, {"Content-Length": 9}, b"{"), "answered 500"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"[]")), "does not answer as a gamestore server"),
    ],
    ids=["cut short", "refusal cut short", "compressed unasked"],
)
def test_a_bad_reply_is_an_error_in_words(stub, reply, complaint):
    stub.reply = reply
    with pytest.raises(ServerError, match=complaint):
        rest.Client(stub.address).download("/games")


def test_a_socket_takes_an_address_whose_scheme_has_capitals(stub):
    stub.reply = 403, {}, b""
    with pytest.raises(ServerError, match="403"):
        join_a_game(rest.Client(f"Http://{stub.address}"))
