"""Programs written against the released command. Each starts on a copy of the frozen database, and returns what it saw.

`tests/fixtures/make.py` recorded what they saw on the release, so a change here can only see more, under new keys.
Ratings, the merging of names, the expert's figures and the wording of errors may change, and are seen only by shape.
"""

import csv
import json
import shlex
import sys

from tests.released.frozen import logs, masked, shape

FRESH = ("id", "at", "hash", "created_at", "updated_at")  # these differ each time that a game is played
UNFINISHED = ("unfinished-match15", "unfinished-take5", "forked")
FIRST_MOVE_BOT = """
import json, sys
with open(sys.argv[1], "w") as heard:
    for line in sys.stdin:
        print(line, end="", file=heard, flush=True)
        print(json.loads(line)["moves"][0], flush=True)
"""


def any_answers(questions):
    """Enough lines for either game, since an illegal answer only brings the question again."""
    return ["s", *range(1, 105)] * questions


def events(command, *words):
    return [json.loads(line) for line in command.run("log", *words, "--json").stdout.splitlines()]


def moves_of(command, game):
    """All that happened after the opening, on one line for each event."""
    return [f"{event['type']} {json.dumps(event['data'], sort_keys=True)}" for event in events(command, game)[2:]]


def stored_games(command):
    return {
        "list": command.json("list", "--simulated"),
        "audit": {game["name"]: game for game in command.json("audit")["games"]},
        "show": {name: command.json("show", name, "--reveal") for name in logs()},
        "stats": shape(command.json("stats")),
        "ann's results": {
            f"{row['game']} {row['rules']}": [row["games"], row["wins"], row["mean"]]
            for row in command.json("stats", "ann")
        },
    }


def playing_on(command):
    for name in UNFINISHED:
        command.run("resume", name, answers=any_answers(40))
    return {name: masked(command.json("show", name), "updated_at") for name in UNFINISHED}


def looking(command):
    def names(*filters):
        return [game["name"] for game in command.json("list", *filters)]

    def exported(game, form):
        return command.run("export", game, "--format", form).stdout

    views = ("unfinished-take5", "unfinished-take5 --as 1", "unfinished-match15")
    forged = logs()["take5"].read_bytes().replace(b'"turn":3', b'"turn":4')
    (command.folder / "forged.jsonl").write_bytes(forged)
    return {
        "list": [names(), names("--game", "match15", "--limit", 2), names("--status", "playing", "--player", "ann")],
        "show": {view: command.json("show", *view.split()) for view in (*views, "take5 --turn 0", "tie --turn 7")},
        "log": {view: events(command, *view.split()) for view in (*views, "abandoned")},
        "audit": {game: command.json("audit", game) for game in ("tie", "hinted")},
        "faults": shape(json.loads(command.run("audit", "--log", "forged.jsonl", "--json", status=1).stdout)),
        "scores": {game: exported(game, "scores") for game in ("tie", "take5")},
        "csv": {game: list(csv.DictReader(exported(game, "csv").splitlines()))[:6] for game in ("tie", "hinted")},
        "json": {game: shape(json.loads(exported(game, "json"))) for game in ("tie", "take5")},
        "review": shape(command.json("review", "hinted", "--seat", 1)),
        "stats": shape(command.json("stats", "ann")),
    }


def moving(command):
    (command.folder / "deck.txt").write_text("\n".join(map(str, range(104, 0, -1))))
    steps = (
        "new take5 --name a --seats ann,bot:greedy --seed 1 --rules official --deals 2 --target 30",
        "move a --seat 1 --turn 1 65",
        "abandon a",
        "new take5 --name b --seats ann,bo --seed 2 --deck deck.txt",
        "new take5 --name c --seed 3 --tactics",
        "new match15 --name d --seed 4",
        "move d --seat 1 s",
    )
    fork = command.json("fork", "take5", "--turn", 3, "--name", "e", "--seats", "cy,di,ed")
    return {
        **{step: masked(command.json(*step.split()), *FRESH) for step in steps},
        "fork": masked(fork, *FRESH, "commitment") | {"parent": fork["parent"]},
        "exit statuses": {
            words: _exit_status(command.run(*words.split(), status=None))
            for words in ("move b --seat 1 1", "move b --seat 1 --turn 2 104", "show nothing", "show", "resume b")
        },
    }


def _exit_status(done):
    return done.returncode if hasattr(done, "returncode") else done.exit_code


def seeded_bots(command):
    seats = "bot:random,bot:greedy,bot:random,bot:greedy"
    seen = {}
    for setup in ("match15 --seed 7", "take5 --seed -8", "take5 --seed 9 --rules official --deals 2 --tactics"):
        seen[setup] = moves_of(command, command.json("new", *setup.split(), "--seats", seats)["id"])
    for kind in ("match15", "take5"):
        figures = command.json("simulate", kind, "--seats", seats, "--games", 8, "--seed", 1, "--workers", 1)
        seen[f"simulate {kind}"] = json.loads(json.dumps(masked(figures, "ms_per_move")), parse_float=_rounded)
    return seen


def _rounded(number):
    return round(float(number), 6)


def outside_bot(command):
    """The bot answers every line that it gets, so it would be derailed by any line that is not a question."""
    (command.folder / "first.py").write_text(FIRST_MOVE_BOT)
    setups = {
        "take5": "--rules official --deals 1 --seats bot:first,bot:greedy",
        "match15": "--seats bot:greedy,bot:first,bot:greedy,bot:greedy",
    }
    seen = {}
    for kind, setup in setups.items():
        bot = f"first={shlex.join((sys.executable, 'first.py', 'heard.jsonl'))}"
        command.run("play", kind, *setup.split(), "--name", f"bot-{kind}", "--seed", 5, "--bot", bot)
        lines = (command.folder / "heard.jsonl").read_text().splitlines()
        seen[kind] = [masked(json.loads(line), *FRESH) for line in lines]
    return seen
