"""A seat at a game on a server. Pushes and what the player types arrive in one queue, so neither waits on the other."""

import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import assert_never

from gamestore.errors import GamestoreError
from gamestore.game import Lines
from gamestore.play.events import WordAdded
from gamestore.play.names import is_bot
from gamestore.play.views.visibility import Question
from gamestore.sequences import until
from gamestore.text import listed
from gamestore.web.client.cross_check import SeenByClient, game_of
from gamestore.web.client.game_socket import GameSocket, Heard
from gamestore.web.client.rest import RETRY_SECONDS, Client
from gamestore.web.client.websocket import Interrupted
from gamestore.web.protocol.messages import PASSING, Accepted, Advice, LiveHint, LiveMove, Refused, State

from ..terminal.prompt import Leave

LONGEST_SENT = 100
LATE_SECONDS = 2.0  # a move that is not acknowledged by then is shown as unsent
LOST = "The connection is lost. Trying again..."
LEFT = "You have left the game, but your seat is kept. To take it again, join in the same way."


class QuestionGoneError(Exception):
    pass


class RemoteSeat(ABC):
    """What is said to the server. A subclass shows the game, in lines or on the screen, and asks the player."""

    is_animated = False
    has_person = True

    def __init__(self, client: Client, game_id: str, word: str | None) -> None:
        self._client, self._game_id, self._word = client, game_id, word
        self._inbox: SimpleQueue[Heard | Leave | str] = SimpleQueue()
        self._states: list[State] = []
        self._accepted: list[LiveMove] = []
        self._reply: Accepted | Advice | Refused | None = None
        self._typed: str | None = None

    @abstractmethod
    def _choose(self, asked: Question) -> str:
        """One of its moves, or `QuestionGoneError`."""

    @abstractmethod
    def _show(self, state: State) -> None:
        """It is the latest of the states."""

    @abstractmethod
    def _note(self, line: str) -> None: ...

    def play(self) -> SeenByClient:
        """To the end of the game, unless the player leaves."""
        self._socket = GameSocket(self._client, self._game_id, self._inbox.put, self.is_animated)
        try:
            self._wait_until(lambda: bool(self._states))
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
            self._wait_for_others()
        else:
            with suppress(QuestionGoneError):
                self._answer(state.question)
        return False

    def _wait_for_others(self) -> None:
        self._hear_one()

    def _answer(self, asked: Question) -> None:
        is_word = asked.ask == WordAdded.ask
        answer, word = (asked.moves[0], self._word_to_add()) if is_word else (self._choose(asked), "")
        move = LiveMove(asked.id, answer, word)
        reply = self._exchange(move)
        if isinstance(reply, Accepted):
            self._accepted.append(move)
        elif isinstance(reply, Refused) and (is_word or not self.has_person) and reply.reason != "stale":
            raise reply.exception()  # nobody is there to try something else
        elif isinstance(reply, Refused):
            self._note(reply.error)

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
                self._note(note)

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
            self._note("Your move is sent.")
        return self._reply

    def _is_still_asked(self, asked: Question) -> bool:
        question = self._states[-1].question
        return question is not None and question.id == asked.id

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
                self._typed = heard
            case State():
                self._states.append(heard)
                self._show(heard)
            case Accepted() | Advice() | Refused():
                self._reply = heard
            case Interrupted():
                self._note(LOST)
            case GamestoreError() | Leave():
                raise heard
            case _:
                assert_never(heard)


def waiting_line(state: State) -> str:
    """Empty if only bots are waited for."""
    game = game_of(state)
    people = filter(lambda seat: not is_bot(game.seats[seat - 1]), game.waiting_for)
    names = listed(map(lambda seat: game.names[seat - 1], people))
    return names and f"Waiting for {names}."
