"""`join` and `--server`, against an honest server and against one that alters what passes through it."""

import json
import signal
from unittest.mock import patch

import pexpect
import pytest
from aiohttp import WSMsgType, web

from gamestore.cli.gathering import remote_play
from gamestore.web.client import rest
from gamestore.web.server.sockets import outbox
from tests.console import Console
from tests.web.server.serving import WAIT
from tests.web.server.tables import EVERY_CARD, InThread, Joined, abandon, events_of, play_turns, seated

pytestmark = pytest.mark.slow

PASSED = "The log passes the audit, and agrees with all that you saw."


def altered(text, kind, hook):
    if (content := json.loads(text)).get("type") == kind:
        hook(content)
    return json.dumps(content)


class Meddler:
    """Stands between a real server and its clients. Each hook changes nothing until a test replaces it."""

    def __init__(self):
        self.be_honest()

    def be_honest(self):
        self.on_move = self.on_state = lambda message: None
        self.on_reply = lambda path, status, body: (status, body, len(body))

    def around(self, app):
        app.middlewares.insert(0, self.alter_reply)
        app.on_response_prepare.append(self.alter_socket)
        return app

    @web.middleware
    async def alter_reply(self, request, handler):
        honest = await handler(request)
        if not isinstance(honest, web.Response):
            return honest
        status, body, length = self.on_reply(request.path, honest.status, honest.body)
        reply = web.StreamResponse(status=status, headers={"content-length": str(length)})
        reply.force_close()
        await reply.prepare(request)
        await reply.write(body)
        return reply

    async def alter_socket(self, _request, socket):
        async def heard():
            message = await receive()
            is_text = message.type is WSMsgType.TEXT
            return message._replace(data=altered(message.data, "move", self.on_move)) if is_text else message

        if isinstance(socket, web.WebSocketResponse):
            receive, socket.receive = socket.receive, heard

    def replace(self, ending, change):
        def on_reply(path, status, body):
            body = change(body) if path.endswith(ending) else body
            return status, body, len(body)

        self.on_reply = on_reply


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("join")


@pytest.fixture(scope="module")
def running(folder):
    meddler = Meddler()
    frame = outbox._frame
    with (
        patch.object(outbox, "_frame", lambda text: frame(altered(text, "state", meddler.on_state).encode())),
        InThread(folder / "games.db", meddler.around, rate=100_000) as server,
    ):
        yield server, meddler


@pytest.fixture
def server(running):
    return running[0]


@pytest.fixture
def meddler(running):
    yield running[1]
    running[1].be_honest()


@pytest.fixture
def local(folder):
    """On the server's own database."""
    return Console(folder)


@pytest.fixture
def join(tmp_path, monkeypatch):
    """`join` in this process, whose stand-in for standard input cannot be read unbuffered."""

    def run(*words, answers=(), status=0):
        typed = (f"{answer}\n" for answer in answers)
        monkeypatch.setattr(remote_play, "_read_unbuffered", lambda: next(typed, ""))
        return Console(tmp_path).run("join", *words, status=status)

    return run


@pytest.fixture(scope="module")
def finished(running):
    created = running[0].create(seats=["ann", "bo"])
    with seated(running[0], created) as players:
        play_turns(players, range(1, 11))
    return created["id"]


def alone(server, **setup):
    return server.create(seats=["ann", "bot:greedy"], **setup)


def test_two_friends_and_a_spectator_play_take5(server, cli, local):
    created = local.json("--server", server.url, "new", "take5", "--seats", "ann,bot:greedy,bo")
    assert list(created["invites"]) == ["1", "3"]
    with (
        Joined(cli, created["watch"]) as watcher,
        Joined(cli, created["invites"]["1"], "--word", "apple") as ann,
        Joined(cli, created["invites"]["3"]) as bo,
    ):
        watcher.expect("You are watching.")
        ann.type(*EVERY_CARD)
        ann.expect("Waiting for bo.")
        bo.type(*EVERY_CARD)
        outputs = [player.finish() for player in (watcher, ann, bo)]
    (receipt,) = local.lines("receipts", created["id"])
    assert all(output.splitlines()[-2:] == [PASSED, f"Receipt: {receipt}"] for output in outputs)
    assert "ann, which card do you play in turn 10?" in outputs[1] and "your cards" not in outputs[0]
    words = {one["data"]["seat"]: one["data"]["word"] for one in events_of(server, created) if "word" in one["data"]}
    assert words[1] == "apple" and len(words[3]) == 16
    assert not (cli.folder / "game_score.txt").exists()


def test_match15_has_the_prompts_of_play_and_leaves_its_score_file(server, cli, local):
    setup, answers = ("match15", "--seats", "ann,bot:greedy,bot:greedy,bot:greedy", "--seed", 3), "ds" * 100
    created = local.json("--server", server.url, "new", *setup)
    joined = cli.run("join", created["invites"]["1"], "--word", "", answers=answers).stdout.splitlines()
    assert (cli.folder / "game_score.txt").read_text() == local.run("export", created["id"]).stdout
    assert PASSED in joined and "This game was seeded, so someone could know its deals." in joined
    played = local.lines("play", *setup, answers=answers)
    story, told = [line for line in played[3:] if line and not line.startswith("Receipt")], iter(joined)
    assert len(story) > 50 and [line for line in story if line not in told] == []


def test_leaving_and_coming_back(server, cli, join):
    link = alone(server)["invites"]["1"]
    assert "join in the same way" in join(link, answers=["q"]).stdout
    with Joined(cli, link) as ann:
        ann.expect("turn 1?")
        ann.process.send_signal(signal.SIGINT)
        assert "join in the same way" in ann.finish(130)
    output = join(link, answers=EVERY_CARD).stdout
    assert PASSED in output and "You added no word in this run of join" in output


def test_on_a_terminal_news_does_not_land_in_the_prompt(server, cli):
    created = server.create(seats=["ann", "bo"])
    with seated(server, created) as (_, bo):
        command, *words = cli.words("--color", "never", "join", created["invites"]["1"])
        with pexpect.spawn(command, words, cwd=cli.folder, env=cli.env, encoding="utf-8", timeout=WAIT) as ann:
            ann.expect_exact("turn 1?\r\n> ")
            bo.send(type="hint", question="1-card")
            ann.expect_exact("\r\nbo takes a hint.\r\n> ")
            abandon(server, created)
            ann.expect(pexpect.EOF)
            assert "The game was abandoned" in ann.before and PASSED in ann.before


def test_the_timer_takes_a_question_away(server, cli):
    created = alone(server, turn_seconds=1, options={"deals": 1000})
    with Joined(cli, created["invites"]["1"]) as ann:
        ann.expect("ann ran out of time")
        ann.expect("turn 2?")
        abandon(server, created)
        assert PASSED in ann.finish()


def another_commitment(meddler):
    meddler.on_state = lambda state: state["game"].update(commitment="0" * 64)
    return "commitment"


def a_dropped_word(meddler):
    meddler.on_move = lambda move: move.update(word="")
    return "your answer apple"


def a_changed_move(meddler):
    swapped = {"1-card": "2", "2-card": "1"}

    def hide(state):
        if state["question"] and state["question"]["id"] == "2-card":
            state["question"]["moves"][0] = "2"

    meddler.on_move = lambda move: move.update(answer=swapped.get(move["question"], move["answer"]))
    meddler.on_state = hide
    return "as seen in play"


def another_hand(meddler):
    meddler.on_state = lambda state: state["view"].update(hand=[104])
    return "hand [104]"


def a_stacked_deck_called_fair(meddler):
    meddler.on_state = lambda state: state["game"].update(labels=[])
    return "dealt"


def another_winner(meddler):
    meddler.on_state = lambda state: state["game"].update(winners=[9])
    return "winners"


def a_cut_log(meddler):
    meddler.replace("/export", lambda log: b"".join(log.splitlines(keepends=True)[:4]))
    return "the event that was pushed"


def an_edited_log(meddler):
    meddler.replace("/export", lambda log: log.replace(b"apple", b"pear"))
    return "damaged"


@pytest.mark.parametrize(
    "cheat",
    [
        another_commitment,
        a_dropped_word,
        a_changed_move,
        another_hand,
        a_stacked_deck_called_fair,
        another_winner,
        a_cut_log,
        an_edited_log,
    ],
)
def test_a_server_that_cheats_is_caught(server, meddler, join, tmp_path, cheat):
    link = alone(server, deck=list(map(str, range(1, 25))))["invites"]["1"]
    clue = cheat(meddler)
    done = join(link, "--word", "apple", "--scores", "scores.txt", answers=range(1, 11), status=1)
    assert "Game over." in done.stdout and "Receipt" not in done.stdout
    assert "The server's log" in done.stderr and clue in done.stderr
    assert not (tmp_path / "scores.txt").exists()


def test_the_log_is_fetched_again_if_the_server_is_restarting(server, meddler, join):
    def restarting(path, status, body):
        return troubles.pop()(body) if path.endswith("/export") and troubles else (status, body, len(body))

    troubles = [lambda body: (502, b"", 0), lambda body: (200, body[: len(body) // 2], len(body))]
    meddler.on_reply = restarting
    assert PASSED in join(alone(server)["invites"]["1"], answers=EVERY_CARD).stdout
    assert troubles == []


def test_a_servers_words_cannot_drive_the_terminal(server, meddler, join):
    def garble(state):
        state["introduction"] = ["\x1b]0;title\x07"]
        state["game"]["names"][0] = "\x9b2J"
        for step in state["steps"]:
            step["lines"] = ["\x1b[2J"]
        if state["question"]:
            state["question"]["prompt"] = ["\x1b[31m?"]

    meddler.on_state = garble
    done = join(alone(server)["invites"]["1"])
    assert "\\x1b[2J" in done.stdout and (done.stdout + done.stderr).replace("\n", "").isprintable()


@pytest.mark.parametrize(
    "garble",
    [
        lambda state: state.update(game={}),
        lambda state: state.update(seat=7),
        lambda state: state.update(steps=[1]),
        lambda state: state["question"].update(moves=[]),
    ],
    ids=["game", "seat", "steps", "moves"],
)
def test_a_push_that_makes_no_sense_ends_join_in_a_sentence(server, meddler, local, garble):
    meddler.on_state = garble
    assert "gamestore" in local.refusal("join", alone(server)["invites"]["1"])


def test_a_bad_link_is_refused_in_a_sentence(server, local):
    watch = alone(server)["watch"]
    assert "not a game's link" in local.refusal("join", "friday")
    assert "ask the host" in local.refusal("join", f"{watch}#wrong")
    assert "There is no game" in local.refusal("join", f"{server.url}/g/{'0' * 16}")


@pytest.mark.parametrize(
    "words",
    [
        ("list",),
        ("list", "--json", "--game", "take5", "--status", "finished", "--player", "bo", "--simulated"),
        ("show", "GAME"),
        ("show", "GAME", "--turn", 3, "--as", 2, "--json"),
        ("replay", "GAME", "--from", 2, "--to", 4, "--as", 1),
        ("log", "GAME", "--json"),
        *(("export", "GAME", "--format", form) for form in ("scores", "csv", "json", "log", "html")),
        ("audit", "GAME"),
        ("receipts", "GAME"),
    ],
    ids=lambda words: " ".join(map(str, words)),
)
def test_a_look_through_a_server_is_the_same_as_a_local_one(server, local, finished, words):
    words = [finished[:10] if word == "GAME" else word for word in words]
    assert local.run("--server", server.url, *words).stdout == local.run(*words).stdout != ""


def test_an_unfinished_game_shows_only_what_is_public(server, local):
    created = server.create(seats=["ann", "bo"])
    with seated(server, created):
        game = created["id"]
    assert local.json("--server", server.url, "show", game) == local.json("show", game)
    for words in (("show", "--as", 1), ("show", "--reveal"), ("export", "--format", "log"), ("audit",), ("receipts",)):
        assert "ends" in local.refusal("--server", server.url, *words, game)


def test_audit_holds_a_server_to_its_receipts(server, local, finished):
    def faults(*receipts, status=1):
        (local.folder / "receipts.txt").write_text("\n".join(receipts))
        return local.run("--server", server.url, "audit", finished, "--receipts", "receipts.txt", status=status).output

    (receipt,) = local.lines("--server", server.url, "receipts", finished)
    game, events, head = receipt.split()
    faults(receipt, status=0)
    assert "receipt's hash" in faults(f"{game} {events} {'0' * 64}")
    assert "as on the receipt" in faults(f"{game} {int(events) + 1} {head}")
    assert "missing" in faults(receipt, f"{'0' * 16} {events} {head}")
    assert "an unfinished one" in faults(receipt, f"{alone(server)['id']} {events} {head}")


@pytest.mark.parametrize("change", [lambda log: log.replace(b'"ann"', b'"eve"'), lambda log: b"?", lambda log: b""])
def test_audit_does_not_take_the_servers_word(server, meddler, local, finished, change):
    meddler.replace("/export", change)
    assert "expected" in local.run("--server", server.url, "audit", status=1).stdout


@pytest.mark.parametrize(
    ("ending", "reply", "words"),
    [
        ("/games", b"<html>", ("list",)),
        ("/games", b"[{}]", ("list",)),
        ("/games", b'[{"id":"","name":"\\u009b2J","game":"","status":""}]', ("list", "--json")),
        ("/export", b"\x1b[2J", ("export", "GAME")),
        ("/frames", b"[]", ("replay", "GAME")),
        ("GAME", b'{"view":{},"lines":[],"question":null}', ("show", "GAME")),
    ],
)
def test_a_reply_that_is_strange_or_harmful_is_refused(server, meddler, local, finished, ending, reply, words):
    meddler.replace(ending.replace("GAME", finished), lambda _: reply)
    words = [word.replace("GAME", finished) for word in words]
    assert "does not answer as a gamestore server" in local.refusal("--server", server.url, *words)


def test_a_server_that_stays_busy_is_given_up_on(server, meddler, local, monkeypatch):
    busy = b'{"type":"refused","error":"Too many requests.","reason":"limit"}'
    monkeypatch.setattr(rest, "LIMIT_SECONDS", 0)
    meddler.on_reply = lambda *_: (429, busy, len(busy))
    assert local.refusal("--server", server.url, "list") == "Error: Too many requests."


def test_a_seed_deals_the_same_cards_over_the_network(server, join, local):
    created = alone(server, seed=7)
    join(created["invites"]["1"])
    here = local.run("new", "take5", "--seats", "ann,bot:greedy", "--seed", 7).stdout.strip()
    assert local.json("show", created["id"], "--as", 1)["hand"] == local.json("show", here, "--as", 1)["hand"]
