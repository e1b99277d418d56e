"""What Windows, and other people's HTTP clients and proxies, do differently."""

import codecs
import json
import mimetypes
import socket
from contextlib import closing
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path

import pytest

from gamestore.web.page.html_export import STATIC
from gamestore.web.protocol.links import Link
from gamestore.web.server.static_files import MEDIA_TYPES
from tests.console import Console
from tests.web.server.serving import WAIT
from tests.web.server.tables import InThread

BODY = b'{"game": "take5"}'
POST = b"POST /api/v1/games HTTP/1.1\r\nHost: localhost\r\n"
H2C = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with InThread(tmp_path_factory.mktemp("served") / "games.db", public_url="https://cards.test:8443") as server:
        yield server


def get(server, path, **headers):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=WAIT)) as connection:
        connection.request("GET", path, headers=headers)
        return connection.getresponse().headers


def reply(client):
    response = HTTPResponse(client)
    response.begin()
    return response.status, response.read()


def test_the_pages_types_do_not_come_from_the_registry(server, monkeypatch):
    mimetypes.init()
    examples = {path.suffix: path.relative_to(STATIC) for path in Path(str(STATIC)).rglob("*.*")}
    for suffix, path in examples.items():
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
        assert get(server, f"/static/{path.as_posix()}")["content-type"] == MEDIA_TYPES[suffix]
    assert ".js" in examples and get(server, "/")["content-type"].startswith("text/html")


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: %d\r\n\r\n%s" % (len(BODY), BODY),
        b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n" % (len(BODY), BODY),
    ],
    ids=["whole", "chunked"],
)
def test_an_offer_of_http2_is_declined_and_the_request_is_served(server, rest):
    with socket.create_connection(("127.0.0.1", server.port), WAIT) as client:
        for _ in range(2):
            client.sendall(POST + H2C + rest)
            status, body = reply(client)
            assert status == 201 and json.loads(body)["id"]


@pytest.mark.parametrize("is_answered", [False, True])
def test_a_malformed_body_is_answered_once(server, is_answered):
    head = b"GET /health HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.port), WAIT) as client:
        client.sendall(head if is_answered else head + b"no chunk\r\n")
        assert reply(client)[0] == (200 if is_answered else 400)
        if is_answered:
            client.sendall(b"no chunk\r\n")
        assert client.recv(1) == b""
    assert get(server, "/health") and "Traceback" not in server.errors


def test_a_redirect_keeps_the_public_scheme_and_port_that_a_proxy_dropped(server):
    assert get(server, "/g/a/?x=1", Host="cards.test")["location"] == "https://cards.test:8443/g/a?x=1"
    assert get(server, "/g/a/")["location"] == f"{server.url}/g/a"


def test_a_link_in_the_single_quotes_that_cmd_passes_on():
    link = Link("http://localhost:8000", "0123456789abcdef", "ab" * 20)
    assert Link.parse(f"'{link}'") == link


def test_the_export_for_excel_is_the_csv_with_a_mark(server, tmp_path):
    game = server.create(seats=["José", "żółw"])["id"]
    plain, marked = (
        Console(tmp_path).run("--server", server.url, "export", game, "--format", form).stdout_bytes
        for form in ("csv", "excel")
    )
    assert plain.startswith(b"seq,") and "José".encode() in plain and marked == codecs.BOM_UTF8 + plain
