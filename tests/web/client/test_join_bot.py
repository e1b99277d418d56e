"""`join --bot`, with real programs on a real server."""

import json
import shlex
import sys

import pytest

from gamestore.errors import ServerError
from gamestore.web.client.rest import Client
from tests.console import Console
from tests.relay import Relay
from tests.web.server.tables import InThread, Joined, events_of, eventually

pytestmark = pytest.mark.slow

# It plays its first move, and keeps what it reads. While there is a file called hold, it thinks.
PROGRAM = """
import json, os, sys, time
for line in sys.stdin:
    request = json.loads(line)
    with open(sys.argv[1], "a") as record:
        print(json.dumps({"pid": os.getpid(), **request}), file=record)
    while os.path.exists("hold"):
        time.sleep(0.02)
    if request["moves"]:
        print(request["moves"][0], flush=True)
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with InThread(tmp_path_factory.mktemp("bots") / "games.db", rate=100_000) as served:
        yield served


@pytest.fixture
def console(tmp_path):
    (tmp_path / "first.py").write_text(PROGRAM)
    return Console(tmp_path)


def program(record="lines"):
    return shlex.join([sys.executable, "-S", "first.py", record])


def lines(console, record="lines"):
    file = console.folder / record
    return [json.loads(line) for line in file.read_text().split("\n")[:-1]] if file.exists() else []


@pytest.mark.parametrize(("kind", "options"), [("take5", {"rules": "official", "deals": 1}), ("match15", {})])
def test_a_program_gets_the_lines_that_it_gets_locally(server, console, kind, options):
    created = server.create(game=kind, seats=["hal", *["bot:greedy"] * 3], seed=3, options=options)
    assert "passes the audit" in console.run("join", created["invites"]["1"], "--bot", program()).stdout
    setup = [word for name, value in options.items() for word in (f"--{name}", value)]
    seats = "bot:hal" + ",bot:greedy" * 3
    console.run("play", kind, *setup, "--seed", 3, "--seats", seats, "--bot", f"hal={program('local')}")
    differing = {"id", "name", "seats", "names", "events", "created_at", "updated_at"}

    def comparable(line):
        return {**line, "pid": 0, "view": {key: key in differing or value for key, value in line["view"].items()}}

    assert lines(console) and list(map(comparable, lines(console))) == list(map(comparable, lines(console, "local")))


def test_a_move_that_is_made_while_the_network_is_down_arrives_once(server, console, cli):
    created = server.create(seats=["hal", "bot:greedy"])
    (hold := console.folder / "hold").touch()
    with (
        Relay(server.port) as relay,
        Joined(cli, relay.link(created["invites"]["1"]), "--bot", program(), "--bot-timeout", "60") as hal,
    ):
        eventually(lambda: lines(console))
        relay.cut()
        hold.unlink()
        hal.expect("The connection is lost.")
        relay.restore()
        assert "Connected again." in hal.finish()
    assert [line["view"]["turn"] for line in lines(console)] == list(range(10))


def test_a_late_answer_is_dropped_and_the_program_plays_on(server, console, cli):
    created = server.create(seats=["hal", "bot:greedy"], turn_seconds=1)
    (hold := console.folder / "hold").touch()
    with Joined(cli, created["invites"]["1"], "--bot", program(), "--bot-timeout", "60") as hal:
        with server.connect(created["watch"]) as watcher:
            watcher.until(lambda state: state["view"]["turn"] >= 1)
        hold.unlink()
        assert "passes the audit" in hal.finish()
    assert "timed_out" in {event["type"] for event in events_of(server, created)}
    turns = [line["view"]["turn"] for line in lines(console)]
    assert turns == sorted(set(turns)) and len(turns) > 1


def test_two_programs_follow_a_table_from_game_to_game(server, console, cli):
    table = console.json("--server", server.url, "open", "take5", "--people", 2)
    with Joined(cli, table["link"], "--name", "old", "--bot", program("old"), "--games", "2") as old:
        console.run("join", table["link"], "--name", "new", "--bot", program(), "--games", 2, "--bot-results")
        old.finish()
    assert [line["ask"] for line in lines(console, "old")] == ["card"] * 20
    assert [line["ask"] for line in lines(console)] == (["card"] * 10 + ["result"]) * 2
    assert len({line["pid"] for line in lines(console)}) == 1
    after = server.api("GET", f"/tables/{table['link'].rpartition('/')[2]}")
    results = [line["view"] for line in lines(console) if line["ask"] == "result"]
    assert [(view["id"], view["status"]) for view in results] == [(game, "finished") for game in after["games"]]
    assert after["seats"] == []


def test_a_program_that_fails_keeps_its_seat(server, console):
    link = server.create(seats=["hal", "bot:greedy"])["invites"]["1"]
    wrong = shlex.join([sys.executable, "-S", "-c", "input(); print(0)"])
    assert "Your bot answered '0', but" in console.run("join", link, "--bot", wrong, status=1).stderr
    assert "passes the audit" in console.run("join", link, "--bot", program()).stdout


def test_a_program_that_cannot_play_is_refused_before_it_takes_a_seat(server, console):
    created = server.create(seats=["hal", "bot:greedy"])
    link = console.json("--server", server.url, "open", "take5")["link"]
    for words, status, reason in (
        ((link, "--name", "hal", "--bot", "./no-such-program"), 1, "Your bot cannot be started"),
        ((link, "--name", "hal", "--bot", " "), 2, "needs the command"),
        ((link, "--name", "hal", "--bot-results"), 2, "add --bot"),
        ((link, "--bot", program()), 2, "needs a seat"),
        ((created["watch"], "--bot", program()), 2, "needs a seat"),
        ((created["host"], "--bot", program()), 1, "has no seat"),
        ((created["invites"]["1"], "--games", 2), 2, "is to one game"),
    ):
        assert reason in console.run("join", *words, status=status).stderr
    assert server.api("GET", f"/tables/{link.rpartition('/')[2]}")["seats"] == []


def test_a_program_waits_out_a_failure_between_games(server, console, monkeypatch):
    link = console.json("--server", server.url, "open", "take5", "--seats", "bot:greedy", "--people", 1)["link"]
    get, failed = Client.get, set()

    def fails_once_for_each_game(client, path, *rest, **options):
        if path.startswith("/games/") and path not in failed:
            failed.add(path)
            raise ServerError("The server cannot be reached.")
        return get(client, path, *rest, **options)

    monkeypatch.setattr(Client, "get", fails_once_for_each_game)
    console.run("join", link, "--name", "hal", "--bot", program(), "--games", 2)
    assert len(lines(console)) == 20 and len(failed) >= 2
