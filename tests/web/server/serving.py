"""A real server process on loopback, and small clients for it."""

import json
import os
import re
import subprocess
import tempfile
import urllib.error
import urllib.request

from websockets.sync.client import connect

from tests.support import COMMAND

WAIT = 30
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Served:
    def __init__(self, db, *options, command=(COMMAND,)):
        self.db = db
        self._words = [*command, "--db", str(db), "serve", *map(str, options)]
        self._errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.port = 0
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        errors = self.errors
        self._errors.close()
        assert "Traceback" not in errors, errors

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def errors(self):
        self._errors.seek(0)
        return self._errors.read()

    def start(self):
        """On a free port the first time, and on the same one after that."""
        env = {name: value for name, value in os.environ.items() if not name.startswith("GAMESTORE")}
        words = [*self._words, "--port", str(self.port)]
        self.process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=self._errors, text=True, env=env)
        announced = re.search(r":(\d+) ", self.process.stdout.readline())
        assert announced, self.errors
        self.port = int(announced[1])
        assert self.request("GET", "/health")[0] == 200
        return self

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.communicate(timeout=WAIT)

    def request(self, method, path, body=None, token=None, headers=None):
        """The status and the bytes of the reply."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {**({"Authorization": f"Bearer {token}"} if token else {}), **(headers or {})}
        try:
            reply = _direct.open(urllib.request.Request(self.url + path, data, headers, method=method), timeout=WAIT)
        except urllib.error.HTTPError as error:
            reply = error
        with reply:
            return reply.status, reply.read()

    def api(self, method, path, body=None, token=None, status=None):
        got, content = self.request(method, f"/api/v1{path}", body, token)
        assert got == status if status else got < 300, content
        return json.loads(content)

    def create(self, game="take5", **setup):
        return self.api("POST", "/games", {"game": game, **setup})

    def connect(self, link, after=None, **options):
        return Client(self.url, link, after, **options)


def token_of(link):
    return link.partition("#")[2] or None


class Client:
    """One WebSocket. It keeps all that it receives."""

    def __init__(self, url, link, after=None, brief=False, hello=None, **options):
        game = re.search(r"/g/(\w+)", link)[1]
        address = f"{url.replace('http', 'ws')}/api/v1/games/{game}/live"
        self.socket = connect(address, proxy=None, max_size=None, **{"max_queue": None, **options}).__enter__()
        self.received = []
        self.state = None
        self.send(type="hello", token=token_of(link), after=after, brief=brief, **(hello or {}))
        self.receive()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def receive(self):
        message = json.loads(self.socket.recv(WAIT))
        self.received.append(message)
        if message["type"] == "state":
            self.state = message
        return message

    def until(self, holds):
        """Receive until the latest state satisfies `holds`."""
        while not holds(self.state):
            self.receive()
        return self.state

    def reply(self):
        while (message := self.receive())["type"] == "state":
            pass
        return message

    def answer(self, answer=None, word=""):
        """Wait for a question, and give this answer or its first move."""
        question = self.until(lambda state: state["question"])["question"]
        self.send(type="move", question=question["id"], answer=answer or question["moves"][0], word=word)
        return self.reply()
