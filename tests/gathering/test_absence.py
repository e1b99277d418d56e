"""A table goes on when someone has gone, with no help from its host."""

import click
import pytest

from gamestore.cli.gathering import waiting_room
from gamestore.cli.terminal.output import Terminal
from gamestore.gathering import absence
from gamestore.web.client.gathering import seat_secret
from gamestore.web.protocol.links import TableLink
from tests.console import Console
from tests.gathering.test_served import opened, sit
from tests.web.server.tables import InThread


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with InThread(tmp_path_factory.mktemp("absence") / "games.db", rate=100_000) as served:
        yield served


def move(server, path, secret):
    game = f"/games/{server.api('GET', path)['games'][-1]}"
    asked = server.api("GET", game, token=secret)["question"]
    server.api("POST", f"{game}/moves", {"question": asked["id"], "answer": asked["moves"][0]}, secret)


def statuses(server, table):
    return [server.api("GET", f"/games/{game}")["view"]["status"] for game in table["games"]]


@pytest.mark.parametrize("moves", [0, 2])
def test_a_game_that_waits_for_someone_who_has_gone_is_given_up(server, monkeypatch, moves):
    path, _ = opened(server, people=2)
    ann, bo = sit(server, path, "ann"), sit(server, path, "bo")
    for secret in (*(ann, bo)[:moves], ann):
        move(server, path, secret)
    assert server.api("GET", path, token=ann)["may_go_on_without"] is None
    server.api("POST", f"{path}/go-on", token=ann, status=409)
    monkeypatch.setattr(absence, "SECONDS_TO_GO", 0)
    server.api("POST", f"{path}/go-on", token=bo, status=409)
    server.api("POST", f"{path}/go-on", status=403)
    assert server.api("GET", path, token=ann)["may_go_on_without"] == ["bo"]
    table = server.api("POST", f"{path}/go-on", token=ann)
    assert [seat["name"] for seat in table["seats"]] == ["ann", "bot:greedy"]
    assert statuses(server, table) == ["abandoned", "playing"]
    server.api("POST", f"{path}/go-on", token=ann, status=409)


def test_someone_who_has_left_in_the_middle_of_a_game_is_not_waited_for(server):
    path, _ = opened(server, people=2)
    ann, bo = sit(server, path, "ann"), sit(server, path, "bo")
    for secret in (ann, bo, ann):
        move(server, path, secret)
    server.api("POST", f"{path}/go-on", token=ann, status=409)
    server.api("POST", f"{path}/seats/2/leave", token=bo)
    assert statuses(server, server.api("POST", f"{path}/go-on", token=ann)) == ["abandoned", "playing"]


def test_a_dealt_game_with_a_timer_is_left_to_its_timer(server, monkeypatch):
    monkeypatch.setattr(absence, "SECONDS_TO_GO", 0)
    path, _ = opened(server, people=2, turn_seconds=600)
    ann, bo = sit(server, path, "ann"), sit(server, path, "bo")
    for secret in (ann, bo, ann):
        move(server, path, secret)
    server.api("POST", f"{path}/go-on", token=ann, status=409)


@pytest.mark.parametrize(("words", "status"), [(1, "abandoned"), (2, "playing")])
def test_removing_a_player_ends_their_game_only_before_its_deal(server, words, status):
    path, host = opened(server, people=2)
    for secret in (sit(server, path, "ann"), sit(server, path, "bo"))[:words]:
        move(server, path, secret)
    assert statuses(server, server.api("POST", f"{path}/seats/2/leave", token=host)) == [status]


def test_a_terminal_goes_on_from_a_game_that_waits(server, tmp_path, monkeypatch):
    monkeypatch.setattr(absence, "SECONDS_TO_GO", 0)
    console, (path, _) = Console(tmp_path), opened(server, people=2)
    sit(server, path, "bo")
    link = server.api("GET", path)["link"]
    ann = seat_secret(TableLink.parse(link), "ann")
    server.api("POST", f"{path}/seats", {"name": "ann"}, ann)
    move(server, path, ann)
    assert "with a seat" in console.refusal("table", link, "--name", "eve", "--go-on")
    assert statuses(server, console.json("table", link, "--name", "ann", "--go-on")) == ["abandoned", "playing"]


def test_a_latecomer_in_a_terminal_has_a_seat_in_the_next_game_and_goes_on_by_enter(server, tmp_path, monkeypatch):
    monkeypatch.setattr(absence, "SECONDS_TO_GO", 0)
    monkeypatch.setattr(Terminal, "interactive", True)
    monkeypatch.setattr(waiting_room, "typed_now", lambda: "\n")
    replies = [False, True]
    monkeypatch.setattr(click, "confirm", lambda *_, **__: replies.pop())
    path, host = opened(server, people=1)
    sit(server, path, "bo")
    seats = []

    def abandon_at_once(*arguments):
        seats.append([seat["name"] for seat in server.api("GET", path)["seats"]])
        return server.api("POST", f"/games/{arguments[-1]}/abandon", token=host)

    monkeypatch.setattr("gamestore.cli.gathering.join._play", abandon_at_once)
    done = Console(tmp_path).run("join", server.api("GET", path)["link"], "--name", "ann")
    assert "Press Enter to go on without bo." in done.stderr and not replies
    assert seats == [["bo", "ann", "bot:greedy"], ["ann", "bot:greedy"]]
    assert [seat["name"] for seat in server.api("GET", path)["seats"]] == ["bot:greedy"]
