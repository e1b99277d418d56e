"""Start-up, and the same commands on a small store and a large one.

python -m tests.benchmarks.scale [FOLDER]

Without FOLDER it measures only how a long sheet, a long game in memory and many renames grow.
The stores are built in FOLDER on the first run, and kept: the large one takes some minutes and 1.5 GB.
"""

import argparse
import os
import random
import sqlite3
import subprocess
import sys
import time
import timeit
import tracemalloc
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import gamestore
from gamestore.features import open_writer
from gamestore.game import EVERYTHING
from gamestore.league.events import PlayerRenamed
from gamestore.league.players import name_notes
from gamestore.league.rules import NO_CORRECTIONS
from gamestore.parallel import in_parallel
from gamestore.play.creation import Plan
from gamestore.play.decisions import Answer
from gamestore.play.effects import fresh_opening, now
from gamestore.play.game_stream import first_addition
from gamestore.play.referee import moves, waiting_for
from gamestore.play.reporting import Report
from gamestore.play.views.screens import frames
from gamestore.web.page.html_export import as_html
from tests.league.season import store_report
from tests.support import COMMAND, addition, play_on, random_move

PLAYERS = [f"player {number}" for number in range(200)]
KINDS = [("take5", {"rules": "official"}), ("take5", {"rules": "official"}), ("take5", {}), ("match15", {})]
FOUR = ("ann", "bo", "cy", "di")
PEAK_MEMORY = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // (2**20 if sys.platform == 'darwin' else 2**10))"
)


def add_games(job, league=None):
    """Rated games of random moves, through the real rules and the real writer."""
    path, seed = job
    rng = random.Random(seed)
    with closing(open_writer(path)) as writer:
        for number in range(100):
            game, options = rng.choice(KINDS)
            seats = tuple(rng.sample(PLAYERS, 4))
            plan = Plan(game=game, name=f"{seed}-{number}", seats=seats, options=options, league=league)
            whole = first_addition(fresh_opening(plan), (), now())
            while not (stream := whole.change.after).state.ended:
                chosen = [rng.choice(moves(stream.state, seat)) for seat in waiting_for(stream.state)]
                whole = whole.then(addition(stream, tuple(chosen), now()))
            writer.append([whole])


def events_in(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("SELECT coalesce(sum(json_extract(summary, '$.events')), 0) FROM summaries").fetchone()[0]


def build(path, events):
    open_writer(path).close()
    while (missing := events - events_in(path)) > 0:
        jobs = [(path, os.urandom(6).hex()) for _ in range(missing // 30_000 + 1)]
        list(in_parallel(add_games, jobs))


def seconds(*words, db=None):
    env = {**os.environ, "GAMESTORE_DB": db or ""}
    started = time.perf_counter()
    subprocess.run(words, env=env, check=True, stdin=subprocess.DEVNULL, capture_output=True)
    return time.perf_counter() - started


def commands(path):
    """Each on a new game, 25 turns in."""
    with closing(open_writer(path)) as writer:
        plan = Plan(game="take5", seats=FOUR, options={"deals": 5}, seed=1)
        stream = play_on(writer, writer.create(plan).after, turns=25)
    game, card = stream.ref.id, moves(stream.state, 1)[0].answer
    return {
        "move": ("move", game, "--seat", "1", card),
        "resume": ("resume",),
        "show": ("show", game),
        "replay": ("replay", game),
        "list": ("list",),
        "stats": ("stats",),
    }


def compare_commands(stores, rounds):
    times = defaultdict(list)
    for number in range(rounds):
        for module in ("click", "sqlalchemy"):
            times[module].append(seconds(sys.executable, "-c", f"import {module}"))
        times["--help"].append(seconds(COMMAND, "--help"))
        for size, path in list(stores.items())[:: 1 if number % 2 else -1]:
            for name, words in commands(path).items():
                times[name, size].append(seconds(COMMAND, *words, db=path))
    typical = {key: median(values) for key, values in times.items()}
    print(f"import click {typical['click']:.3f} s; --help is {typical['--help'] / typical['click']:.2f} times that")
    print(f"import sqlalchemy {typical['sqlalchemy']:.3f} s; below, seconds (and times that) for each store")
    for name in ("move", "resume", "show", "replay", "list", "stats"):
        row = (f"{typical[name, size]:>10.3f} ({typical[name, size] / typical['sqlalchemy']:.2f})" for size in stores)
        print(f"{name:<8}", *row)


def audit_everything(path):
    started = time.perf_counter()
    words = [sys.executable, "-c", PEAK_MEMORY, COMMAND, "--db", path, "audit"]
    megabytes = subprocess.run(words, check=True, capture_output=True, text=True).stdout.strip()
    took, events = time.perf_counter() - started, events_in(path)
    size = Path(path).stat().st_size / events
    print(f"audit of {events:,} events: {took:.1f} s, largest process {megabytes} MB; {size:.0f} bytes an event")


def flat_tables(path):
    for per in ("seat", "choice"):
        words = [sys.executable, "-c", PEAK_MEMORY, COMMAND, "--db", path, "results", "--per", per]
        megabytes = subprocess.run(words, check=True, capture_output=True, text=True).stdout.strip()
        print(f"results per {per} of {events_in(path):,} events: {megabytes} MB")


def long_game(folder):
    """Moves at the two ends of a 1,000-deal game, taken in turns so that both meet the same disk."""
    rng, plan = random.Random(1), Plan(game="take5", seats=FOUR, options={"deals": 1000}, seed=1)
    path = folder / f"long-{os.getpid()}.db"
    with closing(open_writer(str(path))) as writer:
        late = writer.create(plan).after
        while late.state.outcome.turns < 9_850:
            chosen = tuple(moves(late.state, seat)[0] for seat in waiting_for(late.state))
            late = writer.execute(late, lambda _, chosen=chosen: chosen).after
        tables, times = {"early": writer.create(plan).after, "late": late}, defaultdict(list)
        for _ in range(400):
            for name, stream in tables.items():
                move, started = random_move(stream.state, rng), time.perf_counter()
                tables[name] = writer.execute(writer.catch_up(stream).after, Answer(move.seat, move.answer)).after
                times[name].append(time.perf_counter() - started)
    path.unlink()
    early, after = median(times["early"]), median(times["late"])
    print(f"a move in play: {early * 1000:.2f} ms early, {after * 1000:.2f} ms after {late.last.seq:,} events")


def long_sheet(writer, deals):
    plan = Plan(game="take5", seats=tuple(PLAYERS[:10]), played_on="2026-03-06")
    sheet = Report(plan, (tuple(range(1, 11)),) * deals, finished=True)
    log = writer.load(store_report(writer, sheet).ref)

    def view():
        with writer.database.connection() as connection:
            assert len(connection.exec_driver_sql("SELECT * FROM deals").all()) == deals * 10

    return {
        "sheet: page": lambda: as_html(log, EVERYTHING),
        "sheet: frames": lambda: tuple(frames(log, EVERYTHING)),
        "sheet: deals view": view,
    }


def long_game_in_memory(_writer, events):
    def play(game, moves):
        for _ in range(moves):
            seat = game.waiting_for[0]
            game = game.play(seat, game.moves(seat)[0])
        return game

    game = gamestore.start("take5", seats=FOUR, deals=1000, seed=1)
    while len(game.events) < events:
        game = play(game, events // 25)
    return {"memory: 400 moves": lambda: play(game, 400)}


def many_renames(writer, renames):
    renamed = tuple(PlayerRenamed(old=f"old {number}", new=f"new {number}") for number in range(renames))
    writer.execute(NO_CORRECTIONS, lambda _: renamed)

    def new():
        name_notes(writer, FOUR)
        writer.create(Plan(game="take5", seats=FOUR))

    return {"renames: new": new, "renames: audit": lambda: writer.load_stream(NO_CORRECTIONS)}


def cost(job):
    """The least processor time of five runs in milliseconds, and the most that Python allocates in megabytes."""
    took = min(timeit.repeat(job, timer=time.process_time, repeat=5, number=1))
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return took * 1000, peak / 1e6


def growth():
    """Each job at its usual size and at ten times that."""
    for case, sizes in ((long_sheet, (100, 999)), (long_game_in_memory, (4_000, 40_000)), (many_renames, (800, 8_000))):
        costs = defaultdict(list)
        for size in sizes:
            with TemporaryDirectory() as folder, closing(open_writer(f"{folder}/games.db")) as writer:
                for name, job in case(writer, size).items():
                    costs[name].append(cost(job))
        for name, ((ms, mb), (more_ms, more_mb)) in costs.items():
            print(
                f"{name:<18} at {sizes}: {ms:.0f} and {more_ms:.0f} ms ({more_ms / ms:.1f} times), "
                f"{mb:.2f} and {more_mb:.2f} MB ({more_mb / mb:.1f} times)"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--events", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--build-only", action="store_true")
    options = parser.parse_args()
    if not options.build_only:
        growth()
    if not options.folder:
        return
    stores = {size: str(options.folder.absolute() / f"{size}.db") for size in options.events}
    for size, path in stores.items():
        build(path, size)
    if not options.build_only:
        compare_commands(stores, options.rounds)
        long_game(options.folder)
        for path in stores.values():
            audit_everything(path)
            flat_tables(path)


if __name__ == "__main__":
    main()
