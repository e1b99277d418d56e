"""Asking a person. `play`, `resume` and `join` all ask through here, so a pipe works like a keyboard."""

import atexit
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import filterfalse

from gamestore.errors import MoveError
from gamestore.game import AnyGame, Lines
from gamestore.play.decisions import plain_answer
from gamestore.play.views.screens import ends_with
from gamestore.play.views.visibility import Question
from gamestore.sequences import among, each, until
from gamestore.text import wrapped

from .output import Terminal

LONGEST_ANSWER = 1_000
PROMPT = "> "
KEYS = "Type ? for the rules, h for a hint, or q to save and leave."
KEYS_WITH_TAKE_BACK = "Type ? for the rules, h for a hint, u to take back, or q to save and leave."


class Leave(Exception):  # noqa: N818
    """The player typed q, or the input ended."""


class TookBack(Exception):  # noqa: N818
    """The player took back a move, so the question is gone."""


def next_line(readline: Callable[[int], str]) -> str:
    """Empty at the end of the input."""
    line = readline(LONGEST_ANSWER)
    if _is_cut_short(line):
        # The rest of an overlong line must not be taken for the next answers.
        until(lambda: not _is_cut_short(readline(LONGEST_ANSWER)))
    return line


def edited_line() -> str:
    """The arrows edit the line. There is no history, which would show the next player a hidden card."""
    if sys.platform != "win32":
        with suppress(ImportError):
            import readline

            readline.set_auto_history(False)
    try:
        return input(PROMPT)[:LONGEST_ANSWER] + "\n"
    except EOFError:
        return ""


@cache
def restore_terminal_at_exit() -> None:
    """For a thread that may still be editing a line by then, with the terminal's echo off."""
    if sys.platform != "win32":
        import termios

        usual = termios.tcgetattr(sys.stdin)

        def restore() -> None:
            with suppress(termios.error):  # the terminal has closed
                termios.tcsetattr(sys.stdin, termios.TCSANOW, usual)

        atexit.register(restore)


def _cannot_take_back() -> None:
    raise MoveError("A move cannot be taken back here.")


class Keyboard:
    def __init__(
        self, terminal: Terminal, game: AnyGame, typed_line: Callable[[], str] | None = None, keys: str = KEYS
    ) -> None:
        self._keys = keys
        self._typed_line = typed_line or (
            edited_line if terminal.interactive else lambda: next_line(sys.stdin.readline)
        )
        self._terminal = terminal
        self._game = game
        self._last_said: Lines = ()

    def say(self, *lines: str) -> None:
        self._terminal.tell(*lines, paint=self._game.wording.paint)
        self._last_said = lines or self._last_said

    def explain_keys(self) -> None:
        if self._terminal.interactive:
            self._terminal.say(self._keys)

    def ask(
        self,
        question: Question,
        refusal: Callable[[str], str],
        hint: Callable[[], Lines],
        board: Lines = (),
        take_back: Callable[[], None] = _cannot_take_back,
    ) -> str:
        """One of the question's moves. Anything else gets an answer of its own, and the question again."""

        def attempt() -> str | None:
            typed = self._read()
            answer = plain_answer(typed)
            if answer in question.moves:
                return answer
            if answer in ("?", "help"):
                self.say(*self._game.wording.rules.splitlines(), self._keys)
                if self._terminal.interactive:
                    self.say("Press Enter to see the cards again.")
            elif answer in ("h", "hint"):
                self.say(*hint())
            elif answer in ("u", "undo"):
                self._try(take_back)
            elif not answer and self._terminal.interactive:
                self.say(*filterfalse(among(question.prompt), board), *question.prompt[:-1])
            elif not answer:
                self._terminal.note(f"Nothing was typed. {self._keys}")
            else:
                each(self._terminal.note, wrapped(refusal(typed.strip()), self._terminal.columns))
            self.say(*question.prompt[-1:])
            return None

        if not ends_with(self._last_said, question.prompt):
            self.say(*question.prompt)
        answer = until(attempt)
        self._last_said = ()
        return answer

    @contextmanager
    def in_private(self, name: str, board: Lines) -> Iterator[None]:
        """On a screen that leaves nothing in the scrollback for the next player."""
        self._terminal.tell("", f"Pass the keyboard to {name}, then press Enter.")
        self._read()
        with self._terminal.own_screen():
            self.say(*board)
            yield

    def _try(self, take_back: Callable[[], None]) -> None:
        try:
            take_back()
        except MoveError as refused:
            each(self._terminal.note, wrapped(str(refused), self._terminal.columns))
        else:
            raise TookBack

    def _read(self) -> str:
        line = self._typed_line()
        if not line or plain_answer(line) in ("q", "quit"):
            raise Leave
        return line


def _is_cut_short(line: str) -> bool:
    return len(line) == LONGEST_ANSWER and not line.endswith("\n")
