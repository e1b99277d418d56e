"""A game from another package works everywhere, and a broken one costs only a warning.

Nothing needs to be installed: a folder on `PYTHONPATH` holds what pip would write.
"""

import csv
import json
import os
import subprocess
import sys
import tomllib
from importlib.metadata import EntryPoint
from inspect import signature

import click
import pytest
from msgspec.structs import replace

import gamestore
from gamestore.cli import main
from gamestore.cli.play.setup_options import OF_A_GAME, SetupCommand, given_options
from gamestore.contract import check_game, plugins
from gamestore.contract.declarations import RESERVED
from gamestore.contract.guards import guarded_game
from gamestore.game import Option
from gamestore.games import GAMES
from gamestore.play.creation import Plan
from gamestore.play.decisions import Timeout
from gamestore.play.replay import ledger
from gamestore_duel import DUEL
from tests.console import Console
from tests.support import COMMAND, ROOT, played
from tests.web.server.serving import Served

EXAMPLE = ROOT / "docs/examples/duel"
PROJECT = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]


def write_package(folder, name, games):
    info = folder / f"{name.replace('-', '_')}-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("\n".join([f"[{plugins.GROUP}]", *map(" = ".join, games.items())]))


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """New processes find the example, and a package that fails as it is imported."""
    site = tmp_path / "site"
    site.mkdir()
    write_package(site, PROJECT["name"], PROJECT["entry-points"][plugins.GROUP])
    write_package(site, "noisy", {"noise": "noisy:GAME"})
    (site / "noisy.py").write_text("print('Loading'); raise SystemExit('no sound card')")
    monkeypatch.setenv("PYTHONPATH", f"{site}{os.pathsep}{EXAMPLE}")
    monkeypatch.setenv("GAMESTORE_DB", str(tmp_path / "games.db"))


@pytest.fixture
def console(tmp_path, monkeypatch):
    monkeypatch.setitem(GAMES, "duel", DUEL)
    return Console(tmp_path)


@pytest.fixture
def play(console):
    """Ann holds 2 and 9, and Bo 4 and 7."""
    setup = ("--name", "g", "--turns", 2, "--seats", "ann,bo", "--deck", console.deck([2, 9, 4, 7]))
    return console.lines("play", "duel", *setup, answers=[9, 7, "junk", 2, 4])


def test_it_plays(console, play):
    assert [line for line in play if line.endswith("hits.")] == ["ann hits.", "bo hits."]
    assert console.json("show", "g")["winners"] == [1, 2]
    assert console.json("show", "g", "--turn", 1)["scores"] == [1, 0]


def test_it_replays(console, play):
    assert console.lines("replay", "g", "--from", 1, "--to", 1) == ["Which of 2 9?", "Which of 4 7?", "ann hits."]


def test_it_audits(console, play):
    (game,) = console.json("audit", "g")["games"]
    assert game["ok"]
    assert [(line["turn"], line["seat"], line["cards"]) for line in game["ledger"]] == [
        (1, 1, ["9", "7"]),
        (2, 2, ["2", "4"]),
    ]


def test_it_exports_and_imports(console, play):
    assert console.lines("export", "g")[1:] == ["Player_1 = 1.0;", "Player_2 = 1.0;", "Player 1 and Player 2 win!"]
    rows = csv.DictReader(console.lines("export", "g", "--format", "csv"))
    assert [row["player"] for row in rows if row["points"]] == ["ann", "bo"]
    assert "ann hits." in console.run("export", "g", "--format", "html").stdout
    console.run("export", "g", "--format", "log", "-o", "g.jsonl")
    console.run("--db", "other.db", "import", "g.jsonl")
    assert console.json("--db", "other.db", "show", "g")["scores"] == [1, 1]


def test_it_forks_and_is_counted(console, play):
    console.run("fork", "g", "--turn", 0, "--name", "other-way", "--seats", "ann,bot:random")
    console.run("resume", "other-way", answers=[2, 9])
    assert [(row["game"], row["games"]) for row in console.json("stats", "ann")] == [("duel", 2)]


def test_the_random_bot_stands_in_for_the_timer(writer, monkeypatch):
    monkeypatch.setitem(GAMES, "duel", replace(DUEL, bots={}))
    stream = writer.create(Plan(game="duel", turn_seconds=5)).after
    assert list(GAMES["duel"].bots) == ["random"]
    assert [event.type for event in writer.execute(stream, Timeout(1, "1-card")).events] == ["timed_out", "thrust"]


@pytest.mark.parametrize("fails", [False, True], ids=["left out", "raises"])
def test_its_stored_games_outlast_a_bad_upgrade_and_stop_nothing(console, play, monkeypatch, fails):
    console.run("new", "take5", "--name", "ours", "--seats", "bot:greedy,bot:random")
    GAMES["duel"] = replace(DUEL, follow=lambda _: 1 / 0)
    if not fails:
        del GAMES["duel"]
    audited = json.loads(console.run("audit", "--json", status=None).stdout)["games"]
    assert {game["name"]: game["status"] for game in audited} == {"g": "unsupported", "ours": "finished"}
    assert ("ZeroDivisionError" if fails else "not installed") in console.refusal("show", "g")
    for command in ("list", "stats", "standings", "reindex", "list", "stats", "standings", "receipts"):
        console.run(command, status=None)
    monkeypatch.setitem(GAMES, "duel", DUEL)
    console.run("reindex")
    assert console.json("audit")["ok"]


def test_an_option_of_two_words_is_a_flag_with_a_hyphen(console, monkeypatch):
    monkeypatch.setitem(GAMES, "duel", replace(DUEL, options=(*DUEL.options, Option("sudden_death", "One hit."))))
    assert console.json("new", "duel", "--sudden-death")["options"]["sudden_death"] is True


def test_it_is_served(console, installed):
    with Served(console.folder / "served.db") as served:
        assert "duel" in [kind["name"] for kind in served.api("GET", "/catalogue")["kinds"]]
        created = served.create("duel", options={"turns": 1}, deck=["9", "4"])
        with served.connect(created["invites"]["1"]) as seat:
            seat.answer("ready")
            assert seat.until(lambda state: state["question"])["view"]["hand"] == [9]
            seat.answer("9")
            assert seat.until(lambda state: state["receipt"])["game"]["winners"] == [1]
        assert console.json("--server", served.url, "audit", created["id"])["ok"]
        assert served.errors.count("Warning") == 1

        table = console.json("--server", served.url, "open", "duel", "--people", 1, "--seats", "bot:random")
        del GAMES["duel"]
        assert "'duel' is not installed" in console.refusal("join", table["link"], "--name", "zed")
        assert "zed" not in json.dumps(served.api("GET", f"/tables/{table['id']}"))
        assert "'duel' is not installed" in console.refusal("--server", served.url, "show", created["id"])


def test_workers_know_it_and_a_broken_one_gets_one_warning(installed):
    words = ["simulate", "duel", "--games", "4", "--workers", "2", "--json"]
    done = subprocess.run([COMMAND, *words], capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["games"] == 4
    assert done.stderr.splitlines() == [
        "Warning: the game 'noise' of the package noisy is left out. It raises SystemExit: no sound card."
        " Upgrade or uninstall that package."
    ]


def test_the_library_knows_it_even_where_warnings_are_errors(installed):
    code = "import gamestore; print(gamestore.start('duel', turns=2).moves(1), gamestore.start('take5').turn)"
    done = subprocess.run([sys.executable, "-Werror", "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.count("'") == 4 and done.stderr.count("Warning") == 1


class Entry(EntryPoint):
    def load(self):
        return PLUGINS[self.name][0]


def with_option(*fields, **more):
    return replace(DUEL, options=(Option(*fields, **more),))


PLUGINS = {
    "a function": (with_option, "must be a gamestore.game.Game, and is a function"),
    "nothing": (None, "is a NoneType"),
    "our name": (replace(DUEL, name="take5"), "already a game called 'take5'"),
    "a path for a name": (replace(DUEL, name="../duel"), "must be a word"),
    "our flag": (with_option("seats", "Chairs."), "'seats' has a name that gamestore itself uses"),
    "no flag": (with_option("two words", "Which."), "must be a word"),
    "a number for help": (with_option("turns", 5), "Expected `str`"),
    "a legend that is not JSON": (replace(DUEL, legend={"draw": print}), "TypeError"),
    "our field": (replace(DUEL, view=lambda *_: Option("a", "b")), "may not have the fields ['name']"),
    "no start": (replace(DUEL, with_defaults=dict), "KeyError: 'turns'"),
    "control codes": (replace(DUEL, initial=lambda _: sys.exit("a\n\x1b[2J")), r"a\n\x1b[2J"),
}


@pytest.fixture
def install(monkeypatch):
    def install(*entries):
        return tuple(filter(None, map(plugins._install, entries)))

    before = dict(GAMES)
    yield install
    GAMES.clear()
    GAMES.update(before)


@pytest.mark.parametrize("name", PLUGINS)
def test_a_bad_plugin_is_left_out_and_a_good_one_is_not(install, name):
    ours = dict(GAMES)
    (warning,) = install(Entry(name, "bad:GAME", plugins.GROUP), EntryPoint("z", "gamestore_duel:DUEL", plugins.GROUP))
    assert PLUGINS[name][1] in warning and warning.isprintable()
    assert {**ours, "duel": guarded_game(DUEL)} == GAMES


@pytest.mark.parametrize("group", ["console_scripts", plugins.GROUP])
def test_a_malformed_list_of_entry_points_stops_no_other_package(install, tmp_path, monkeypatch, group):
    write_package(tmp_path, "good", {"duel": "gamestore_duel:DUEL"})
    write_package(tmp_path, "sloppy", {})
    (tmp_path / "sloppy-1.0.dist-info/entry_points.txt").write_text(f"[{group}]\nno equals sign")
    monkeypatch.syspath_prepend(tmp_path)
    warnings = plugins.install.__wrapped__()
    assert ["sloppy" in warning for warning in warnings] == [True] * (group == plugins.GROUP) and "duel" in GAMES


def test_a_database_is_made_beside_a_malformed_list_of_entry_points(tmp_path):
    write_package(tmp_path, "sloppy", {})
    (tmp_path / "sloppy-1.0.dist-info/entry_points.txt").write_text("[console_scripts]\nno equals sign")
    words = (COMMAND, "--db", str(tmp_path / "games.db"), "new", "take5", "--seats", "ann,bo")
    done = subprocess.run(words, env={**os.environ, "PYTHONPATH": str(tmp_path)}, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_new_version_or_an_edited_expert_is_a_new_edition(install, tmp_path, monkeypatch):
    def edition():
        GAMES.pop("duel", None)
        assert plugins.install.__wrapped__() == ()
        return plugins.edition.__wrapped__("duel")

    write_package(tmp_path, "wise", {"duel": "wise_duel:GAME"})
    source, metadata = tmp_path / "wise_duel.py", tmp_path / "wise-1.0.dist-info/METADATA"
    source.write_text(
        "from msgspec.structs import replace\nfrom gamestore_duel import DUEL\n"
        "GAME = replace(DUEL, appraise=lambda *given: ())"
    )
    monkeypatch.syspath_prepend(tmp_path)
    first, again = edition(), edition()
    os.utime(source, (1, 1))
    edited = edition()
    metadata.write_text(metadata.read_text().replace("1.0", "1.1"))
    assert first == again and len({first, edited, edition()}) == 3


def test_a_missing_module_is_named(install):
    (warning,) = install(EntryPoint("gone", "no_such_module:GAME", plugins.GROUP))
    assert "No module named 'no_such_module'" in warning


def test_two_games_may_share_an_option(install, monkeypatch):
    monkeypatch.setitem(PLUGINS, "shares", (with_option("deals", "How many.", most=3), ""))
    assert install(Entry("shares", "good:GAME", plugins.GROUP)) == () and "duel" in GAMES


def test_every_name_that_an_option_could_clash_with_is_reserved_or_gives_way(plug_in):
    keywords = {name for call in (gamestore.start, gamestore.simulate) for name in signature(call).parameters}
    assert "seats" in keywords and keywords - {"options"} <= RESERVED
    commands = [main.gamestore.get_command(None, name) for name in main.COMMANDS]
    commands = [command for command in commands if isinstance(command, SetupCommand)]
    own = [one for command in commands for one in command.params]
    flags = [flag for one in own if isinstance(one, click.Option) for flag in one.opts if flag.startswith("--")]
    later = {*(one.name for one in own), *(flag[2:].replace("-", "_") for flag in flags)} - RESERVED
    assert "screen" in later
    plug_in(options=(*DUEL.options, *(Option(name, "Older than the flag.", most=9) for name in later)))
    typed = [word for name in later for word in (f"--{name.replace('_', '-')}", "7")]
    for command in commands:
        parsed = command.make_context(None, ["duel", *typed], resilient_parsing=True).params
        assert given_options({k: v for k, v in parsed.items() if k.startswith(OF_A_GAME)}) == dict.fromkeys(later, 7)
    play = main.gamestore.get_command(None, "play")
    assert play.make_context(None, ["take5", "--screen"]).params["screen"]
    assert play.make_context(None, ["duel", "--own-screen"]).params["screen"]


def test_an_option_that_take5_gained_later_keeps_its_values(plug_in):
    plug_in(options=(Option("logic", "Which.", ("old", "new")),))
    play = main.gamestore.get_command(None, "play")
    assert play.make_context(None, ["duel", "--logic", "old"]).params[f"{OF_A_GAME}logic"] == "old"
    assert play.make_context(None, ["--logic", "take5"]).params[f"{OF_A_GAME}logic"] is True


def stops(*_):
    raise StopIteration


def stops_in_turn_2(state):
    return stops() if state.turn == 1 else DUEL.follow(state)


@pytest.fixture
def plug_in(install, monkeypatch):
    def plug_in(**changes):
        GAMES.pop("duel", None)
        monkeypatch.setitem(PLUGINS, "changed", (replace(DUEL, **changes), ""))
        assert install(Entry("changed", "changed:GAME", plugins.GROUP)) == ()

    return plug_in


@pytest.mark.parametrize(
    "changes", [{"follow": stops_in_turn_2}, {"evolve": stops}, {"moves": stops}, {"bots": {"random": stops}}]
)
def test_its_stop_iteration_shortens_no_game_and_no_check(plug_in, changes):
    plug_in(**changes)
    with pytest.raises(RuntimeError, match=r"duel\..* raised StopIteration"):
        gamestore.simulate("duel", games=2)
    with pytest.raises(RuntimeError, match="raised StopIteration"):
        check_game(replace(DUEL, **changes))


def test_stop_iteration_in_an_answer_hides_no_move(plug_in, monkeypatch):
    plug_in()
    monkeypatch.setattr(DUEL.events[1], "answer", property(stops))
    with pytest.raises(RuntimeError, match="raised StopIteration"):
        gamestore.start("duel").moves(1)


def test_its_stop_iteration_shortens_no_replay_and_no_audit(plug_in, console, play):
    plug_in(wording=replace(DUEL.wording, narrate=stops))
    with pytest.raises(RuntimeError, match="narrate raised StopIteration"):
        console.run("replay", "g")
    plug_in(points=stops)
    with pytest.raises(RuntimeError, match="points raised StopIteration"):
        console.run("audit", "g")
    plug_in(follow=stops_in_turn_2)
    assert "duel.follow raised StopIteration" in console.refusal("show", "g")


def test_a_stuck_game_is_not_counted(plug_in):
    plug_in(follow=lambda _state: ())
    with pytest.raises(gamestore.GamestoreError, match="Game 1 is stuck"):
        gamestore.simulate("duel", games=1)


def test_a_bot_that_moves_illegally_is_named(plug_in):
    plug_in(bots={"greedy": lambda _view, moves, _seed: replace(moves[0], card=99)})
    with pytest.raises(gamestore.GamestoreError, match="bot:greedy chose a move that is not one of seat 2's"):
        gamestore.start("duel", seats=["ann", "bot:greedy"])


def without_cards(deals):
    """Duel with fixed hands."""
    return {
        "initial": lambda setup: replace(DUEL.initial(setup), hands=((1, 3, 5), (2, 4, 6))),
        "outcome": lambda state: replace(DUEL.outcome(state), deals=deals),
    }


def test_a_game_without_cards_must_count_a_deal_and_can_then_go_back(plug_in, console):
    with pytest.raises(AssertionError, match="without cards counts 1"):
        check_game(replace(DUEL, **without_cards(0)))
    plug_in(**without_cards(1))
    console.run("new", "duel", "--name", "g", "--seats", "bot:greedy,bot:random")
    assert [console.json("show", "g", "--turn", turn)["turn"] for turn in range(4)] == [0, 1, 2, 3]
    console.run("fork", "g", "--turn", 0)
    assert console.json("audit")["ok"]


def test_a_game_that_is_over_before_its_last_turn_ends_has_its_ledger_in_order(monkeypatch):
    def outcome(state):
        """Each turn has two hits, and the first of the last turn's ends the game."""
        return replace(DUEL.outcome(state), over=sum(state.scores) >= 2 * state.turns - 1)

    def follow(state):
        events = () if outcome(state).over else DUEL.follow(state)
        return events[:1] + events

    monkeypatch.setitem(GAMES, "duel", replace(DUEL, outcome=outcome, follow=follow))
    turns = [line.turn for line in ledger(played(Plan(game="duel")))]
    assert turns == sorted(turns) and turns[-1] == turns[-2] > turns[-3]
