"""Playing on a server, in lines."""

import sys
from functools import partial
from io import FileIO
from itertools import chain
from threading import Thread

from more_itertools import first, repeatfunc

from gamestore.errors import GamestoreError, InputError
from gamestore.game import AnyGame, Lines
from gamestore.play.decisions import plain_answer
from gamestore.play.views.visibility import Question
from gamestore.sequences import each, until
from gamestore.web.client.cross_check import SeenByClient, game_of, steps_of
from gamestore.web.client.rest import Client
from gamestore.web.protocol.messages import State

from ..terminal.output import Terminal
from ..terminal.prompt import PROMPT, Keyboard, edited_line, next_line, restore_terminal_at_exit
from .attending import Attending, DealtInError, typed_now
from .remote_bot import RemoteBot
from .remote_seat import QuestionGoneError, RemoteSeat, waiting_line


class RemotePlay(RemoteSeat):
    def __init__(
        self,
        terminal: Terminal,
        game: AnyGame,
        client: Client,
        game_id: str,
        word: str | None,
        bot: RemoteBot | None = None,
        attending: Attending | None = None,
    ) -> None:
        super().__init__(client, game_id, word)
        self.has_person = bot is None
        self._terminal, self._game, self._bot = terminal, game, bot
        self._keyboard = Keyboard(terminal, game, self._typed_line)
        self._attending = attending
        self._has_read = False
        self._is_at_prompt = False
        self._asked: Question
        self._told_waiting = ""

    def play(self) -> SeenByClient:
        try:
            return super().play()
        except GamestoreError:
            self._leave_prompt()
            raise

    def finish_reading(self) -> None:
        """A game that ended at a question leaves a read open, which would take the answer to the next one."""
        if self._is_reading and self._terminal.interactive:
            self._terminal.say("Press Enter to go on.")
            until(lambda: isinstance(self._inbox.get(), str))

    @property
    def _is_reading(self) -> bool:
        return self._has_read and self._typed is None

    def _choose(self, asked: Question) -> str:
        state, self._asked, self._told_waiting = self._states[-1], asked, ""
        if self._bot:
            return self._bot.answer(state, asked)
        if state.seconds_left is not None:
            self._note(f"You have {state.seconds_left:.0f} s.")
        board = self._board(state) if self._terminal.interactive else ()
        return self._keyboard.ask(asked, partial(self._reason, asked), partial(self._hint, asked), board)

    def _board(self, state: State) -> Lines:
        from ..screen.boards import board_for

        view = board_for(self._game).read_view(state.view)
        game = game_of(state)
        return () if view is None else self._game.under(game.options).wording.draw(view, game.names)

    def _typed_line(self) -> str:
        """The next that is meant for the game, and not for its table."""
        return first(filter(self._is_for_the_game, repeatfunc(self._next_line)))

    def _is_for_the_game(self, typed: str) -> bool:
        """A line that is meant for the table is obeyed here."""
        return plain_answer(typed) in self._asked.moves or not self._obeys(typed)

    def _obeys(self, typed: str) -> bool:
        is_obeyed = bool(typed.strip() and self._attending and self._attending.obey(typed, self._note))
        if is_obeyed:
            self._hear_one()  # so that the outcome is told before the next prompt
        return is_obeyed

    def _next_line(self) -> str:
        if not self._is_reading:
            self._start_reading()
        self._wait_until(self._is_typed_or_too_late)
        if self._typed is None:
            self._leave_prompt()
            raise QuestionGoneError
        self._is_at_prompt = False
        return self._typed

    def _start_reading(self) -> None:
        if self._terminal.interactive:
            restore_terminal_at_exit()
        read = edited_line if self._terminal.interactive else _read_unbuffered
        self._typed, self._has_read, self._is_at_prompt = None, True, self._terminal.interactive
        Thread(target=lambda: self._inbox.put(read()), daemon=True).start()

    def _is_typed_or_too_late(self) -> bool:
        if self._typed is not None or not self._is_still_asked(self._asked):
            return True
        if self._terminal.interactive and not self._is_at_prompt:
            self._terminal.control(PROMPT)
            self._is_at_prompt = True
        return False

    def _leave_prompt(self) -> None:
        """News gets lines of its own."""
        if self._is_at_prompt:
            self._terminal.control("\n")
            self._is_at_prompt = False

    def _note(self, line: str) -> None:
        self._leave_prompt()
        self._terminal.note(line)

    def _show(self, state: State) -> None:
        lines = (*state.recap, *chain.from_iterable(map(lambda step: step.lines, steps_of(state))))
        if lines or state.introduction:
            self._leave_prompt()
        is_first = len(self._states) == 1
        if is_first:
            self._introduce(state)
        elif state.introduction:
            self._note("Connected again.")
        self._keyboard.say(*lines)
        if is_first and self._bot and not state.seat:
            raise InputError("This link has no seat for a program to play; use a seat's own link.")

    def _introduce(self, state: State) -> None:
        seat = state.seat
        role = f"You are {game_of(state).names[seat - 1]}, in seat {seat}." if seat else "You are watching."
        self._keyboard.say(*state.introduction, role)
        if seat and not self._bot:
            self._keyboard.explain_keys()

    def _wait_for_others(self) -> None:
        line = waiting_line(self._states[-1])
        if line and line != self._told_waiting:
            self._keyboard.say(line)
        self._told_waiting, was_reading = line, self._is_reading
        self._hear_one()
        if self._attending and self._attending.has_offers:
            self._obeys((self._typed if was_reading else typed_now()) or "")

    def _hear_one(self) -> None:
        super()._hear_one()
        table = self._attending and self._attending.table
        if not (self._attending and table and self._states and table.status == "playing"):
            return
        if table.games[-1] == self._game_id and table.dealt_in and not self._client.token:
            raise DealtInError
        each(self._note, self._attending.news())


def _read_unbuffered() -> str:
    """A thread that is blocked inside sys.stdin's buffer would abort Python as it exits."""
    raw = FileIO(sys.stdin.fileno(), closefd=False)
    return next_line(lambda most: raw.readline(most).decode(sys.stdin.encoding, errors="replace"))
