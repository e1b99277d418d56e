"""A server under load, for `kills`: games, open tables and a league, all being written to at once."""

import json
import re
import secrets
import sqlite3
from contextlib import closing, contextmanager, suppress
from http.client import HTTPException
from itertools import count
from pathlib import Path
from threading import Thread

from websockets.exceptions import WebSocketException

import gamestore.web.server.running  # noqa: F401 - loaded before the fork
from tests.web.server.serving import Served
from tests.web.server.tables import eventually


def moves(server, acknowledged):
    created = server.create(seats=["ann", "bot:greedy"], options={"deals": 1000}, league="club")
    acknowledged.append(("game_created", {"id": created["id"]}))
    with server.connect(created["invites"]["1"]) as ann:
        ann.answer("ready")
        while True:
            card = ann.until(lambda state: state["question"])["question"]["moves"][0]
            assert ann.answer(card)["type"] == "accepted"
            # What a client was shown counts as much as what it was told is accepted.
            acknowledged.append(("length", (created["id"], ann.state["seq"])))


def tables(server, acknowledged):
    while True:
        table = server.api("POST", "/tables", {"game": "take5", "people": 2, "league": "club"})
        for _ in range(2):
            name = secrets.token_hex(4)
            seated = server.api("POST", f"/tables/{table['id']}/seats", {"name": name}, token=secrets.token_hex(20))
            acknowledged.append(("seat_taken", {"name": name}))
        acknowledged.append(("game_created", {"id": seated["games"][0]}))


def league(server, acknowledged):
    for number in count():
        sheet = {"id": secrets.token_hex(8), "game": "take5", "seats": ["ann", "bo"], "played_on": "2026-01-01"}
        server.api("POST", "/sheets", {**sheet, "league": "club", "deals": [[3, 9]], "finished": True})
        acknowledged.append(("game_created", {"id": sheet["id"]}))
        server.api("POST", "/club/void", {"game": sheet["id"], "reason": f"slip {number}"})
        acknowledged.append(("game_voided", {"reason": f"slip {number}"}))


class Server:
    name = "server under load"
    words = ("serve", "--port", "0", "--rate", "100000")
    share = 0.1
    from_first_line = True
    seconds = 0.2  # it never ends by itself

    @contextmanager
    def meanwhile(self):
        server, self.acknowledged, self.failures = Served(""), [], []
        server.port = int(re.search(r":(\d+) ", Path("shown").read_text())[1])

        def until_killed(client):
            try:
                with suppress(OSError, HTTPException, WebSocketException):
                    client(server, self.acknowledged)
            except Exception as error:
                self.failures.append(error)

        threads = [Thread(target=until_killed, args=(client,)) for client in (moves, moves, tables, league)]
        for thread in threads:
            thread.start()
        eventually(lambda: len(self.acknowledged) > 3 or self.failures)
        yield
        for thread in threads:
            thread.join()

    def check(self, _shown):
        assert not self.failures, self.failures
        with closing(sqlite3.connect("games.db")) as db:
            rows = db.execute("SELECT type, data FROM events UNION ALL SELECT type, data FROM stream_events")
            stored = [(kind, json.loads(data)) for kind, data in rows]
            lengths = dict(db.execute("SELECT id, max(seq) FROM games JOIN events ON number = game_number GROUP BY id"))
        for kind, told in self.acknowledged:
            if kind == "length":
                assert lengths[told[0]] >= told[1], "a move was shown but not stored"
            else:
                copies = sum(found == kind and told.items() <= data.items() for found, data in stored)
                assert copies == 1, f"{kind} {told} was stored {copies} times"
        started = [data["game"] for kind, data in stored if kind == "game_started"]
        assert set(started) <= set(lengths), "a table started a game that was not stored"
        return "all that was acknowledged, once"
