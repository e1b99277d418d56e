"""No table waits for another: what is slow happens once, or elsewhere, and what is idle costs nothing."""

import asyncio
import os
import shutil
import socket
import time
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from gamestore.errors import LimitError, ServerError, UnwritableError
from gamestore.features import open_writer
from gamestore.play.creation import Plan
from gamestore.play.decisions import Answer
from gamestore.play.replay import as_change, latest
from gamestore.play.views.screens import recap
from gamestore.store import repository, wakeups
from gamestore.web.protocol.links import digest
from gamestore.web.server import workers
from gamestore.web.server.live import live_games
from gamestore.web.server.workers import Workers
from tests.evidence import FIXTURES, tamper
from tests.support import play_on, played
from tests.web.server.serving import WAIT, Served
from tests.web.server.tables import InThread, eventually

pytestmark = pytest.mark.slow

LONG = Plan(game="take5", name="long", seats=("ann", "bo"), options={"deals": 1000})
on_linux = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="it reads /proc")


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def children(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    running = [child for listed in lists for child in listed.read_text().split() if is_running(child)]
    return [child for child in running if b"spawn_main" in Path(f"/proc/{child}/cmdline").read_bytes()]


@pytest.mark.parametrize("game", ["take5", "match15"])
@pytest.mark.parametrize("turns", [0, 9, 10, 13, None])
def test_a_recap_needs_only_the_latest_events(game, turns):
    log = played(Plan(game=game, options={"deals": 2} if game == "take5" else {}), turns=turns)
    assert {recap(latest(log, most)) for most in range(40, 60)} == {recap(as_change(log))}


def test_a_long_game_is_audited_once_however_it_is_asked_for(writer, monkeypatch):
    stream = play_on(writer, writer.create(LONG, digests={1: digest("ann")}).after, turns=120)
    log, audits = writer.load(stream.ref), []
    first_card = next(event for event in log.events if event.type == "card_chosen" and event.seat == 1)
    real = repository.audit
    monkeypatch.setattr(repository, "audit", lambda *given: audits.append(1) or real(*given))
    with InThread(writer.database.location, rate=100_000) as server:
        for path in ("", "?turn=3", "/frames", "/export?format=csv"):
            assert server.request("GET", f"/api/v1/games/long{path}")[0] == 200
        with server.connect(f"{server.url}/g/{stream.ref.id}#ann") as ann:
            assert ann.state["recap"] == list(recap(as_change(log)))
            ann.send(type="move", question="1-card", answer=first_card.answer)
            assert ann.reply()["repeated"]
        with server.connect(f"{server.url}/g/{stream.ref.id}", after=stream.last.seq - 500) as watcher:
            assert [step["seq"] for step in watcher.state["steps"]] == [r.seq for r in log.records[-500:]]
        assert audits == [1]

        tamper(writer.database.location, "UPDATE events SET data = replace(data, '1', '2') WHERE seq = 9")
        assert server.request("GET", "/api/v1/games/long/frames")[0] == 500
        server.expect_logged("damaged")


@on_linux
def test_a_short_study_passes_long_ones_and_those_stop_when_they_are_dropped(monkeypatch, tmp_path):
    monkeypatch.setattr(workers, "MOST_QUEUED_AN_ADDRESS", 4)

    async def crowd():
        pool = Workers()
        long = [asyncio.create_task(pool.study("ann", "long game", time.sleep, WAIT * 10)) for _ in range(4)]
        assert await pool.study("bo", "short game", os.nice, 0) >= workers.NICENESS
        with pytest.raises(LimitError):
            await pool.study("ann", "short game", int)
        started = set(children(os.getpid())) - before
        for task in long:
            task.cancel()
        await asyncio.gather(*long, return_exceptions=True)
        assert await pool.study("ann", "short game", int, "7") == 7
        pool.close()
        return started

    before = set(children(os.getpid()))
    started = asyncio.run(crowd())
    assert len(started) == 3  # two of the long ones wait their turn
    assert eventually(lambda: not any(map(is_running, started)))


@on_linux
def test_a_review_stops_when_its_client_leaves_and_when_its_server_is_killed(writer):
    writer.import_log(played(replace(LONG, options={"deals": 45})), "a test")

    def asking():
        client = socket.create_connection(("127.0.0.1", server.port))
        client.sendall(b"GET /api/v1/games/long/review HTTP/1.1\r\nHost: localhost\r\n\r\n")
        (worker,) = eventually(lambda: children(server.process.pid))
        eventually(lambda: os.getpriority(os.PRIO_PROCESS, int(worker)) > os.getpriority(os.PRIO_PROCESS, 0))
        return client, worker

    with Served(writer.database.location) as server:
        client, worker = asking()
        client.close()
        assert eventually(lambda: not is_running(worker))
        client, worker = asking()
        with client:
            server.kill()
            assert eventually(lambda: not is_running(worker))


@on_linux
def test_a_job_that_is_dropped_as_its_worker_starts_leaves_no_process():
    async def drop_at_once():
        pool = Workers()
        job = asyncio.create_task(pool.study("ann", "game", int))
        await asyncio.sleep(0.01)
        job.cancel()
        await asyncio.gather(job, return_exceptions=True)
        return eventually(lambda: set(children(os.getpid())) <= before)

    before = set(children(os.getpid()))
    assert asyncio.run(drop_at_once())


def test_a_worker_that_dies_is_named_as_the_cause_and_replaced():
    async def die():
        with closing(Workers()) as pool:
            with pytest.raises(ServerError, match="worker process was killed"):
                await pool.search(os._exit, 9)
            return await pool.search(int, "7")

    assert asyncio.run(die()) == 7


def test_a_look_does_not_make_a_copy_play_on_by_itself(writer):
    plan = Plan(game="take5", name="copy", seats=("ann", "bot:greedy"), turn_seconds=1)
    writer.import_log(played(plan, turns=1), "a test")
    with InThread(writer.database.location) as server:
        before = server.api("GET", "/games/copy")["view"]
        with server.connect(f"{server.url}/g/{before['id']}") as watcher:
            assert (watcher.state["seconds_left"], watcher.state["seq"]) == (None, before["events"])


def test_a_damaged_game_is_not_audited_for_each_request(writer, monkeypatch):
    writer.create(LONG)
    tamper(writer.database.location, "UPDATE events SET data = '{}' WHERE seq = 3")
    audits, real = [], repository.audit
    monkeypatch.setattr(repository, "audit", lambda *given: audits.append(1) or real(*given))
    with InThread(writer.database.location) as server:
        assert [server.request("GET", "/api/v1/games/long")[0] for _ in range(3)] == [500] * 3 and audits == [1]
        server.expect_logged("damaged")


def test_a_server_opens_only_the_games_that_are_due(any_database, monkeypatch):
    monkeypatch.setattr(live_games, "GRACE_SECONDS", 0)
    with closing(open_writer(any_database)) as writer:

        def served(name, *seats, **setup):
            plan = Plan(game="take5", name=name, seats=seats, awaits_words=True, **setup)
            return writer.execute(writer.create(plan).after, Answer(1, "ready")).after

        served("people", "ann", "bo")
        served("not dealt", "ann", "bo", turn_seconds=1)
        writer.execute(served("slow timer", "ann", "bo", turn_seconds=600), Answer(2, "ready"))
        writer.create(Plan(game="take5", name="local", seats=("ann", "bot:greedy")))
        stalled = served("bot to move", "ann", "bot:greedy")
        for _ in ("as written", "as rebuilt"):
            with writer.database.connection() as connection:
                assert list(wakeups.due(connection, time.time() + 1)) == [stalled.ref.key]
                assert len(wakeups.due(connection, time.time() + 601)) == 2
            writer.reindex()

        opened, real = [], live_games.latest
        monkeypatch.setattr(live_games, "latest", lambda log, most: opened.append(log.ref.name) or real(log, most))
        with InThread(any_database):
            assert eventually(lambda: writer.catch_up(stalled).events)
        assert opened == ["bot to move"]


def test_an_upgrade_finds_out_which_stored_games_are_due(tmp_path):
    def due(writer):
        with writer.database.connection() as connection:
            return connection.exec_driver_sql("SELECT * FROM wakeups").all()

    db = shutil.copy(next((FIXTURES / "1.0.0").glob("*.sqlite")), tmp_path)
    tamper(db, "DELETE FROM events WHERE game_number = (SELECT number FROM games WHERE name = 'timed-out') AND seq > 5")
    tamper(db, "UPDATE summaries SET status = 'playing'")
    with closing(open_writer(db)) as writer:
        upgraded = due(writer)
        writer.reindex()
        assert upgraded == due(writer) != []


def test_health_fails_while_the_disk_is_full(tmp_path, monkeypatch):
    with InThread(tmp_path / "games.db") as server:
        with monkeypatch.context() as patch:
            usage = shutil.disk_usage(tmp_path)
            patch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=0))
            assert server.request("GET", "/health")[0] == 503
        assert server.request("GET", "/health")[0] == 200

        database = server._writer.database
        with pytest.raises(UnwritableError), database.writing() as connection:
            connection.exec_driver_sql("PRAGMA max_page_count=1")
            try:
                connection.exec_driver_sql("CREATE TABLE filler AS SELECT zeroblob(1000000)")
            finally:
                connection.exec_driver_sql("PRAGMA max_page_count=1000000")
        assert server.request("GET", "/health")[0] == 503
        server.create()
        assert server.request("GET", "/health")[0] == 200
        server.expect_logged("last write")
