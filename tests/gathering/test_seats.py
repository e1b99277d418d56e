"""Nobody loses a seat: stand-ins, coming back, and the guards that keep a hand from being stolen."""

import asyncio
import json
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from websockets.sync.client import connect

from gamestore.gathering import absence, returning, storing
from gamestore.gathering.links import LINKS
from gamestore.store import tokens
from gamestore.web.server.live.group_commit import GroupCommit
from gamestore.web.server.live.live_games import LiveGames
from tests.console import Console
from tests.gathering.test_absence import move
from tests.gathering.test_served import opened, sit
from tests.web.server.serving import WAIT, Served, token_of
from tests.web.server.tables import InThread, eventually

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with InThread(tmp_path_factory.mktemp("seats") / "games.db", rate=100_000) as served:
        yield served
        Console(served.db.parent).run("audit")


@pytest.fixture
def impatient(monkeypatch):
    """Whoever is waited for and has no socket open has gone at once."""
    monkeypatch.setattr(absence, "SECONDS_TO_GO", 0)


class Evening:
    """Ann and Bo have been dealt in, and the game waits for both."""

    def __init__(self, server, **setup):
        self.server = server
        self.path, self.host = opened(server, people=2, **setup)
        self.ann, self.bo = sit(server, self.path, "ann"), sit(server, self.path, "bo")
        for secret in (self.ann, self.bo):
            move(server, self.path, secret)
        self.game = f"/games/{self.table()['games'][0]}"

    def table(self, secret=None):
        return self.server.api("GET", self.path, token=secret)

    def post(self, action, secret, status=200, **body):
        return self.server.api("POST", f"{self.path}/{action}", body, secret, status)

    def look(self, secret=None, status=200):
        return self.server.api("GET", self.game, token=secret, status=status)

    def ask_for(self, name, status=200):
        secret = secrets.token_hex(20)
        self.post("come-back", secret, status, name=name)
        return secret

    def play(self, secret, until=lambda: False):
        with self.server.connect(f"/g/{self.game.removeprefix('/games/')}#{secret}") as client:
            while client.until(lambda state: state["question"] or state["receipt"])["question"] and not until():
                asked = client.state["question"]
                client.answer()
                client.until(lambda state, asked=asked: state["question"] != asked)

    def events(self):
        content = self.server.request("GET", f"/api/v1{self.game}/export?format=log")[1]
        return [json.loads(line).get("type") for line in content.splitlines()]

    @contextmanager
    def socket(self, secret, server=None):
        with connect(f"ws://127.0.0.1:{(server or self.server).port}/api/v1{self.path}/live", proxy=None) as socket:
            socket.send(json.dumps({"type": "hello", "token": secret}))
            socket.recv(WAIT)
            yield socket


def test_someone_has_gone_only_when_waited_for_and_silent(server, monkeypatch):
    evening = Evening(server)
    move(server, evening.path, evening.ann)
    monkeypatch.setattr(absence, "SECONDS_CONNECTED", 0)
    ann, bo = evening.table()["seats"]
    assert (ann["gone_in"], ann["asked"], bo["asked"], bo["connected"]) == (None, None, "card", False)
    assert 20 < bo["gone_in"] <= 30
    assert evening.post("stand-in", evening.ann, 409)["reason"] == "stale"
    monkeypatch.setattr(absence, "SECONDS_TO_GO", 0)
    assert [seat["gone"] for seat in evening.table()["seats"]] == [False, True]
    with server.connect(f"/g/{evening.table()['games'][0]}#{evening.bo}"):
        evening.post("stand-in", evening.ann, 409)


def test_a_loser_who_leaves_cannot_wipe_out_a_league_game(server):
    evening = Evening(server, league="club", options={"deals": 1})
    evening.post("seats/2/leave", evening.bo)
    evening.post("seats", disguise := secrets.token_hex(20), name="not bo", wait=True)
    move(server, evening.path, evening.ann)
    evening.post("go-on", disguise, 409)
    evening.post("stand-in", evening.bo, 403)
    assert evening.post("stand-in", evening.ann)["players"][1]["stood_in"]
    evening.post("stand-in", evening.ann, 409)
    evening.play(evening.ann)
    assert [line["games"] for line in evening.table()["score"]] == [1, 1]


def test_a_league_is_told_who_gave_a_game_up(server, impatient):
    evening = Evening(server, league="given up")
    move(server, evening.path, evening.ann)
    evening.post("go-on", evening.ann)
    assert [game["by"] for game in server.api("GET", "/season?league=given+up")["abandoned"]] == ["ann"]


@pytest.mark.parametrize(("action", "body"), [("take-back", {}), ("seats", {"name": "bo"})])
def test_someone_who_left_in_mid_game_has_their_seat_again(server, action, body):
    evening = Evening(server)
    assert evening.post("seats/2/leave", evening.bo)["may_take_back"]
    evening.post("seats", secrets.token_hex(20), 409, name="Bo", wait=True)
    evening.post("stand-in", evening.ann)
    table = evening.post(action, evening.bo, **body)
    assert (table["you"], table["may_take_back"], table["players"][1]["stood_in"]) == (2, False, False)


def test_the_host_lets_someone_in_at_once_and_for_good(server):
    evening = Evening(server, league="club")
    hand = evening.look(evening.bo)["view"]
    evening.post("let-in", evening.host, 409, name="bo")
    new = evening.ask_for("Bo")
    evening.look(new, 403)
    evening.post("let-in", new, 403, name="bo")
    evening.post("let-in", evening.ann, 409, name="bo")
    for _ in range(2):
        evening.post("let-in", evening.host, name="bo", request=1)
    table = evening.table(new)
    assert (table["you"], table["asked"]["status"], evening.look(new)["view"]) == (2, "let_in", hand)
    assert evening.table(evening.bo)["replaced"] == {"id": 1, "name": "bo", "by": None, "won_back": False}
    evening.look(evening.bo, 403)
    evening.post("take-back", evening.bo, 403)


def test_the_first_secret_wins_back_a_seat_that_players_gave_away_until_the_game_ends(server, impatient):
    evening = Evening(server)
    taken = []
    for _ in range(2):
        taken.append(evening.ask_for("bo"))
        assert evening.post("let-in", evening.ann, name="bo")["returns"][-1]["by"] == "ann"
        evening.look(taken[-1])
    evening.look(evening.bo, 403)
    assert evening.post("take-back", evening.bo)["you"] == 2
    for secret in taken:
        evening.look(secret, 403)
        evening.post("take-back", secret, 403)
    new = evening.ask_for("bo")
    evening.post("let-in", evening.ann, name="bo")
    server.api("POST", f"{evening.game}/abandon", token=evening.host)
    evening.post("take-back", evening.bo, 403)
    evening.post("rematch", evening.ann)
    assert evening.post("rematch", new)["dealt_in"]


def test_someone_who_comes_back_between_games_has_their_result_and_their_score(server):
    evening = Evening(server, options={"deals": 1})
    evening.post("seats/2/leave", evening.bo)
    evening.post("stand-in", evening.ann)
    evening.play(evening.ann)
    new = evening.ask_for("ann")
    evening.post("let-in", evening.host, name="ann")
    assert evening.look(new)["view"]["status"] == "finished" and evening.look(evening.ann, 403)
    assert {line["name"] for line in evening.table(new)["score"]} == {"ann", "bo"}


def test_a_short_timer_does_not_keep_anyone_from_having_gone(server, monkeypatch):
    monkeypatch.setattr(absence, "SECONDS_TO_GO", 1.5)
    evening = Evening(server, turn_seconds=1)
    eventually(lambda: evening.table(evening.ann)["may_stand_in_for"] == ["bo"])
    assert evening.post("stand-in", evening.ann)["players"][1]["stood_in"]


def test_in_a_league_a_player_cannot_show_anyone_this_deals_hand(server, impatient):
    evening = Evening(server, league="club", options={"deals": 2})
    new = evening.ask_for("bo")
    evening.post("let-in", evening.ann, name="bo")
    evening.post("seats/2/leave", new)
    table = evening.post("take-back", new)
    assert (table["you"], table["dealt_in"], table["waits_for_deal"]) == (2, False, True)
    for path in ("", "/frames", "/replay", "/export", "/replay?as=2"):
        server.api("GET", evening.game + path, token=new, status=403)
    server.api("POST", f"{evening.game}/hints", {"question": "1-card"}, new, 403)
    with server.connect(f"/g/{table['games'][0]}#{new}") as client:
        assert client.received[0]["reason"] == "denied"
    evening.play(evening.ann, until=lambda: evening.table(new)["dealt_in"])
    assert evening.look(new)["question"]["id"] == "11-card"


def test_a_request_is_alone_for_its_seat_expires_and_is_limited(server, monkeypatch):
    evening = Evening(server)
    evening.ask_for("nobody", 404)
    evening.post("come-back", evening.ann, 400, name="bo")
    first = evening.ask_for("bo")
    assert "already asking" in evening.post("come-back", secrets.token_hex(20), 409, name="bo")["error"]
    evening.post("turn-away", None, 403, name="bo")
    evening.post("turn-away", evening.bo, name="bo")
    assert evening.table(first)["asked"]["status"] == "turned_away"
    monkeypatch.setattr(returning, "REQUEST_SECONDS", -1)
    for _ in range(returning.MOST_REQUESTS - 1):
        assert evening.table(evening.ask_for("bo"))["asked"]["status"] == "expired"
    evening.post("let-in", evening.host, 409, name="bo")
    evening.ask_for("bo", 429)


def test_players_act_for_a_host_who_has_gone_but_get_no_say_over_hands(server, impatient):
    evening = Evening(server)
    with evening.socket(evening.bo):
        assert evening.post("bots", evening.ann, bot="random")["may_manage"]
        evening.post("seats/2/leave", evening.ann, 403)
        evening.ask_for("bo")
        evening.post("let-in", evening.ann, 409, name="bo")
        server.api("POST", f"{evening.game}/seats/2/invite", token=evening.ann, status=403)
    server.api("POST", f"{evening.game}/abandon", token=evening.host)
    evening.post("start", None, 403)
    assert evening.post("start", evening.ann)["status"] == "playing"
    with evening.socket(evening.host):
        evening.post("bots", evening.ann, 403, bot="random")


def test_a_reissued_link_leaves_an_event_outside_the_games_log(server):
    evening = Evening(server)
    before = evening.look(evening.bo)
    new = token_of(server.api("POST", f"{evening.game}/seats/2/invite", token=evening.host)["link"])
    assert evening.table(new)["you"] == 2 and evening.look(new) == before
    game = server.create(seats=["ann", "bo"])
    server.api("POST", f"/games/{game['id']}/seats/2/invite", token=token_of(game["host"]))
    assert server._writer.load_stream(LINKS.empty(game["id"])).state == (2,)


def test_a_person_takes_a_bots_seat_once_there_has_been_a_game(server):
    evening = Evening(server, game="match15")
    table = evening.post("seats", secrets.token_hex(20), name="cy", wait=True)
    assert [seat["label"] for seat in table["seats"]] == ["ann", "bo", "cy", "bot:greedy#3"]


def test_a_table_at_its_limit_can_still_be_left(server, monkeypatch):
    evening = Evening(server)
    monkeypatch.setattr(storing, "MOST_EVENTS", 1)
    evening.post("bots", evening.host, 429, bot="random")
    assert evening.post("seats/2/leave", evening.bo)["you"] is None


def test_a_hint_that_is_asked_for_again_is_logged_once(server):
    evening = Evening(server)
    first, again = (server.api("POST", f"{evening.game}/hints", {"question": "1-card"}, evening.ann) for _ in range(2))
    server.api("POST", f"{evening.game}/abandon", token=evening.host)
    assert first == again and evening.events().count("hint_taken") == 1


def test_two_servers_agree_on_who_is_there_and_a_kill_loses_nothing(postgres):
    with Served(postgres) as one, Served(postgres) as other:
        evening = Evening(one, league="club")

        def ask(server):
            secret = secrets.token_hex(20)
            return server.request("POST", f"/api/v1{evening.path}/come-back", {"name": "bo"}, secret)[0], secret

        with evening.socket(evening.ann, other):
            time.sleep(2 * absence.SECONDS_CONNECTED + 1)
            assert [seat["connected"] for seat in evening.table()["seats"]] == [True, False]
        with ThreadPoolExecutor() as pool:
            (won, new), (lost, _) = sorted(pool.map(ask, (one, other)))
        assert (won, lost) == (200, 409)
        evening.post("seats/2/leave", evening.bo)
        other.api("POST", f"{evening.path}/let-in", {"name": "bo"}, evening.ann)
        other.kill()
        evening.look(new, 403)
        eventually(lambda: evening.table()["players"][1]["asked"] is None)  # the bot has moved
        one.kill()
        one.start()
        assert evening.table(new)["waits_for_deal"] and not evening.table()["host_gone"]
        assert evening.post("take-back", evening.bo)["dealt_in"] and evening.look(evening.bo)


def test_in_a_league_winning_a_seat_back_shows_no_hand_to_a_device_that_a_player_let_in(server, impatient):
    evening = Evening(server, league="club")
    first = evening.ask_for("bo")
    evening.post("let-in", evening.ann, name="bo")
    evening.ask_for("bo")
    evening.post("let-in", evening.ann, name="bo")
    assert evening.post("take-back", first)["you"] == 2
    evening.look(first, 403)
    assert evening.post("take-back", evening.bo)["dealt_in"] and evening.look(evening.bo)


def test_a_device_that_sits_out_sees_no_hand_as_its_seat_is_won_back(server, impatient, monkeypatch):
    evening = Evening(server, league="club")
    new = evening.ask_for("bo")
    evening.post("let-in", evening.ann, name="bo")
    query = LiveGames.query

    async def overtaken(games, read, *arguments):
        found = await query(games, read, *arguments)
        if read is tokens.seat_of:
            monkeypatch.setattr(LiveGames, "query", query)
            await asyncio.to_thread(evening.post, "take-back", evening.bo)
        return found

    monkeypatch.setattr(LiveGames, "query", overtaken)
    evening.look(new, 403)


def test_leaving_as_a_league_game_is_given_up_takes_no_blame(server, monkeypatch):
    evening = Evening(server, league="blameless")
    execute = GroupCommit.execute

    async def overtaken(commits, *arguments):
        monkeypatch.setattr(GroupCommit, "execute", execute)
        await asyncio.to_thread(server.api, "POST", f"{evening.game}/abandon", token=evening.host)
        return await execute(commits, *arguments)

    monkeypatch.setattr(GroupCommit, "execute", overtaken)
    evening.post("seats/2/leave", evening.bo)
    assert [game["by"] for game in server.api("GET", "/season?league=blameless")["abandoned"]] == ["the host"]


def test_a_pick_sent_twice_counts_once_and_a_stand_in_finishes_a_draft(server, impatient):
    evening = Evening(server, options={"logic": True, "professional": True})
    for _ in range(2):
        server.api("POST", f"{evening.game}/moves", {"question": "1-pick", "answer": "9"}, evening.ann)
    assert evening.table()["seats"][1]["asked"] == "pick"
    evening.post("stand-in", evening.ann)
    eventually(lambda: evening.look()["view"]["picker"] == 1)
    server.api("POST", f"{evening.game}/moves", {"question": "1-pick", "answer": "9"}, evening.ann)
    server.api("POST", f"{evening.game}/moves", {"question": "1-pick", "answer": "10"}, evening.ann, 409)
    evening.play(evening.ann)
    assert evening.events().count("card_picked") == 20 and evening.look()["view"]["status"] == "finished"
