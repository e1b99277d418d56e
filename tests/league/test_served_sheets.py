"""Recording on a server."""

import pytest

from gamestore.web.client.rest import Client
from tests.console import Console
from tests.web.server.serving import Served

KEY = "the-clubs-own-long-key"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("sheets") / "games.db", "--key", KEY) as server:
        yield server


def sheet(digit, **changes):
    return {"id": digit * 16, "game": "take5", "seats": ["Ann", "Bo"], "played_on": "2025-03-06", **changes}


def test_recording_and_correcting_need_the_key(served):
    served.api("POST", "/sheets", sheet("1"), status=403)
    served.api("POST", "/sheets", sheet("1"), KEY, status=201)
    served.api("POST", f"/sheets/{'1' * 16}/entries", {"turn": 0, "action": "abandon"}, "a-guess", status=403)
    assert served.api("GET", f"/games/{'1' * 16}")["view"]["status"] == "playing"


def test_every_request_may_be_sent_twice(served):
    def twice(path, body):
        first, second = (served.api("POST", path, body, KEY) for _ in range(2))
        assert first == second
        return first["view"]

    entries = f"/sheets/{twice('/sheets', sheet('2'))['id']}/entries"
    assert twice(entries, {"turn": 0, "action": "report", "deal": 1, "points": [70, 4]})["at_end"]
    served.api("POST", entries, {"turn": 0, "action": "report", "deal": 1, "points": [5, 5]}, KEY, status=409)
    assert twice(entries, {"turn": 1, "action": "correct", "deal": 1, "points": [7, 40]})["scores"] == [7, 40]
    assert twice(entries, {"turn": 2, "action": "confirm"})["winners"] == [1]
    served.api("POST", "/sheets", sheet("2", seats=["Cy", "Di"]), KEY, status=400)
    assert served.api("GET", f"/games/{'2' * 16}/replay")["kind"]["reported"]


def test_a_game_with_the_servers_cards_has_no_sheet(served):
    game = served.api("POST", "/games", {"game": "take5"}, KEY)
    served.api("POST", f"/sheets/{game['id']}/entries", {"turn": 0, "action": "abandon"}, KEY, status=400)
    served.api("POST", "/sheets", {**sheet("3"), "id": game["id"]}, KEY, status=400)


def test_the_command_stores_a_sheet_once_though_its_reply_is_lost(served, tmp_path, monkeypatch):
    post, lost = Client.post, []

    def losing_the_first_reply(client, *arguments):
        reply = post(client, *arguments)
        if not lost:
            lost.append(reply)
            raise client.unreachable(ConnectionResetError())
        return reply

    (tmp_path / "sheet.csv").write_text("a;b;c;d\n15;30;;45\n")
    console, words = Console(tmp_path), ("--server", served.url, "record", "match15", "sheet.csv")
    assert "needs its key" in console.refusal(*words)
    monkeypatch.setattr(Client, "post", losing_the_first_reply)
    assert "d wins!" in console.lines(*words, "--key", KEY)
    assert lost and len(served.api("GET", "/games?game=match15")) == 1
    assert "Not checked" in console.run("--server", served.url, "audit", "last").stdout
