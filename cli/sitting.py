"""A sitting: playing a stored game at this keyboard until it ends or someone leaves."""

from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import filterfalse
from pathlib import Path

from more_itertools import first, repeatfunc

from gamestore.bots import Programs, run_bots
from gamestore.errors import BotError, StaleError
from gamestore.game import PUBLIC, Lines
from gamestore.history.audit import Log
from gamestore.history.decisions import Answer, Decision, Hint, refusal
from gamestore.history.disclosure import Question, question
from gamestore.history.events import WordAdded
from gamestore.history.names import BOT, is_bot
from gamestore.history.narration import advice, introduction, narrate_all
from gamestore.history.presentation import drawing, recap
from gamestore.history.receipts import receipt
from gamestore.history.referee import waiting_for
from gamestore.history.table import Change, Table
from gamestore.sequences import each

from .keyboard import Keyboard, Leave
from .score_files import save_scores
from .session import Session
from .setups import outside_bots


class Sitting:
    def __init__(self, session: Session, table: Table, programs: Programs, score_file: Path | None) -> None:
        self._session = session
        self._table = table
        self._programs = programs
        self._score_file = score_file
        self._keyboard = Keyboard(session.terminal, table.position.game)

    def start(self, first_change: Change) -> None:
        self._play(narrate_all(first_change))

    def resume(self, log: Log) -> None:
        self._play(recap(log))

    def _play(self, so_far: Lines) -> None:
        try:
            self._keyboard.say(*introduction(self._table))
            self._keyboard.explain_keys()
            self._keyboard.say(*so_far)
            all(repeatfunc(self._take_a_turn))
        except Leave:
            self._say_saved()
        except (KeyboardInterrupt, BotError):
            self._say_saved()
            raise
        if self._table.ended:
            self._session.terminal.say(f"Receipt: {receipt(self._table)}")
            position = self._table.position
            save_scores(self._session, self._score_file, position.outcome.scores, position.winners)

    def _take_a_turn(self) -> bool:
        """Let the bots move, then one person. False once the game has ended."""
        host = self._session.host
        self._tell(host.catch_up(self._table))
        each(self._tell, run_bots(host, self._table, self._programs))
        if self._table.ended:
            return False
        asked = self._next_question()
        try:
            self._act(Answer(asked.seat, self._answer(asked), asked.id))
        except StaleError:
            self._session.terminal.note("That question was settled elsewhere, so your answer was not used.")
        return True

    def _next_question(self) -> Question:
        position = self._table.position
        people = filterfalse(lambda seat: is_bot(position.created.seats[seat - 1]), waiting_for(position))
        asked = question(position, first(people, 0))
        if asked is None:
            self._keyboard.say("", "The game is waiting for a bot whose program was not given.")
            raise Leave
        return asked

    def _answer(self, asked: Question) -> str:
        if asked.ask == WordAdded.ask:
            return asked.moves[0]  # whoever keeps the database knows the secret, so a word would add nothing
        reason = partial(refusal, self._table.position, asked.seat)
        with self._privacy(asked):
            return self._keyboard.ask(asked, reason, partial(self._hint, asked))

    def _privacy(self, asked: Question) -> AbstractContextManager[None]:
        position = self._table.position
        is_shared = len(tuple(filterfalse(is_bot, position.created.seats))) > 1
        if is_shared and asked.ask in position.game.secret_asks and self._session.terminal.interactive:
            return self._keyboard.in_private(self._table.names[asked.seat - 1], drawing(self._table, PUBLIC))
        return nullcontext()

    def _hint(self, asked: Question) -> Lines:
        if self._table.position.game.appraise:
            self._act(Hint(asked.seat, asked.id))
        return advice(self._table.position, asked.seat)

    def _act(self, decide: Decision) -> None:
        self._tell(self._session.host.act(self._table, decide))

    def _tell(self, change: Change) -> None:
        self._table = change.after
        self._keyboard.say(*narrate_all(change))

    def _say_saved(self) -> None:
        position = self._table.position
        outside = dict.fromkeys(outside_bots(position.game, position.created.seats))
        bots = "".join(map(lambda player: f" --bot {player.removeprefix(BOT)}=COMMAND", outside))
        command = self._session.command("resume", self._table.entry) + bots
        self._session.terminal.say("", f"The game is saved. To go on: {command}")
