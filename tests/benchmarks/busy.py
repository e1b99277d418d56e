"""A busy evening: what a small request waits for, with and without the slow work of others. Linux only.

python -m tests.benchmarks.busy
"""

import argparse
import gc
import os
import re
import tempfile
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from statistics import quantiles
from threading import Event, Thread

from gamestore.core.cycle import decide
from gamestore.features import open_writer
from gamestore.play.creation import Plan
from gamestore.play.decisions import Answer
from gamestore.play.effects import fresh_opening, now
from gamestore.play.game_stream import first_addition
from tests.support import played
from tests.web.server.serving import Served
from tests.web.server.tables import UNLIMITED, asked, seated

ENDLESS = {"deals": 1000}


def timed(action):
    started = time.perf_counter()
    action()
    return (time.perf_counter() - started) * 1000


def small_requests(server, seconds):
    """The 99th percentile of each, in milliseconds."""
    with (
        seated(server, server.create(seats=["ann", "bo", "cy", "di"], options=ENDLESS)) as people,
        seated(server, server.create(seats=["eve", "bot:greedy"], options=ENDLESS)) as (eve,),
    ):
        waits = {"a table of people": [], "a move against bot:greedy": [], "the lobby": [], "/health": []}
        deadline, turn = time.monotonic() + seconds, 0
        while time.monotonic() < deadline:
            turn += 1
            for person in people:
                person.until(asked(f"{turn}-card"))
                waits["a table of people"].append(timed(person.answer))
            next_question = asked(f"{turn + 1}-card")
            waits["a move against bot:greedy"].append(timed(lambda: eve.answer() and eve.until(next_question)))  # noqa: B023
            waits["the lobby"].append(timed(lambda: server.api("GET", "/games?status=playing")))
            waits["/health"].append(timed(lambda: server.request("GET", "/health")))
            time.sleep(0.03)
    return {name: quantiles(times, n=100, method="inclusive")[-1] for name, times in waits.items()}


def slow_work(server, long, reviewed, stop):
    def watch():
        with server.connect(f"{server.url}/g/{long}"):
            stop.wait(3)

    def fetch(path):
        with suppress(TimeoutError):
            server.request("GET", f"/api/v1/games/{path}")

    def again_and_again(action, *given):
        with suppress(Exception):  # the server is killed at the end
            while not stop.is_set():
                action(*given)

    for _ in range(4):
        server.create(seats=["bot:expert"] * 10, options=ENDLESS)
    paths = [f"{long}/export?format=csv"] * 3 + [f"{game}/review" for game in reviewed]
    jobs = [(watch,)] * 10 + [(fetch, path) for path in paths]
    for job in jobs:
        Thread(target=again_and_again, args=job, daemon=True).start()


def busy_evening(db, seconds):
    def stored(seats, deals, seed):
        log = played(Plan(game="take5", seats=tuple("abcd"[:seats]), options={"deals": deals}), seed)
        return writer.import_log(log, "a test")[0].id

    with closing(open_writer(db)) as writer:
        long, reviewed = stored(4, 1000, 0), [stored(4, 27, seed) for seed in (1, 2, 3)]
    with Served(db, *UNLIMITED) as server, ExitStack() as stack:
        gc.disable()  # the clients keep every message, and their own collections would be timed as the server's
        stack.callback(gc.enable)
        quiet, stop = small_requests(server, seconds), Event()
        stack.callback(stop.set)
        slow_work(server, long, reviewed, stop)
        busy = small_requests(server, seconds)
    print(f"{'p99, in ms':<28}{'alone':>8}{'busy':>8}")
    for name in quiet:
        print(f"{name:<28}{quiet[name]:>8.0f}{busy[name]:>8.0f}", flush=True)


def usage(pid):
    """Seconds of processor time, and resident megabytes."""
    fields = Path(f"/proc/{pid}/stat").read_text().split()
    resident = re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK"), int(resident) / 1024


def idle_server(db, games, minutes):
    def dealt(number):
        timer = 86_400 if number % 10 == 0 else None
        plan = Plan(game="take5", name=str(number), seats=("ann", "bo"), awaits_words=True, turn_seconds=timer)
        addition = first_addition(fresh_opening(plan), (), now())
        for seat in (1, 2):
            addition = addition.then(decide(addition.change.after, Answer(seat, "ready"), now()))
        return addition

    with closing(open_writer(db)) as writer:
        writer.append([dealt(number) for number in range(games)])
    with Served(db) as server:
        time.sleep(5)
        before = usage(server.process.pid)
        time.sleep(minutes * 60)
        after = usage(server.process.pid)
    share = (after[0] - before[0]) / (minutes * 60)
    print(f"{games:,} unfinished games, a tenth with timers, for {minutes:g} minutes: {share:.1%} of a core", end=", ")
    print(f"{before[1]:.0f} MB at the start and {after[1]:.0f} MB at the end")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20, help="of small requests, alone and then busy")
    parser.add_argument("--idle-games", type=int, default=20_000)
    parser.add_argument("--idle-minutes", type=float, default=10)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.seconds:
            busy_evening(f"{folder}/busy.db", options.seconds)
        if options.idle_minutes:
            idle_server(f"{folder}/idle.db", options.idle_games, options.idle_minutes)


if __name__ == "__main__":
    main()
