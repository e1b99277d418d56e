"""Playing on a server: pushes and typed lines arrive in one queue, so neither waits on the other."""

import secrets
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from io import FileIO
from itertools import chain
from queue import Empty, SimpleQueue
from threading import Thread
from typing import assert_never

from gamestore.errors import GamestoreError, InputError
from gamestore.game import AnyGame, Lines
from gamestore.play.events import WordAdded
from gamestore.play.names import is_bot
from gamestore.play.views.visibility import Question
from gamestore.sequences import until
from gamestore.text import listed
from gamestore.web.client.cross_check import SeenByClient, game_of, steps_of
from gamestore.web.client.game_socket import GameSocket, Heard
from gamestore.web.client.rest import RETRY_SECONDS, Client
from gamestore.web.client.websocket import Interrupted
from gamestore.web.protocol.messages import PASSING, Accepted, Advice, LiveHint, LiveMove, Refused, State

from ..terminal.output import Terminal
from ..terminal.prompt import Keyboard, next_line
from .remote_bot import RemoteBot

LONGEST_SENT = 100
LATE_SECONDS = 2.0  # a move that is not acknowledged by then is shown as unsent


class _QuestionGoneError(Exception):
    pass


class RemotePlay:
    def __init__(
        self,
        terminal: Terminal,
        game: AnyGame,
        client: Client,
        game_id: str,
        word: str | None,
        bot: RemoteBot | None = None,
    ) -> None:
        self._terminal = terminal
        self._word = word
        self._bot = bot
        self._keyboard = Keyboard(terminal, game, self._typed_line)
        self._inbox: SimpleQueue[Heard | str] = SimpleQueue()
        self._states: list[State] = []
        self._accepted: list[LiveMove] = []
        self._reply: Accepted | Advice | Refused | None = None
        self._typed: str | None = None
        self._is_reading = False
        self._is_at_prompt = False
        self._asked: Question | None = None
        self._told_waiting = ""
        self._socket = GameSocket(client, game_id, self._inbox.put)

    def play(self) -> SeenByClient:
        """To the end of the game, unless the player leaves."""
        try:
            self._wait_until(lambda: bool(self._states))
            if self._bot and not self._states[0].seat:
                raise InputError("This link has no seat for a program to play; use a seat's own link.")
            until(self._take_a_turn)
        finally:
            self._socket.close()
        return SeenByClient(tuple(self._states), tuple(self._accepted))

    def _take_a_turn(self) -> bool:
        """True once the game has ended."""
        state = self._states[-1]
        if game_of(state).status != "playing":
            return True
        if state.question is None:
            self._say_who_is_waited_for(state)
            self._hear_one()
        else:
            with suppress(_QuestionGoneError):
                self._answer(state.question, state.seconds_left)
        return False

    def _answer(self, asked: Question, seconds_left: float | None) -> None:
        self._asked, self._told_waiting = asked, ""
        if asked.ask == WordAdded.ask:
            move = LiveMove(asked.id, asked.moves[0], self._word_to_add())
        elif self._bot:
            move = LiveMove(asked.id, self._bot.answer(self._states[-1], asked))
        else:
            if seconds_left is not None:
                self._terminal.note(f"You have {seconds_left:.0f} s.")
            move = LiveMove(
                asked.id, self._keyboard.ask(asked, partial(self._reason, asked), partial(self._hint, asked))
            )
        reply = self._exchange(move)
        if isinstance(reply, Accepted):
            self._accepted.append(move)
        elif isinstance(reply, Refused) and (self._bot or asked.ask == WordAdded.ask) and reply.reason != "stale":
            raise reply.exception()  # nobody is there to try something else
        elif isinstance(reply, Refused):
            self._terminal.note(reply.error)

    def _word_to_add(self) -> str:
        """None unasked in a seeded game, where it would change the deals that the seed promises."""
        if self._word is not None:
            return self._word
        return "" if "seeded" in game_of(self._states[0]).labels else secrets.token_hex(8)

    def _reason(self, asked: Question, typed: str) -> str:
        """The rules are the server's to explain."""
        reply = self._exchange(
            LiveMove(asked.id, typed if len(typed) <= LONGEST_SENT else f"{typed[:LONGEST_SENT]}...")
        )
        return reply.error if isinstance(reply, Refused) else ""

    def _hint(self, asked: Question) -> Lines:
        reply = self._exchange(LiveHint(asked.id))
        return reply.lines if isinstance(reply, Advice) else (reply.error,) if isinstance(reply, Refused) else ()

    def _exchange(self, message: LiveMove | LiveHint) -> Accepted | Advice | Refused | None:
        """A server that cannot store it just now is asked again, so that nobody has to type it twice."""
        told: set[str] = set()

        def tell_once(note: str) -> None:
            if note not in told:
                told.add(note)
                self._terminal.note(note)

        def try_to_send() -> bool:
            self._reply = None
            self._socket.send(message)
            late_at = time.monotonic() + LATE_SECONDS
            self._wait_until(lambda: self._reply is not None or time.monotonic() > late_at)
            if self._reply is None and isinstance(message, LiveMove):
                tell_once("Your move is not sent yet. It will be sent by itself.")
            self._wait_until(lambda: self._reply is not None)
            reply: object = self._reply
            if not (isinstance(reply, Refused) and reply.reason in PASSING):
                return True
            tell_once("The server cannot take that just now. Trying again...")
            time.sleep(RETRY_SECONDS)
            return False

        until(try_to_send)
        if told and isinstance(self._reply, Accepted):
            self._terminal.note("Your move is sent.")
        return self._reply

    def _typed_line(self) -> str:
        if not self._is_reading:
            self._is_reading = True
            Thread(target=lambda: self._inbox.put(_read_unbuffered()), daemon=True).start()
        self._typed, self._is_at_prompt = None, self._terminal.interactive
        self._wait_until(self._is_typed_or_too_late)
        if self._typed is None:
            self._leave_prompt()
            raise _QuestionGoneError
        self._is_at_prompt = False
        return self._typed

    def _is_typed_or_too_late(self) -> bool:
        if self._typed is not None or not self._is_still_asked():
            return True
        if self._terminal.interactive and not self._is_at_prompt:
            self._terminal.control("> ")
            self._is_at_prompt = True
        return False

    def _leave_prompt(self) -> None:
        """News gets lines of its own."""
        if self._is_at_prompt:
            self._terminal.control("\n")
            self._is_at_prompt = False

    def _is_still_asked(self) -> bool:
        question = self._states[-1].question
        return bool(question and self._asked and question.id == self._asked.id)

    def _wait_until(self, holds: Callable[[], bool]) -> None:
        def listen() -> bool:
            if not holds():
                self._hear_one()
            return holds()

        until(listen)

    def _hear_one(self) -> None:
        try:
            heard = self._inbox.get(timeout=0.5)  # Windows cannot interrupt a wait that has no end
        except Empty:
            return
        match heard:
            case str():
                self._typed, self._is_reading = heard, False
            case State():
                self._tell(heard)
            case Accepted() | Advice() | Refused():
                self._reply = heard
            case Interrupted():
                self._leave_prompt()
                self._terminal.note("The connection is lost. Trying again...")
            case GamestoreError():
                self._leave_prompt()
                raise heard
            case _:
                assert_never(heard)

    def _tell(self, state: State) -> None:
        lines = (*state.recap, *chain.from_iterable(map(lambda step: step.lines, steps_of(state))))
        if lines or state.introduction:
            self._leave_prompt()
        if not self._states:
            role = (
                f"You are {game_of(state).names[state.seat - 1]}, in seat {state.seat}."
                if state.seat
                else "You are watching."
            )
            self._keyboard.say(*state.introduction, role)
            if state.seat and not self._bot:
                self._keyboard.explain_keys()
        elif state.introduction:
            self._terminal.note("Connected again.")
        self._states.append(state)
        self._keyboard.say(*lines)

    def _say_who_is_waited_for(self, state: State) -> None:
        game = game_of(state)
        people = filter(lambda seat: not is_bot(game.seats[seat - 1]), game.waiting_for)
        names = listed(map(lambda seat: game.names[seat - 1], people))
        if names and names != self._told_waiting:
            self._keyboard.say(f"Waiting for {names}.")
        self._told_waiting = names


def _read_unbuffered() -> str:
    """A thread that is blocked inside sys.stdin's buffer would abort Python as it exits."""
    raw = FileIO(sys.stdin.fileno(), closefd=False)
    return next_line(lambda most: raw.readline(most).decode(sys.stdin.encoding, errors="replace"))
