import re
import subprocess
import sys

import pytest
from freezegun import freeze_time

from gamestore.cli.terminal.prompt import Keyboard
from gamestore.play.creation import Plan
from gamestore.play.decisions import Answer
from tests.console import BOTS, Console, duel_deck, match15_deck

QUESTION = "No Matches for Player 1, would you like to Discard(D/d) the card or swap (S/s)?"
DUEL_ANSWERS = [1, 61, *(card for turn in range(9) for card in (21 + turn, 62 + turn))]


@pytest.fixture
def console(tmp_path):
    return Console(tmp_path)


@pytest.fixture
def duel(console):
    return "take5", "--name", "duel", "--seats", "ann,bo", "--deck", console.deck(duel_deck())


def test_a_whole_game_of_take5_from_a_pipe(console, duel):
    lines = console.lines("play", *duel, "--scores", "end.txt", answers=DUEL_ANSWERS)
    # ann takes 10, then 20 to 24; bo takes 60 to 64, then 65 to 69.
    assert lines[-7:-3] == ["Game over. The fewest points win.", "  ann   14", "  bo    17", "ann wins!"]
    assert "This game is stacked: its first deal was chosen, not shuffled." in lines
    assert (console.folder / "end.txt").read_text() == "Scores:\nPlayer_1 = 14.0;\nPlayer_2 = 17.0;\nPlayer 1 wins!\n"
    assert not (console.folder / "game_score.txt").exists()


def test_match15_leaves_the_score_file_that_export_gives_and_audit_accepts(console):
    assert "Game over. The most points win." in console.lines("play", "match15", "--seed", 1, answers="ds" * 10)
    assert (console.folder / "game_score.txt").read_text() == console.run("export", "last").stdout
    assert console.json("audit", "--scores", "game_score.txt")["ok"]


@pytest.mark.parametrize(("color", "painted"), [("always", True), ("auto", False), ("never", False)])
def test_a_pipe_gets_colour_only_when_asked(console, color, painted):
    deck = console.deck(match15_deck("4R", "9R", "1G 12P 12O 5G"))
    output = console.run("--color", color, "play", "match15", "--deck", deck).stdout
    assert ("\033" in output) is painted
    assert ("\033[42m1G\033[0m \033[105m12P\033[0m \033[43m12O\033[0m" in output) is painted


def test_a_bad_answer_gets_a_reason_and_the_question_again(console):
    deck = console.deck(match15_deck("4R", "9R", "1G 12P 12O 5G"))
    done = console.run("play", "match15", "--deck", deck, answers=["x", "", "d" * 5000, "?", "q", "d"])
    assert done.stdout.splitlines().count(QUESTION) == 5
    assert done.stderr.count("is not an answer here; type D to discard or S to swap.") == 2
    assert "Nothing was typed. Type ? for the rules" in done.stderr
    assert "Match 15: make 15 with a card on the table." in done.stdout
    assert console.json("show", "last")["turn"] == 0


def test_a_row_is_asked_for_under_official_rules(console, duel):
    done = console.run("play", *duel, "--rules", "official", answers=[1, 61, 5, 3])
    assert done.stderr == "'5' is not a row; answer 1, 2, 3 or 4.\n"
    assert console.json("show", "duel")["rows"] == [[10], [20], [1], [60, 61]]


@pytest.mark.parametrize("leaving", [["q"], []], ids=["q", "the end of input"])
def test_resume_goes_on_in_the_middle_of_a_turn(console, duel, leaving):
    left = console.lines("play", *duel, answers=[*DUEL_ANSWERS[:3], *leaving])
    assert left[-1] == "The game is saved. To go on: gamestore resume duel"
    resumed = console.lines("resume", answers=DUEL_ANSWERS[3:])
    assert "After turn 1:" in resumed
    assert next(line for line in resumed if line.endswith("?")) == "bo, which card do you play in turn 2?"
    assert console.json("show", "duel")["scores"] == [14, 17]
    assert "duel is finished" in console.run("resume", "duel", status=1).stderr


def test_the_way_back_can_be_pasted_whatever_the_name_and_database(console):
    lines = console.lines("--db", "my games.db", "play", "take5", "--name", "it's; odd")
    assert re.fullmatch(r".*: gamestore --db '.*my games\.db' resume [0-9a-f]{16}", lines[-1])


def test_an_answer_to_a_question_settled_elsewhere_is_not_used(console, duel, writer, monkeypatch):
    ask = Keyboard.ask

    def overtaken(*arguments):
        monkeypatch.setattr(Keyboard, "ask", ask)
        writer.execute(writer.load(writer.find("duel")).stream, Answer(1, "22"))
        return ask(*arguments)

    monkeypatch.setattr(Keyboard, "ask", overtaken)
    assert "settled elsewhere" in console.run("play", *duel, answers=[21]).stderr
    assert console.json("show", "duel", "--as", 1)["choice"] == 22


def test_new_and_move_play_without_a_keyboard(console, duel):
    (game_id,) = console.lines("new", *duel)
    assert console.lines("move", game_id[:8], "--seat", 2, 61) == ["Turn 1: waiting for ann (seat 1)."]
    after = console.json("move", "duel", "--seat", 1, "--turn", 1, 21)
    assert (after["turn"], after["rows"], after["waiting_for"]) == (1, [[10], [20, 21], [55], [60, 61]], [1, 2])


def test_abandoning_is_an_event_and_ends_the_game(console, duel):
    console.run("new", *duel)
    assert console.json("abandon", "duel")["status"] == "abandoned"
    assert [event["type"] for event in console.events("duel")[-2:]] == ["game_abandoned", "secret_shown"]
    assert "abandoned" in console.refusal("move", "duel", "--seat", 1, 21)
    assert "no unfinished game" in console.refusal("resume")


def test_a_seed_gives_these_deals_and_bot_moves_on_any_machine(console):
    assert console.json("new", "take5", "--seats", BOTS, "--seed", 7, "--deals", 2)["scores"] == [55, 27, 18, 23]
    assert console.json("new", "match15", "--seats", BOTS, "--seed", 7)["table"] == ["6G", "8G", "4G", "2G"]


def test_times_are_utc_whatever_the_local_zone(console, duel):
    console.run("list")
    with freeze_time("2031-03-04 23:30:00.125-05:00") as clock:
        console.run("new", *duel)
        clock.tick(90)
        console.run("move", "duel", "--seat", 1, 21)
    times = [event["at"] for event in console.events("duel")]
    assert times == ["2031-03-05T04:30:00.125Z"] * 3 + ["2031-03-05T04:31:30.125Z"]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("play chess", "choose match15 or take5"),
        ("new take5 --seats a,b,c,d,e,f,g,h,i,j,k", "2 to 10 seats, not 11"),
        ("new match15 --seats a,b", "4 seats, not 2"),
        ("new take5 --seats a,a", "'a' has two seats"),
        ("new take5 --seats a,,b", "cannot be empty"),
        ("new take5 --seats a,b\033[2J", "printable"),
        ("new take5 --seats a,bot:gredy", "There is no 'bot:gredy'"),
        ("play take5 --seats a,bot:mine", "--bot NAME=COMMAND"),
        ("new take5 --name duel", "already a game called 'duel'"),
        ("new take5 --name last", "newest game"),
        ("new take5 --deals 0", "from 1 to 1,000"),
        ("new match15 --tactics", "no option 'tactics'"),
        (f"new take5 --seed {2**64}", "A seed runs"),
        ("new take5 --deck missing.txt", "missing.txt"),
        ("new take5 --seats a,b --deck doubled.txt", "23 twice"),
        ("new match15 --deck short.txt", "lacks 13P"),
        ("play match15 --scores no/folder/scores.txt", "scores.txt"),
        ("play match15 --scores games.db", "the database itself"),
        ("move duel --seat 1 61", "'61' is not a card in your hand"),
        ("move duel --seat 3 21", "no seat 3"),
        ("move duel --seat 1 --turn 2 21", "is 1, not 2"),
        ("move nothing --seat 1 21", "no game 'nothing'"),
        ("show duel --turn 1", "no turn 1"),
        ("show duel --as 0", "no seat 0"),
        ("replay duel --from 4", "no turn 4"),
        ("export duel --format log", "--reveal"),
        ("export duel -o no/folder/scores.txt", "scores.txt"),
        ("fork duel --turn 0", "unfinished"),
        ("review duel", "name a seat"),
        ("simulate take5 --seats ann,bot:greedy --save", "Only bots"),
        ("stats nobody", "'nobody' has finished no game"),
    ],
)
def test_bad_input_gets_one_sentence_and_stores_nothing(console, writer, words, reason):
    writer.create(Plan(game="take5", name="duel", seats=("ann", "bo"), decks=(duel_deck(),)))
    (console.folder / "doubled.txt").write_text(" ".join(map(str, [*range(1, 24), 23])))
    (console.folder / "short.txt").write_text(" ".join(match15_deck("4R", "9R", "1G 12P 12O 5G")[:-1]))
    before = console.json("list", "--simulated"), sorted(console.folder.iterdir())
    assert reason in console.refusal(*words.split(" "))
    assert (console.json("list", "--simulated"), sorted(console.folder.iterdir())) == before


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("audti", "Did you mean 'audit'?"),
        ("replai", "Did you mean one of: 'play', 'replay'?"),
        ("play", "Missing argument"),
        ("new take5 --turn-seconds 5", "Only a server keeps time"),
        ("replay last --from 3 --to 2", "comes before"),
        ("list --limit 0", "not in the range"),
        ("replay last --delay nan", "not a number of seconds"),
        ("play take5 --bot-timeout nan", "not a number of seconds"),
    ],
)
def test_wrong_usage_exits_with_2(console, words, reason):
    assert reason in console.run(*words.split(), status=2).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX shell")
@pytest.mark.parametrize("closing", ["<&-", ">&-", "2>&-"])
@pytest.mark.slow
def test_a_closed_stream_is_taken_as_an_empty_one(cli, closing):
    for words in (("play", "take5", "--name", "quiet"), ("audit",)):
        command = ["sh", "-c", f'"$@" {closing}', "sh", *cli.words(*words)]
        done = subprocess.run(command, input="", capture_output=True, text=True, env=cli.env, timeout=60)
        assert (done.returncode, done.stderr) == (0, "")
    assert cli.json("show", "quiet")["waiting_for"] == [1]


def test_a_repeated_last_pick_is_not_played_as_a_card(console):
    view = console.json("new", "take5", "--logic", "--name", "g", "--seats", "ann,bot:greedy")
    for _ in range(10):
        pick = ("move", "g", "--seat", 1, "--turn", 1, "--ask", "pick", view["pool"][0])
        view = console.json(*pick)
    assert "asked for 'card', not 'pick'" in console.refusal(*pick)
    assert console.json("show", "g")["events"] == view["events"]
