"""Servers that are killed or stopped, and databases that are locked or lost."""

import asyncio
import gc
import signal
import socket
import weakref
from contextlib import closing, suppress
from subprocess import TimeoutExpired

import pytest
from sqlalchemy import create_engine
from websockets.exceptions import ConnectionClosed

from gamestore.features import open_writer
from gamestore.play.decisions import Answer
from gamestore.play.referee import moves
from gamestore.store import subscription
from gamestore.web.server.live import live_game, live_games
from gamestore.web.server.tasks import together
from tests.console import Console
from tests.web.server.serving import WAIT, Served
from tests.web.server.tables import (
    EVERY_CARD,
    UNLIMITED,
    InThread,
    Joined,
    asked,
    events_of,
    eventually,
    is_over,
    locked,
    play_turns,
    seated,
    steps_of,
    view_of,
)

pytestmark = pytest.mark.slow


def send_first_card(client):
    question = client.state["question"]
    client.send(type="move", question=question["id"], answer=question["moves"][0])
    return int(question["moves"][0])


def test_a_move_is_acknowledged_and_pushed_only_once_it_is_durable(cli, writer):
    with Served(cli.db) as server:
        created = server.create(seats=["ann", "bo"])
        with seated(server, created) as (ann, bo):
            with locked(cli.db):
                card = send_first_card(ann)
                assert view_of(server, created)["waiting_for"] == [1, 2]
                for client in (ann, bo):
                    with pytest.raises(TimeoutError):
                        client.socket.recv(0.2)
            assert ann.reply()["type"] == "accepted"
            server.kill()
    assert writer.load(writer.find(created["id"])).events[-1].card == card


def test_a_locked_database_delays_a_move_and_loses_nothing(cli):
    with Served(f"sqlite:///{cli.db}?timeout=0.2", *UNLIMITED) as server:
        created = server.create(seats=["ann", "bot:greedy"], options={"deals": 1})
        bots = server.create(seats=["bot:random"] * 2, options={"deals": 1000})
        with Joined(cli, created["invites"]["1"]) as ann:
            ann.expect("turn 1?")
            with locked(cli.db):
                refused = server.api("POST", "/games", {"game": "take5"}, status=503)
                assert refused["reason"] == "unavailable" and cli.db not in refused["error"]
                ann.type(*EVERY_CARD)
                ann.expect("cannot take that just now")
                stalled = view_of(server, bots)["turn"]
            assert "The log passes the audit" in ann.finish()
        assert eventually(lambda: view_of(server, bots)["turn"] > stalled)


def test_after_a_kill_in_mid_turn_the_players_reconnect_and_bots_and_timers_go_on(cli, writer):
    with Served(cli.db, *UNLIMITED) as server:
        created = server.create(seats=["ann", "bo", "bot:greedy"])
        timed = server.create(seats=["cy", "bot:greedy"], options={"deals": 1000}, turn_seconds=1)
        waiting = server.create(seats=["di", "bot:greedy"])
        with Joined(cli, created["invites"]["1"]) as ann, Joined(cli, created["invites"]["2"]) as bo:
            ann.expect("turn 1?")
            bo.expect("turn 1?")
            hands = [view_of(server, created, seat)["hand"] for seat in (1, 2)]
            ann.type(hands[0][0])
            eventually(lambda: view_of(server, created)["waiting_for"] == [2])
            with seated(server, timed):
                server.kill()
            ann.expect("The connection is lost")
            bo.type(hands[1][0])
            # As if the server had stored this, and died before its bot could move.
            writer.execute(writer.load(writer.find(waiting["id"])).stream, Answer(1, "ready"))
            turn = writer.load(writer.find(timed["id"])).stream.state.outcome.turns
            server.start()
            ann.type(*hands[0][1:])
            bo.type(*hands[1][1:])
            for output in (ann.finish(), bo.finish()):
                assert "Connected again." in output and "The log passes the audit" in output

        def position(game):  # read from the database, since a request would wake the game
            return writer.load(writer.find(game["id"])).stream.state

        assert eventually(lambda: position(timed).outcome.turns > turn)
        assert eventually(lambda: not moves(position(waiting), 2))
        chosen = [event["data"] for event in events_of(server, created) if event["type"] == "card_chosen"]
        assert [[one["card"] for one in chosen if one["seat"] == seat] for seat in (1, 2)] == hands
    assert Console(cli.folder).run("audit").exit_code == 0


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -signal.SIGTERM)])
def test_it_stops_cleanly_with_work_under_way(cli, stop, status):
    with Served(cli.db) as server, socket.create_connection(("127.0.0.1", server.port)) as unfinished:
        server.create(seats=["bot:random"] * 2, options={"deals": 1000})
        if stop == signal.SIGINT:  # it outlasts the grace, and is cancelled
            unfinished.sendall(b"POST /api/v1/games HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
        with seated(server, server.create(seats=["ann", "bo"], turn_seconds=600)) as (ann, _):
            server.process.send_signal(stop)
            with pytest.raises(ConnectionClosed):
                ann.receive()
            assert ann.socket.close_code == 1012
        server.process.communicate(timeout=WAIT)
        assert server.process.returncode == status and "Traceback" not in server.errors
    assert Console(cli.folder).run("audit").exit_code == 0


def test_a_stop_leaves_no_failure_of_an_open_socket_to_be_logged(tmp_path, caplog):
    with InThread(tmp_path / "games.db") as server, server.connect(server.create()["watch"]) as client:
        client.send(type="ping")
        assert client.receive() == {"type": "pong"}
        server.stop()
        assert client.socket.close_code == 1012
    gc.collect()
    assert caplog.records == []


def test_more_presses_of_ctrl_c_end_a_wait_for_a_locked_database(cli):
    def has_ended():
        server.process.send_signal(signal.SIGINT)
        with suppress(TimeoutExpired):
            server.process.communicate(timeout=0.5)
        return server.process.poll() is not None

    with Served(f"sqlite:///{cli.db}?timeout=600") as server, socket.socket() as unfinished:
        created = server.create(seats=["ann", "bo"])
        unfinished.connect(("127.0.0.1", server.port))  # so that a press comes during the grace for requests
        unfinished.sendall(b"POST /api/v1/games HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
        with seated(server, created) as (ann, _), locked(cli.db):
            send_first_card(ann)
            assert view_of(server, created)["waiting_for"] == [1, 2]
            eventually(has_ended)
        assert "Traceback" not in server.errors


def test_a_port_in_use_is_refused_in_a_sentence(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "try another --host or --port" in cli.run("serve", "--port", taken.getsockname()[1], status=1).stderr


def failing_once(real):
    failures = [ZeroDivisionError]

    def stand_in(*arguments):
        if failures:
            raise failures.pop()
        return real(*arguments)

    return stand_in


def test_a_bot_that_fails_is_started_again_by_the_next_move(tmp_path, monkeypatch):
    monkeypatch.setattr(live_game, "bot_move", failing_once(live_game.bot_move))
    with InThread(tmp_path / "games.db") as server, seated(server, server.create(seats=["a", "bot:greedy"])) as (ann,):
        server.expect_logged("ZeroDivisionError")
        play_turns((ann,), (1, 2))
        assert ann.until(asked("3-card"))


def test_idle_games_leave_memory_and_a_failed_chore_is_tried_again(tmp_path, monkeypatch, writer):
    made = []

    def tracked(*arguments):
        made.append(weakref.ref(new := live_game.LiveGame(*arguments)))
        return new

    def in_memory():
        gc.collect()
        return sum(reference() is not None for reference in made)

    monkeypatch.setattr(live_games, "LiveGame", tracked)
    monkeypatch.setattr(live_games, "SWEEP_SECONDS", 0.05)
    monkeypatch.setattr(live_games, "IDLE_SECONDS", 0)
    monkeypatch.setattr(live_games.wakeups, "due", failing_once(live_games.wakeups.due))
    with InThread(tmp_path / "games.db") as server:
        server.expect_logged("ZeroDivisionError")
        created = server.create(seats=["ann", "bot:greedy"])
        with server.connect(created["watch"]):
            assert in_memory()
        eventually(lambda: not in_memory())
        ref = writer.find(created["id"])
        writer.execute(writer.load(ref).stream, Answer(1, "ready"))
        assert eventually(lambda: not moves(writer.load(ref).stream.state, 2))


def test_when_two_tasks_fail_together_neither_failure_is_left_to_be_logged(caplog):
    async def fail():
        raise KeyError

    with pytest.raises(KeyError):
        asyncio.run(together(fail(), fail(), asyncio.sleep(WAIT)))
    gc.collect()
    assert caplog.records == []


def test_players_on_different_servers_survive_the_loss_of_one(postgres, tmp_path):
    with Served(postgres, *UNLIMITED) as first, Served(postgres, *UNLIMITED) as second:
        created = first.create(seats=["ann", "bo", "bot:greedy"])
        timed = first.create(seats=["cy", "bot:greedy"], options={"deals": 1000}, turn_seconds=1)
        with first.connect(created["invites"]["1"]) as ann, second.connect(created["invites"]["2"]) as bo:
            assert ann.answer("ready")["type"] == bo.answer("ready")["type"] == "accepted"
            for turn in range(1, 5):
                for player in (ann, bo):
                    player.until(asked(f"{turn}-card"))
                for player in (ann, bo):
                    send_first_card(player)
                assert [ann.reply()["type"], bo.reply()["type"]] == ["accepted"] * 2
            ann.until(asked("5-card"))
            card = send_first_card(ann)
            ann.reply()
            with seated(first, timed):
                first.kill()
            with second.connect(created["invites"]["1"], after=ann.state["seq"]) as again:
                again.send(type="move", question="5-card", answer=str(card))
                assert again.reply()["repeated"]
                play_turns((bo,), (5,))
                play_turns((again, bo), range(6, 11))
                end = again.until(is_over)
                assert [step["seq"] for step in steps_of(ann) + steps_of(again)] == list(range(3, end["seq"] + 1))
        with closing(open_writer(postgres)) as writer:
            ref = writer.find(timed["id"])
            turn = writer.load(ref).stream.state.outcome.turns
            assert eventually(lambda: writer.load(ref).stream.state.outcome.turns > turn)
    assert Console(tmp_path).run("--db", postgres, "audit").exit_code == 0


def test_notifications_carry_moves_between_servers_even_after_every_connection_is_cut(postgres, monkeypatch):
    monkeypatch.setattr(subscription, "RECHECK_SECONDS", 3600)  # so that nothing else can carry them
    ours = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    engine = create_engine(postgres, isolation_level="AUTOCOMMIT")

    def listeners():
        return set(admin.exec_driver_sql(f"SELECT pid {ours} AND query LIKE '%%max(stream_events.seq)%%'").scalars())

    with InThread(postgres) as first, InThread(postgres) as second, engine.connect() as admin:
        eventually(lambda: len(listeners()) == 2)
        created = first.create(seats=["ann", "bo"])
        with first.connect(created["invites"]["1"]) as ann, second.connect(created["invites"]["2"]) as bo:
            assert ann.answer("ready")["type"] == bo.answer("ready")["type"] == "accepted"
            play_turns((ann, bo), (1, 2))
            for player in (ann, bo):
                player.until(asked("3-card"))
            cut = listeners()
            admin.exec_driver_sql(f"SELECT pg_terminate_backend(pid, {WAIT * 1000}) {ours}")
            eventually(lambda: len(listeners() - cut) == 2)
            play_turns((ann, bo), range(3, 11))
            assert ann.until(is_over)["receipt"] == bo.until(is_over)["receipt"]
    engine.dispose()
