"""The HTTP client, against a stub on loopback that can also play the proxy."""

import gzip
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from gamestore.errors import ServerError
from gamestore.web.client import rest


class Stub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        status, headers, body = self.server.reply
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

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


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_not_followed(stub, status):
    stub.reply = status, {"Location": "/elsewhere"}, b""
    with pytest.raises(ServerError, match=f"answered {status}"):
        rest.Client(stub.address, "token").download("/games")
    assert len(stub.requests) == 1


@pytest.mark.parametrize(
    ("is_local", "variables", "is_proxied"),
    [
        (False, {"http_proxy": "http://STUB"}, True),
        (False, {"http_proxy": "STUB"}, True),
        (True, {"http_proxy": "http://STUB"}, False),
        (False, {"http_proxy": "http://STUB", "no_proxy": "fd00::/8,127.0.0.1"}, False),
        (False, {"https_proxy": "http://STUB"}, False),
        (False, {"all_proxy": "socks5://STUB"}, False),
    ],
)
def test_a_proxy_is_used_only_for_another_machine(stub, monkeypatch, is_local, variables, is_proxied):
    for name, value in variables.items():
        monkeypatch.setenv(name, value.replace("STUB", stub.address))
    client = rest.Client(stub.address)
    client.is_local = is_local
    client.download("/games")
    ((path, _),) = stub.requests
    assert path.startswith("http://") == is_proxied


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
