"""A real nginx, with TLS and the manual's own snippet."""

import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import closing
from http.client import HTTPSConnection

import pytest

from tests.support import EVERY_CARD, ROOT, Cli
from tests.web.server.serving import Client, Served
from tests.web.server.tables import eventually

pytestmark = pytest.mark.environment

KEY = "a-long-random-key"
MANUAL = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
(SNIPPET,) = re.findall(r"^```nginx\n(.*?)^```$", MANUAL, re.DOTALL | re.MULTILINE)
READ_TIMEOUT = re.compile(r"proxy_read_timeout (\d+)s;")
CONFIG = """
daemon off; master_process off; pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path a; uwsgi_temp_path b; scgi_temp_path c;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate cert.pem; ssl_certificate_key key.pem;
        {snippet}
    }}
}}
"""
CERTIFY = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost -addext"


class Proxy:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        self.url = f"https://localhost:{self.port}"
        subprocess.run([*CERTIFY.split(), "subjectAltName=DNS:localhost"], cwd=folder, check=True, capture_output=True)
        self.trust = ssl.create_default_context(cafile=folder / "cert.pem")
        self.cli = Cli(folder)
        self.cli.env["SSL_CERT_FILE"] = str(folder / "cert.pem")

    def is_up(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def get(self, path, **headers):
        with closing(HTTPSConnection("localhost", self.port, timeout=120, context=self.trust)) as connection:
            connection.request("GET", path, headers=headers)
            reply = connection.getresponse()
            return reply.status, reply.headers, reply.read()

    def new(self, *setup):
        return self.cli.json("--server", self.url, "new", *setup, "--key", KEY)


@pytest.fixture
def proxy(request, tmp_path, unavailable):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin") or unavailable("no nginx")
    proxy = Proxy(tmp_path)
    with Served(tmp_path / "served.db", "--public-url", proxy.url, "--key", KEY) as server:
        snippet = SNIPPET.replace(":8000", f":{server.port}")
        if hasattr(request, "param"):
            snippet = READ_TIMEOUT.sub(f"proxy_read_timeout {request.param}s;", snippet)
        (tmp_path / "nginx.conf").write_text(CONFIG.format(port=proxy.port, snippet=snippet))
        with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process:
            try:
                eventually(proxy.is_up)
                yield proxy
            finally:
                process.terminate()


def test_the_snippet_suits_http3_and_long_reviews():
    assert "$http_host" not in SNIPPET  # HTTP/3 has no Host header
    assert int(READ_TIMEOUT.search(SNIPPET)[1]) >= 300


def test_a_whole_game_and_its_review(proxy):
    created = proxy.new("take5", "--seats", "ann,bot:greedy", "--deals", 1)
    link = created["invites"]["1"]
    assert link.startswith(f"{proxy.url}/g/")

    played = proxy.cli.run("join", link, answers=EVERY_CARD)

    assert "Receipt:" in played.stdout
    status, _, review = proxy.get(f"/api/v1/games/{created['id']}/review", Origin=proxy.url)
    assert status == 200 and json.loads(review)


@pytest.mark.parametrize("path", ["/g/friday", "/api/v1/games"])
def test_a_trailing_slash_leads_to_the_public_address(proxy, path):
    status, headers, _ = proxy.get(f"{path}/")
    assert (status, headers["location"]) == (307, proxy.url + path)


@pytest.mark.parametrize("proxy", [25], indirect=True)
def test_the_servers_pings_keep_an_idle_socket_open_beyond_the_read_timeout(proxy):
    link = proxy.new("take5", "--seats", "ann,bot:greedy")["invites"]["1"]
    with Client(proxy.url, link, ssl=proxy.trust, origin=proxy.url, ping_interval=None) as ann:
        time.sleep(30)
        assert ann.answer()["type"] == "accepted"
