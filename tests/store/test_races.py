import itertools
import json
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from gamestore.core.together import Wanted, execute_together
from gamestore.features import open_writer
from gamestore.game import Viewer
from gamestore.history import auditor
from gamestore.play.creation import Plan
from gamestore.play.decisions import Answer
from gamestore.play.referee import moves
from gamestore.store import migrate
from gamestore.store.sql.database import Database
from tests.evidence import FIXTURES, reports, run
from tests.support import ROOT, play_on

pytestmark = pytest.mark.slow

forks = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")


def race(db, commands):
    script = Path(__file__).with_name("race.py")
    done = subprocess.run(
        [sys.executable, script, db], input=json.dumps(commands), capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@forks
def test_twenty_processes_on_one_game_land_each_choice_once(any_writer, any_database):
    stream = any_writer.create(Plan(game="take5", name="crowd", seats=tuple("abcdefghij"))).after
    cards = [moves(stream.state, seat)[0].answer for seat in range(1, 11)]
    commands = [["move", "crowd", "--seat", str(seat), card] for seat, card in enumerate(cards, 1)]

    results = race(any_database, commands * 2)

    for pair in zip(results[:10], results[10:], strict=True):
        landed, refused = sorted(pair, key=lambda result: result["status"])
        assert (landed["status"], refused["status"]) == (0, 1), pair
        assert refused["error"].startswith("Error: ") and "database" not in refused["error"]
    types = Counter(record.type for record in any_writer.load(stream.ref).records[3:])
    assert types == {"card_chosen": 10, "cards_revealed": 1, "card_placed": 10, "turn_ended": 1}
    assert reports(any_database, status=0)["crowd"]["valid_turns"] == 1


@forks
def test_twenty_processes_on_a_new_database_make_each_named_game_once(any_database):
    names = [f"game{number}" for number in range(10)]

    results = race(any_database, [["new", "take5", "--seats", "ann,bo", "--name", name] for name in names * 2])

    refusals = [result["error"] for result in results if result["status"]]
    assert len(refusals) == 10 and all("There is already a game called" in error for error in refusals), refusals
    assert sorted(reports(any_database, status=0)) == names


@pytest.mark.parametrize("look", [1, 2])
def test_a_database_that_a_rival_sets_up_while_we_look_at_it_is_still_ours(any_database, monkeypatch, look):
    occupants, looks = migrate._occupants, itertools.count(1)

    def after_the_rival(connection):
        if next(looks) == look:
            with closing(open_writer(any_database)) as rival:
                rival.create(Plan(game="take5", name="first", seats=("ann", "bo")))
        return occupants(connection)

    with closing(Database(any_database)) as database, database.writing():
        pass  # as the rival would have begun: SQLite's write-ahead log is on, and there are no tables yet
    monkeypatch.setattr(migrate, "_occupants", after_the_rival)

    with closing(open_writer(any_database)) as writer:
        assert writer.named("first")


def test_an_answer_to_a_question_that_has_gone_is_not_applied(cli, writer):
    """The card is still in the hand, and the seat is being asked again, but for the next turn."""
    stream = writer.create(Plan(game="take5", name="shared", seats=("ann", "bot:greedy"), seed=1)).after
    first, second = (move.answer for move in moves(stream.state, 1)[:2])
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(cli.words("resume", "shared"), **pipes, text=True, env=cli.env, cwd=cli.folder) as slow:
        prompt = stream.state.game.wording.prompt(stream.state.view(Viewer(1)), stream.state.names)[-1]
        assert any(line.rstrip("\n") == prompt for line in slow.stdout)
        run(cli.db, "resume", "shared", answers=f"{first}\nq\n")
        _, notes = slow.communicate(f"{second}\nq\n", timeout=60)

    assert "your answer was not used" in notes
    shown = json.loads(run(cli.db, "show", "shared", "--as", 1, "--json").stdout)
    assert (shown["turn"], int(first) in shown["hand"], int(second) in shown["hand"]) == (1, False, True)


def test_two_copies_of_one_game_in_a_group_commit_both_get_their_move(any_writer):
    """A server can have two, when a request outlasts the game's time in memory."""
    stream = any_writer.create(Plan(game="take5", seats=("ann", "bo"))).after
    wanted = [Wanted(stream, (Answer(seat, moves(stream.state, seat)[0].answer),)) for seat in (1, 2)]

    ann, bo = execute_together(any_writer, wanted)
    assert ann.errors == bo.errors == (None,)
    assert any_writer.load(stream.ref).stream == bo.change.after and bo.change.after.state.outcome.turns <= 1


def move_during_an_audit(writer, location, monkeypatch):
    stream = writer.create(Plan(game="take5", seats=("ann", "bo"))).after
    audit = auditor.audit

    def held_up(records, ref):
        with closing(open_writer(location)) as other:
            other.execute(stream, Answer(1, moves(stream.state, 1)[0].answer))
        return audit(records, ref)

    monkeypatch.setattr(auditor, "audit", held_up)
    report = auditor.examine(writer, {}, stream.ref).report
    return report.faults, report.valid_events, len(writer.load(stream.ref).records)


def test_a_move_in_the_middle_of_an_audit_neither_waits_nor_upsets_it(any_writer, any_database, monkeypatch):
    assert move_during_an_audit(any_writer, any_database, monkeypatch) == ((), 3, 4)


def test_an_audit_blocks_no_move_in_a_restored_backup_either(tmp_path, monkeypatch):
    shutil.copy(FIXTURES / "games.sqlite", tmp_path / "games.db")
    run(tmp_path / "games.db", "backup", tmp_path / "restored.db")
    location = f"sqlite:///{tmp_path}/restored.db?timeout=0.2"
    with closing(open_writer(location)) as writer:
        assert move_during_an_audit(writer, location, monkeypatch) == ((), 3, 4)


def test_every_backup_taken_during_play_passes_the_audit(writer, tmp_path):
    stream = writer.create(Plan(game="take5", name="long", seats=("ann", "bo"), options={"deals": 50})).after
    turns = []
    with ThreadPoolExecutor(1) as pool:
        for stage in range(1, 4):
            playing = pool.submit(play_on, writer, stream, turns=10 * stage)
            run(tmp_path / "games.db", "backup", tmp_path / "copy.db")
            turns.append(reports(tmp_path / "copy.db", status=0)["long"]["valid_turns"])
            stream = playing.result()
    assert all(10 * stage <= turn <= 10 * (stage + 1) for stage, turn in enumerate(turns)), turns


def test_a_backup_neither_waits_for_a_writer_nor_holds_its_half_done_work(writer, tmp_path):
    writer.create(Plan(game="take5", name="kept"))
    with closing(sqlite3.connect(tmp_path / "games.db")) as writer:
        writer.execute("INSERT INTO games VALUES (9, 'half', 'half', 0, NULL)")
        run(tmp_path / "games.db", "backup", tmp_path / "copy.db")
    assert list(reports(tmp_path / "copy.db", status=0)) == ["kept"]


@forks
def test_kill_9_at_random_moments_loses_nothing():
    command = [sys.executable, "-m", "tests.benchmarks.kills", "--kills", "20", "--seed", "1"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("no faults") == 7 and ": 0 kills" not in done.stdout
