"""Coming back, letting in and standing in, from a terminal."""

from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import pytest

from gamestore.cli.gathering import remote_play
from gamestore.cli.gathering.attending import Attending
from gamestore.cli.gathering.coming_back import come_back
from gamestore.cli.terminal.output import Terminal
from gamestore.errors import DeniedError
from gamestore.gathering import absence
from gamestore.web.client.gathering import RemoteTable, seat_secret
from gamestore.web.protocol.links import TableLink, new_token
from tests.console import Console
from tests.gathering.test_served import opened, sit
from tests.support import EVERY_CARD
from tests.web.server.tables import InThread, eventually


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with InThread(tmp_path_factory.mktemp("terminal") / "games.db", rate=100_000) as served:
        yield served


def with_ann_here_and_bo_elsewhere(server):
    path, host = opened(server, people=2)
    link = server.api("GET", path)["link"]
    server.api("POST", f"{path}/seats", {"name": "ann"}, seat_secret(TableLink.parse(link), "ann"))
    sit(server, path, "bo")
    return path, link, host


def test_a_game_is_finished_against_a_stand_in(server, tmp_path, monkeypatch):
    console, (_, link, host) = Console(tmp_path), with_ann_here_and_bo_elsewhere(server)
    assert "add --come-back" in console.refusal("join", link, "--name", "Bo")
    assert "Nobody is asking" in console.refusal("table", f"{link}#{host}", "--let-in", "bo")
    assert "Nobody has gone" in console.refusal("table", link, "--name", "ann", "--stand-in")
    monkeypatch.setattr(remote_play, "_read_unbuffered", StringIO("\n".join(map(str, EVERY_CARD))).readline)
    monkeypatch.setattr(absence, "SECONDS_TO_GO", 0)
    assert "A bot is playing for bo." in console.run("table", link, "--name", "ann", "--stand-in").stderr
    told = console.run("join", link, "--name", "ann").stdout
    assert "A bot plays on for bo, as ann asked." in told and "The log passes the audit" in told
    assert console.json("table", link)["score"][0]["games"] == 1


def test_the_hosts_link_brings_its_holder_back_at_once(server, tmp_path, monkeypatch):
    _, link, host = with_ann_here_and_bo_elsewhere(server)
    monkeypatch.setattr("gamestore.cli.gathering.join._play", lambda *_: False)
    Console(tmp_path).run("join", f"{link}#{host}", "--name", "bo", "--come-back")
    table = TableLink.parse(link)
    assert RemoteTable(table.server, table.id, seat_secret(table, "bo")).look().dealt_in


@pytest.mark.parametrize("key", ["i", "a"])
def test_a_seated_player_hears_of_a_request_and_answers_it(server, monkeypatch, key):
    monkeypatch.setattr(absence, "SECONDS_TO_GO", 0)
    _, link, _ = with_ann_here_and_bo_elsewhere(server)
    table = TableLink.parse(link)
    ann, new_device = (RemoteTable(table.server, table.id, one) for one in (seat_secret(table, "ann"), new_token()))
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(come_back, Terminal(colour=False), new_device, None, "bo")
        eventually(lambda: ann.look().requests)
        attending = Attending(ann, None, ann.look(), has_keyboard=True)
        assert {"Type i to let bo in.", "Type b to have a bot play on for bo."} <= set(attending.news())
        assert attending.news() == () and not attending.obey("17", pytest.fail)
        assert attending.obey(key, pytest.fail)
        assert isinstance(asking.exception(), DeniedError) == (key == "a")
    assert new_device.look().dealt_in == (key == "i")
