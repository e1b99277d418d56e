"""The real command on a pseudo-terminal of 80 columns and 24 lines."""

import re
import signal

import pytest

from gamestore.cli.terminal.output import MAIN_SCREEN, PRIVATE_SCREEN
from gamestore.play.creation import Plan
from tests.console import Console, duel_deck, match15_deck
from tests.support import COMMAND, play_on

pytestmark = pytest.mark.slow

pexpect = pytest.importorskip("pexpect")
termios = pytest.importorskip("termios")

ESCAPE = re.compile(r"\033\[[0-9;?]*[A-Za-z]")
RIGHT, LEFT, DOWN, HOME, END = "\033[C", "\033[D", "\033[B", "\033[H", "\033[F"


@pytest.fixture
def console(tmp_path):
    return Console(tmp_path)


@pytest.fixture
def spawn(cli):
    children = []

    def start(*words, **more):
        env = {name: value for name, value in cli.env.items() if name not in ("COLUMNS", "LINES")}
        env |= {"TERM": "xterm", **more}
        child = pexpect.spawn(
            COMMAND, list(words), cwd=cli.folder, env=env, dimensions=(24, 80), encoding="utf-8", timeout=60
        )
        child.delaybeforesend = None
        children.append(child)
        return child

    yield start
    for child in children:
        child.close(force=True)


def until(child, text):
    child.expect_exact(text)
    return child.before


def answer(child, typed):
    """Type at the next prompt. Gives what came before it."""
    child.expect(r"(?:\n|\?1049l)> ")
    child.sendline(typed)
    return child.before


def finish(child, status=0):
    rest = child.read()
    assert child.wait() == status
    assert "Traceback" not in rest
    return rest


def plain(text):
    return ESCAPE.sub("", text).splitlines()


def test_match15_is_played_in_colour_until_ctrl_c_saves_it(spawn, console):
    child = spawn("play", "match15", "--name", "m", "--deck", console.deck(match15_deck("4R", "9R", "1G 12P 12O 5G")))
    opening = answer(child, "?")
    assert "Type ? for the rules" in opening and "\033[41m4R\033[0m" in opening
    assert "The game ends after five rounds" in answer(child, "S")
    assert "swaps the card [\033[41m9R\033[0m] from the queue." in until(child, "\n> ")
    child.sendintr()
    assert "The game is saved. To go on: gamestore resume m" in finish(child, 130)
    assert console.json("show", "m")["turn"] >= 1


def test_a_whole_game_of_take5_fits_80_columns_and_respects_no_color(spawn, console):
    deck = console.deck((*range(95, 105), *range(1, 35)))
    child = spawn("play", "take5", "--deck", deck, NO_COLOR="1")
    screen = "".join(answer(child, typed) for typed in ("1", *map(str, range(95, 105)))) + finish(child)
    assert "Game over." in screen and "\033" not in screen
    assert [line for line in screen.splitlines() if len(line) > 80] == []
    ending = screen.split("Game over.")[1]
    assert "gamestore review" in ending and "gamestore replay" in ending and "secret" not in ending


def test_up_types_nothing_and_enter_draws_the_cards_again(spawn, console):
    pytest.importorskip("readline")
    child = spawn("play", "take5", "--seats", "ann,bot:greedy", "--deck", console.deck(duel_deck()))
    answer(child, "?")
    answer(child, "\033[A")
    drawn = answer(child, "q")
    assert "Row 4" in drawn and "29(1)" in drawn and "^[" not in drawn and "bull heads" not in drawn
    finish(child)


def test_people_who_share_a_keyboard_see_only_their_own_hands(spawn, console):
    child = spawn("play", "take5", "--seats", "ann,bo", "--deck", console.deck(duel_deck()))
    shared = ""
    for name, card, own, other in (("ann", "21", "29(1)", "69(1)"), ("bo", "61", "69(1)", "29(1)")):
        shared += until(child, f"Pass the keyboard to {name}")
        shared += answer(child, "") + until(child, PRIVATE_SCREEN)
        private = answer(child, card) + until(child, MAIN_SCREEN)
        assert own in private and other not in private
    shared += answer(child, "")
    assert "Turn 1: ann plays 21, bo plays 61." in shared
    assert "29(1)" not in shared and "69(1)" not in shared
    until(child, "which card do you play in turn 2?")
    until(child, "> ")
    child.sendeof()
    assert "The game is saved." in finish(child).split(MAIN_SCREEN)[1]


def test_the_replay_steps_jumps_autoplays_and_gives_the_terminal_back(spawn, writer):
    play_on(writer, writer.create(Plan(game="match15", name="m")).after)
    child = spawn("replay", "--delay", "0.01")
    for keys, turn in (("", 0), (RIGHT, 1), ("n", 2), (LEFT, 1), (END, 20), (HOME, 0), ("17\r", 17), ("a", 20)):
        child.send(keys)
        until(child, f"m: turn {turn} of 20")
    child.send("q")
    assert "\033[?1049l" in finish(child)
    assert termios.tcgetattr(child.child_fd)[3] & termios.ICANON


def test_a_wide_table_puts_its_last_column_underneath(spawn, writer):
    writer.create(Plan(game="take5"))
    *_, row, scores = plain(finish(spawn("list")))
    assert "playing" in row and len(row) <= 80
    assert scores == "     Player 1: 0, bot:greedy: 0, bot:greedy: 0, bot:greedy: 0"


def test_simulate_shows_progress_and_stops_at_ctrl_c(spawn):
    child = spawn("simulate", "take5", "--games", "5000", "--workers", "1")
    until(child, "Simulating")
    child.expect(r"\d:\d\d:\d\d")
    child.sendintr()
    assert "\033[?25h" in finish(child, 130), "the cursor is shown again"


def test_a_review_shows_progress_and_stops_at_ctrl_c(spawn, console):
    console.run("new", "take5", "--deals", 40, "--seats", "bot:random,bot:greedy")
    child = spawn("review", "last")
    child.expect(r"Reviewing[^%]* [2-9]%")
    child.sendintr()
    assert "\033[?25h" in finish(child, 130), "the cursor is shown again"


@pytest.mark.parametrize(("ending", "status"), [("q", 0), ("\x03", 130), (None, 143)])
def test_the_screen_gives_the_terminal_back_however_it_ends(ending, status, spawn):
    child = spawn("play", "take5", "--screen", NO_COLOR="1")
    drawn = until(child, "which card do you play")
    codes = {code for codes in re.findall(r"\033\[([0-9;]*)m", drawn) for code in codes.split(";")}
    assert codes <= {"", "0", "1", "2", "7", "39", "49"}
    if ending:
        child.send(ending)
    else:
        child.kill(signal.SIGTERM)
    rest = finish(child, status)
    assert "\033[?25h" in rest and "\033[?1003l" in rest and "The game is saved." in rest.split("\033[?1049l")[-1]
    assert termios.tcgetattr(child.child_fd)[3] & termios.ICANON
