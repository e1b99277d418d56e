"""Players, waits and servers that the server's tests share."""

import asyncio
import logging
import socket
import sqlite3
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from threading import Thread

from gamestore.features import open_writer
from gamestore.web.server.app import application
from gamestore.web.server.running import bound, new_event_loop, run_until
from gamestore.web.server.settings import Settings
from tests.web.server.serving import WAIT, Served, token_of

LOGGERS = tuple(map(logging.getLogger, ("gamestore", "asyncio", "aiohttp")))
UNLIMITED = ("--rate", 100_000)
EVERY_CARD = range(1, 105)  # as answers, they play any Take5 hand from its lowest card up


def eventually(look):
    """The first true thing that `look` gives."""
    deadline = time.monotonic() + WAIT
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def asked(question):
    return lambda state: state["question"] and state["question"]["id"] == question


def is_over(state):
    return state["game"]["status"] != "playing"


def steps_of(client):
    return [step for message in client.received if message["type"] == "state" for step in message["steps"]]


@contextmanager
def seated(server, created, **options):
    """A client for each person, once the cards are dealt."""
    with ExitStack() as stack:
        clients = [stack.enter_context(server.connect(link, **options)) for link in created["invites"].values()]
        for client in clients:
            assert client.answer("ready")["type"] == "accepted"
        for client in clients:
            client.until(lambda state: any(step["type"] == "cards_dealt" for step in steps_of(client)))  # noqa: B023
        yield clients


def play_turns(clients, turns):
    """Take5 under the simple rules, where everyone has one question a turn."""
    for turn in turns:
        for client in clients:
            client.until(asked(f"{turn}-card"))
            assert client.answer()["type"] == "accepted"


def abandon(server, created):
    return server.api("POST", f"/games/{created['id']}/abandon", token=token_of(created["host"]))


def view_of(server, created, seat=None):
    return server.api("GET", f"/games/{created['id']}", token=seat and token_of(created["invites"][str(seat)]))["view"]


def events_of(server, created):
    return server.api("GET", f"/games/{created['id']}/export?format=json")["log"]


@contextmanager
def locked(path):
    """As by another program that is writing to this SQLite database."""
    with closing(sqlite3.connect(path, timeout=WAIT, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


class Joined:
    """A running `gamestore join`."""

    def __init__(self, cli, link, *options):
        self._output = tempfile.NamedTemporaryFile(dir=cli.folder, delete=False)  # noqa: SIM115
        self.process = subprocess.Popen(
            cli.words("join", link, *options),
            stdin=subprocess.PIPE,
            stdout=self._output,
            stderr=subprocess.STDOUT,
            text=True,
            cwd=cli.folder,
            env=cli.env,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        self._output.close()
        assert "Traceback" not in self.output, self.output

    @property
    def output(self):
        with open(self._output.name, encoding="utf-8") as file:  # noqa: PTH123
            return file.read()

    def expect(self, text):
        eventually(lambda: self.process.poll() is not None or text in self.output)
        assert text in self.output, self.output

    def type(self, *answers):
        self.process.stdin.write("".join(f"{answer}\n" for answer in answers))
        self.process.stdin.flush()

    def finish(self, status=0):
        assert self.process.wait(WAIT) == status, self.output
        return self.output


class InThread(Served):
    """The server in the test's own process, where its constants can be patched and its messages altered."""

    def __init__(self, db, wrap=lambda app: app, **settings):
        super().__init__(db)
        self._writer, settings = open_writer(str(db)), Settings(port=0, **settings)
        self._app, self._stopped = wrap(application(self._writer, settings)), asyncio.Event()
        self._loop = new_event_loop()
        self._listener = bound(settings)
        self._listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 16_384)  # so that a slow client soon shows
        self._thread = Thread(target=self._run, daemon=True)
        self._log = logging.StreamHandler(self._errors)

    def _run(self):
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(run_until(self._stopped, self._app, self._listener))

    def start(self):
        self.port = self._listener.getsockname()[1]
        for logger in LOGGERS:
            logger.addHandler(self._log)
        self._thread.start()
        assert self.request("GET", "/static/icon.svg")[0] == 200
        return self

    def stop(self):
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stopped.set)
        self._thread.join(WAIT)
        self._writer.close()
        for logger in LOGGERS:
            logger.removeHandler(self._log)
        assert not self._thread.is_alive()

    def expect_logged(self, text):
        """Wait for a failure that the test has caused, and forgive it."""
        eventually(lambda: text in self.errors)
        self._errors.truncate(0)
        self._errors.seek(0)
