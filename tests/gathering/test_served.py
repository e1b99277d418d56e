"""A table on real servers: its secrets, races, crashes, limits and expiry."""

import json
import secrets
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import ifaddr
import pytest
import segno
from freezegun import freeze_time
from websockets.sync.client import connect

from gamestore.errors import InputError, LimitError, NotFoundError
from gamestore.gathering.decisions import Open, Sit
from gamestore.gathering.rules import GATHERING
from gamestore.gathering.storing import Gatherings
from gamestore.play.creation import Plan
from gamestore.web.client import gathering
from gamestore.web.protocol.gatherings import PULSE_SECONDS
from gamestore.web.protocol.links import TableLink
from gamestore.web.server import limits
from gamestore.web.server.network import network_address
from tests.console import Console
from tests.web.server.serving import Served, token_of
from tests.web.server.tables import InThread

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("gatherings")


@pytest.fixture(scope="module")
def server(folder):
    with Served(folder / "games.db") as served:
        yield served


def opened(server, **setup):
    table = server.api("POST", "/tables", {"game": "take5", **setup})
    return f"/tables/{table['id']}", token_of(table["host"])


def sit(server, path, name):
    secret = secrets.token_hex(20)
    server.api("POST", f"{path}/seats", {"name": name}, secret)
    return secret


def race(servers, path, names):
    def attempt(server, name):
        return server.request("POST", f"/api/v1{path}/seats", {"name": name}, secrets.token_hex(20))

    with ThreadPoolExecutor() as pool:
        return sorted(pool.map(attempt, servers, names))


def test_each_secret_opens_its_own_hand_in_every_game_and_none_is_stored(server, folder):
    path, host = opened(server, people=2, turn_seconds=1)
    ann, bo = sit(server, path, "ann"), sit(server, path, "bo")
    for number in (1, 2):
        game = server.api("GET", path)["games"][number - 1]
        with server.connect(f"/g/{game}#{ann}") as first, server.connect(f"/g/{game}#{bo}") as second:
            assert (first.state["seat"], second.state["seat"], first.state["question"]["ask"]) == (1, 2, "word")
            first.answer(word="mine")
            assert first.until(lambda state: not state["question"])["seconds_left"] is None
        server.api("GET", f"/games/{game}?as=2", token=ann, status=403)
        server.api("POST", f"/games/{game}/abandon", token=host)
        assert server.api("POST", f"{path}/rematch", {}, ann)["status"] == "waiting"
        assert server.api("POST", f"{path}/rematch", {}, bo)["status"] == "playing"
    assert game not in json.dumps(server.api("GET", "/games"))
    server.api("GET", path[:-1], status=404)
    stored = b"".join(file.read_bytes() for file in folder.glob("games.db*"))
    assert b"seat_taken" in stored and not any(secret.encode() in stored for secret in (ann, bo, host))
    Console(folder).run("audit")


def test_a_request_whose_reply_was_lost_gives_the_same_again(server):
    for path, setup in (("/tables", {}), ("/games", {"name": "once", "seats": ["ann", "bo"]})):
        wanted = {"game": "take5", "secret": secrets.token_hex(20), **setup}
        assert server.api("POST", path, wanted) == server.api("POST", path, wanted)
        server.api("POST", path, {**wanted, "game": "match15", "seats": None}, status=400)


def test_a_weak_or_missing_secret_takes_no_seat(server):
    path, host = opened(server)
    for secret in (None, "short", host):
        server.api("POST", f"{path}/seats", {"name": "ann"}, secret, status=400)


def test_a_listed_table_starts_even_if_its_name_is_taken(server):
    server.create(name="taken")
    path, _ = opened(server, name="taken ", unlisted=False, people=1)
    sit(server, path, "José")
    assert [game["id"] for game in server.api("GET", "/games?search=jose")] == server.api("GET", path)["games"]


def test_two_servers_share_a_table_that_outlives_them(postgres):
    with Served(postgres) as one, Served(postgres) as other:
        path, _ = opened(one, people=3, name="friday", unlisted=False)
        with connect(f"ws://127.0.0.1:{other.port}/api/v1{path}/live", proxy=None) as socket:
            socket.send('{"type":"hello"}')
            assert json.loads(socket.recv(30))["seats"] == []
            ann = sit(one, path, "ann")
            assert json.loads(socket.recv(PULSE_SECONDS - 1))["seats"][0]["name"] == "ann"
        (won, _), (lost, why) = race((one, other), path, ("bo", "BO"))
        assert (won, lost) == (200, 409) and b"is taken" in why
        (won, _), (lost, why) = race((one, other), path, ("cy", "di"))
        assert (won, lost) == (200, 409) and b"started without you" in why
        one.kill()
        table = one.start().api("GET", path, token=ann)
        assert table["dealt_in"] and [game["id"] for game in other.api("GET", "/games")] == table["games"]


def test_an_address_may_make_only_so_many_tables_and_seats(monkeypatch):
    quota = limits.Limits(limits.Settings(rate=1)).tables
    with pytest.raises(InputError), quota.taking("a"):
        raise InputError
    with quota.taking("a"), quota.taking("b"), pytest.raises(LimitError, match="an hour"), quota.taking("a"):
        pass
    monkeypatch.setattr(limits, "HOUR", -1)
    with quota.taking("a"):
        pass


def test_the_routes_spend_those_quotas_but_not_on_a_repeat(tmp_path, monkeypatch):
    monkeypatch.setattr(limits.Limits, "spend", lambda *_: None)
    with InThread(tmp_path / "games.db", rate=1) as server:
        wanted = {"game": "take5", "secret": secrets.token_hex(20)}
        path = f"/tables/{server.api('POST', '/tables', wanted)['id']}"
        server.api("POST", "/tables", wanted, status=201)
        server.api("POST", "/tables", {"game": "take5"}, status=429)
        ann, _, _ = (sit(server, path, name) for name in ("ann", "bo", "cy"))
        server.api("POST", f"{path}/seats", {"name": "ann"}, ann, status=200)
        refused = server.api("POST", f"{path}/seats", {"name": "di"}, secrets.token_hex(20), status=429)
        assert "take 3 seats an hour" in refused["error"]


def test_the_qr_code_is_of_the_link(server):
    path, _ = opened(server)
    drawn = BytesIO()
    segno.make_qr(server.api("GET", path)["link"]).save(drawn, kind="svg", light="white", omitsize=True)
    assert server.request("GET", f"/api/v1{path}/qr") == (200, drawn.getvalue())


def test_friends_are_given_the_address_of_a_real_adapter_on_the_home_network(monkeypatch):
    found = {"lo": "127.0.0.1", "docker0": "192.168.0.1", "eth1": "10.0.0.2", "wlan0": "192.168.1.7"}
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in found.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert network_address() == "192.168.1.7"
    del adapters[1:]
    assert network_address() is None


def test_a_seats_secret_is_for_one_server_only(monkeypatch):
    monkeypatch.setattr(gathering, "machine_secret", lambda: "0" * 40)
    ours, same, theirs = (TableLink(at, "0" * 16) for at in ("http://cards:80", "cards:80/", "http://other:80"))
    assert gathering.seat_secret(ours, "ann") == gathering.seat_secret(same, "Ann")
    assert gathering.seat_secret(ours, "ann") != gathering.seat_secret(theirs, "ann")


def test_the_public_hears_of_no_rename_of_an_unlisted_player(server, folder):
    console = Console(folder)
    console.run("play", "take5", "--seats", "zelda,bot:greedy", "--unlisted", answers=[*range(1, 105)] * 20)
    console.run("rename", "zelda", "Zelda Fitzgerald")
    path, _ = opened(server)
    assert server.api("POST", f"{path}/seats", {"name": "zelda"}, secrets.token_hex(20))["notes"] == []


def test_a_refused_set_up_is_not_told_as_a_dead_server(server, tmp_path):
    refusal = Console(tmp_path).refusal("--server", server.url, "open", "match15", "--people", 5)
    assert refusal == "Error: Match 15 takes 1 to 4 people, not 5."


def test_the_host_is_told_what_a_league_shows(server, tmp_path):
    opening = ("--server", server.url, "open", "take5")
    assert "league's name" in Console(tmp_path).run(*opening, "--league", "club").stderr
    assert "league's name" not in Console(tmp_path).run(*opening).stderr


def test_only_a_table_that_never_started_expires(writer):
    stored, ids = Gatherings(writer), ("0" * 16, "1" * 16)
    with freeze_time("2026-01-01 12:00") as clock:
        for table_id, people in zip(ids, (2, 1), strict=True):
            table = stored.execute(GATHERING.empty(table_id), Open(table_id, "00", Plan(game="take5"), people)).after
            stored.execute(table, Sit("11", "ann"))
        clock.move_to("2026-01-02 11:59")
        assert stored.find(ids[0]).state.people
        clock.move_to("2026-01-02 12:01")
        assert stored.find(ids[1]).state.playing
        with pytest.raises(NotFoundError, match="expired"):
            stored.find(ids[0])


def test_the_terminal_opens_arranges_and_plays_a_table(server, tmp_path):
    console, at = Console(tmp_path), ("--server", server.url)
    table = console.json(*at, "open", "take5", "--seats", "bot:random", "--league", "club")
    assert "#" not in table["link"]
    assert "Only the table's host" in console.refusal("table", table["link"], "--start")
    sit(server, f"/tables/{table['id']}", "eve")
    assert "'eve' is taken" in console.refusal("join", f"({table['link']}).", "--name", "Eve")
    shown = console.json("table", table["host"], "--remove", "EVE", "--add-bot", "greedy")
    assert [seat["name"] for seat in shown["seats"]] == ["bot:random", "bot:greedy"]


def test_join_takes_the_same_seat_again_and_plays_on(server, cli):
    table = server.api("POST", "/tables", {"game": "take5", "people": 1, "league": "club"})
    assert "You are ann, in seat 1." in cli.run("join", table["link"], "--name", "ann", answers=["q"]).stdout
    every_answer = [*range(1, 105)] * 20
    assert (
        "The running score, after 1 game"
        in cli.run("join", table["link"], "--name", "Ann", answers=every_answer).stdout
    )
    (game,) = server.api("GET", f"/tables/{table['id']}")["games"]
    again = Console(cli.folder).json("--server", server.url, "rematch", game)
    view = server.api("GET", f"/games/{again['id']}")["view"]
    assert (view["seats"], view["league"], view["unlisted"]) == (["ann", "bot:greedy"], "club", True)


def test_a_rematch_keeps_the_set_up_and_deals_afresh(tmp_path):
    console = Console(tmp_path)
    setup = ("--seats", "ann,bot:greedy", "--rules", "official", "--league", "club", "--no-hints", "--unlisted")
    first, second = console.json("new", "take5", *setup, "--seed", 1, "--name", "one"), console.json("rematch")
    kept = ("game", "seats", "options", "league", "no_hints", "unlisted")
    assert [second[field] for field in kept] == [first[field] for field in kept]
    assert second["labels"] == [] and second["commitment"] != first["commitment"]


@pytest.mark.parametrize("command", [("show",), ("join",), ("table",), ("reissue", "--seat", 1)])
def test_no_refusal_repeats_a_token(tmp_path, command):
    token = "ab12" * 10
    assert token[:8] not in Console(tmp_path).refusal(*command, f"host/g/{'0' * 16}#{token}")
