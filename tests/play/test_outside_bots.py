"""Outside bots, as real processes."""

import json
import select
import shlex
import signal
import subprocess
import sys

import pytest

from tests.console import Console

FIRST_MOVE = """
import json, os, sys
for line in sys.stdin:
    with open("asked.jsonl", "a") as record:
        print(json.dumps({"pid": os.getpid(), **json.loads(line)}), file=record)
    print(json.loads(line)["moves"][0], flush=True)
"""
SEATS = ("--seats", "bot:mine,bot:greedy")


@pytest.fixture
def console(tmp_path):
    return Console(tmp_path)


def bot(console, source):
    (console.folder / "private program.py").write_text(source)
    return "--bot", "mine=" + shlex.join([sys.executable, "-S", "private program.py"])


def asked(console):
    return [json.loads(line) for line in (console.folder / "asked.jsonl").read_text().splitlines()]


def test_a_program_is_given_its_own_view_and_nothing_more(console):
    console.run("new", "take5", "--seats", "bot:mine,ann")
    view = console.json("show", "last", "--as", 1)
    console.run("resume", *bot(console, FIRST_MOVE))
    (request,) = asked(console)
    del request["pid"]
    assert request == {"game": "take5", "seat": 1, "ask": "card", "moves": list(map(str, view["hand"])), "view": view}


def test_the_database_holds_its_name_and_never_its_command(console):
    console.run("play", "take5", *SEATS, *bot(console, FIRST_MOVE))
    assert console.json("show", "last")["status"] == "finished"
    stored = b"".join(file.read_bytes() for file in console.folder.glob("games.db*"))
    assert b"bot:mine" in stored and b"private program" not in stored


def test_a_simulation_starts_one_process_a_seat_and_keeps_it(console):
    seats = "bot:mine,bot:mine,bot:greedy,bot:random"
    result = console.json("simulate", "match15", "--seats", seats, "--games", 4, "--seed", 1, *bot(console, FIRST_MOVE))
    requests = asked(console)
    assert result["games"] == 4 and len({request["pid"] for request in requests}) == 2
    assert {request["seat"] for request in requests} == {1, 2, 3, 4}
    assert {(request["ask"], *request["moves"]) for request in requests} == {("swap", "d", "s")}


@pytest.mark.parametrize(
    ("source", "seconds", "reason"),
    [
        ("raise SystemExit(3)", 60, "bot:mine exited with status 3"),
        ("import time; time.sleep(600)", 0.05, "bot:mine gave no answer within 0.05 s"),
        ("input(); print('105', flush=True); input()", 60, "bot:mine answered '105', but it must answer "),
        ("import os; input(); os.write(1, b'\\xff\\x1b' * 9999)", 60, "bot:mine answered '\ufffd\\x1b"),
    ],
    ids=["crash", "hang", "illegal", "noise"],
)
def test_a_failing_program_gets_a_clear_error_and_the_game_can_be_resumed(console, source, seconds, reason):
    done = console.run(
        "play", "take5", "--name", "g", *SEATS, *bot(console, source), "--bot-timeout", seconds, status=1
    )
    assert reason in done.stderr
    assert done.stdout.endswith("To go on: gamestore resume g --bot mine=COMMAND\n")
    console.run("resume", *bot(console, FIRST_MOVE))
    assert console.json("audit", "g")["games"][0]["status"] == "finished"


def test_without_its_program_the_game_waits_at_that_seat(console):
    assert "bot:mine is not built in" in console.run("new", "take5", *SEATS).stderr
    assert "The game is waiting for a bot whose program was not given." in console.lines("resume")
    assert console.json("show", "last")["waiting_for"] == [1]


def test_no_shell_reads_the_command(console):
    option, command = bot(console, FIRST_MOVE)
    console.run("play", "take5", *SEATS, option, f"{command} > redirected")
    assert len(asked(console)) == 10 and not (console.folder / "redirected").exists()


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("mine=", "has no command"),
        ("python bot.py", "write --bot NAME=COMMAND"),
        ("mine='unclosed", "cannot be read"),
        ("mine=./no-such-program", "cannot be started"),
        ("greedy=python", "is built in"),
        ("other=python", "has no seat"),
    ],
)
def test_a_bad_bot_option_stores_nothing(console, typed, reason):
    assert reason in console.refusal("play", "take5", *SEATS, "--bot", typed)
    assert console.json("list") == []


THINKS_WITH_A_CHILD = """
import subprocess, sys, time
subprocess.Popen(["sleep", "60"], stdout=subprocess.DEVNULL)
input()
print("thinking", file=sys.stderr, flush=True)
"""


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL, "the bot exits"])
def test_nothing_that_a_run_starts_outlives_it(cli, console, ending):
    is_signal = isinstance(ending, signal.Signals)
    words = cli.words("simulate", "take5", *SEATS, *bot(console, THINKS_WITH_A_CHILD + "time.sleep(60)" * is_signal))
    with subprocess.Popen(words, cwd=cli.folder, env=cli.env, stderr=subprocess.PIPE, bufsize=0) as run:
        assert run.stderr.readline() == b"thinking\n"
        if is_signal:
            run.send_signal(ending)
        # They all share its standard error, which therefore ends when the last of them does.
        while True:
            assert select.select([run.stderr], [], [], 20)[0]
            if not run.stderr.read(4096):
                break


def test_a_tilde_in_the_command_is_the_home_folder(console):
    bot(console, FIRST_MOVE)
    console.env["HOME"] = str(console.folder)
    console.run("play", "take5", *SEATS, "--bot", f"mine={shlex.quote(sys.executable)} -S '~/private program.py'")
    assert len(asked(console)) == 10


FAILS_IN_THE_THIRD_GAME = """
import json, sys
for number, line in enumerate(sys.stdin):
    if number == 25:
        sys.exit(json.loads(line)["moves"][0])
    print(json.loads(line)["moves"][0], flush=True)
"""


def test_a_failure_in_a_simulation_keeps_the_results_so_far_and_can_be_reproduced(console, capfd):
    words = ("simulate", "take5", *SEATS, "--deals", 1, *bot(console, FAILS_IN_THE_THIRD_GAME), "--json")
    failed = console.run(*words, "--games", 5000, "--save", status=1)
    so_far = json.loads(failed.stdout)
    again = f"--seed {so_far['seed']} --games 3"
    assert so_far["games"] == 2 == len(console.json("audit")["games"])
    assert "That was game 3" in failed.stderr and again in failed.stderr
    assert console.run(*words, *again.split(), status=1).stderr == failed.stderr
    first_card, second_card = capfd.readouterr().err.split()
    assert first_card == second_card


LISTENER = FIRST_MOVE.replace("    print(json.loads(line)", '    if json.loads(line)["moves"]: print(json.loads(line)')


def test_a_program_hears_the_result_only_when_the_user_asks(console):
    console.run("play", "take5", *SEATS, *bot(console, LISTENER))
    console.run("play", "take5", *SEATS, *bot(console, LISTENER), "--bot-results")
    *questions, result = asked(console)
    assert [question["ask"] for question in questions] == ["card"] * 20
    del result["pid"]
    view = console.json("show", "last", "--as", 1)
    assert result == {"game": "take5", "seat": 1, "ask": "result", "moves": [], "view": view}


def test_in_a_tournament_each_process_hears_the_results_of_its_own_games(console):
    seats = ("--seats", "bot:mine,bot:greedy,bot:mine", "--players", 2, "--games", 6)
    result = console.json("simulate", "take5", *seats, "--bot-results", *bot(console, LISTENER))
    heard = {}
    for line in asked(console):
        if line["ask"] == "result":
            heard.setdefault(line["pid"], []).append(line["view"]["scores"][line["seat"] - 1])
    assert sorted(sum(points) / 4 for points in heard.values()) == sorted(seat["mean"] for seat in result["seats"][::2])


def test_a_tournament_that_a_program_breaks_ranks_its_whole_rounds(console):
    tires = "import json\nfor _ in range(35): print(json.loads(input())['moves'][0], flush=True)"
    seats = ("--seats", "bot:mine,bot:greedy,bot:random", "--players", 2)
    done = console.run("simulate", "take5", *seats, "--json", *bot(console, tires), status=1)
    assert json.loads(done.stdout)["games"] == 3 and "bot:mine exited" in done.stderr


AT_A_RESULT = """
import json, sys, time
for line in sys.stdin:
    moves = json.loads(line)["moves"]
    if moves:
        print(moves[0], flush=True)
    else:
        {}
"""


def test_a_program_has_time_to_keep_its_last_result(console):
    slow = AT_A_RESULT.format("time.sleep(0.7); open('kept', 'w').close()")
    done = console.run("simulate", "take5", *SEATS, "--games", 1, "--bot-results", *bot(console, slow))
    assert (console.folder / "kept").exists() and "Warning" not in done.stderr


def test_a_program_that_fails_on_a_result_is_told_so(console):
    words = ("simulate", "take5", *SEATS, "--bot-results", *bot(console, AT_A_RESULT.format("sys.exit(3)")))
    assert "may have lost its last result" in console.run(*words, "--games", 1).stderr
    assert "the result of the game before" in console.run(*words, "--games", 2, status=1).stderr
