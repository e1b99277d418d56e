"""Playing a stored game at this keyboard until it ends or someone leaves."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain, filterfalse
from pathlib import Path

from more_itertools import first, ilen

from gamestore.core.decider import Decision
from gamestore.core.receipts import receipt
from gamestore.errors import BotError, StaleError
from gamestore.game import PUBLIC, Lines
from gamestore.play.audit import AuditedLog
from gamestore.play.bots import lineup, run_bots
from gamestore.play.decisions import NO_HINTS, Answer, Hint, TakeBack, appraisals, refusal
from gamestore.play.events import SecretShown, WordAdded
from gamestore.play.game_stream import GameChange, GameStream
from gamestore.play.moving import outside_bots
from gamestore.play.names import BOT, is_bot
from gamestore.play.outside_bots import Program
from gamestore.play.position import Position
from gamestore.play.referee import waiting_for
from gamestore.play.replay import as_change, transitions
from gamestore.play.taking_back import why_moves_stand
from gamestore.play.views.narration import advice, introduction, narrate, narrate_all
from gamestore.play.views.screens import drawing, recap
from gamestore.play.views.visibility import Question, question
from gamestore.sequences import among, each, places, until

from ..session import Session
from ..terminal.prompt import KEYS, KEYS_WITH_TAKE_BACK, Keyboard, Leave, TookBack
from .score_files import save_scores


class LocalPlay:
    def __init__(
        self, session: Session, stream: GameStream, programs: Mapping[str, Program], score_file: Path | None
    ) -> None:
        self._session = session
        self._stream = stream
        self._programs = programs
        self._bots = lineup(stream.state, programs)
        self._score_file = score_file
        offers_take_back = session.terminal.interactive and not why_moves_stand(stream.state.created)
        keys = KEYS_WITH_TAKE_BACK if offers_take_back else KEYS
        self._keyboard = Keyboard(session.terminal, stream.state.game, keys=keys)

    def start(self, first_change: GameChange) -> None:
        self._play(narrate_all(first_change))

    def resume(self, log: AuditedLog) -> None:
        self._play(recap(as_change(log)))

    def _play(self, so_far: Lines) -> None:
        try:
            self._keyboard.say(*introduction(self._stream))
            self._keyboard.explain_keys()
            self._keyboard.say(*so_far)
            until(self._take_a_turn)
        except Leave:
            self._say_saved()
        except (KeyboardInterrupt, BotError):
            self._say_saved()
            raise
        if self._stream.state.ended:
            self._say_farewell()
            position = self._stream.state
            save_scores(self._session, self._score_file, position.outcome.scores, position.winners)
            each(self._tell_program, places(position.created.seats), position.created.seats)

    def _tell_program(self, seat: int, player: str) -> None:
        if player in self._programs:
            self._programs[player].game_over(self._stream, seat)

    def _take_a_turn(self) -> bool:
        """Let the bots move, then one person. True once the game has ended."""
        writer = self._session.writer
        self._tell(writer.catch_up(self._stream))
        each(self._tell, run_bots(writer, self._stream, self._bots))
        if self._stream.state.ended:
            return True
        asked = self._next_question()
        try:
            self._execute(Answer(asked.seat, self._answer(asked), asked.id))
        except TookBack:
            self._session.terminal.note("That counts as a hint, so this game cannot raise your rating.")
            is_in_the_prompt = among(self._next_question().prompt)
            self._keyboard.say(*filterfalse(is_in_the_prompt, drawing(self._stream, PUBLIC)))
        except StaleError:
            self._session.terminal.note("That question was settled elsewhere, so your answer was not used.")
        return False

    def _next_question(self) -> Question:
        position = self._stream.state
        people = filterfalse(lambda seat: is_bot(position.holder(seat)), waiting_for(position))
        asked = question(position, first(people, 0))
        if asked is None:
            self._keyboard.say("", "The game is waiting for a bot whose program was not given.")
            raise Leave
        return asked

    def _answer(self, asked: Question) -> str:
        if asked.ask == WordAdded.ask:
            return asked.moves[0]  # the owner of the database knows the secret, so a word would add nothing
        reason = partial(refusal, self._stream.state, asked.seat)
        board, take_back = drawing(self._stream, PUBLIC), partial(self._execute, TakeBack(asked.seat))
        with self._privacy(asked):
            return self._keyboard.ask(asked, reason, partial(self._hint, asked), board, take_back)

    def _privacy(self, asked: Question) -> AbstractContextManager[None]:
        position = self._stream.state
        is_shared = len(tuple(filterfalse(is_bot, position.created.seats))) > 1
        if is_shared and asked.ask in position.game.secret_asks and self._session.terminal.interactive:
            return self._keyboard.in_private(self._stream.state.names[asked.seat - 1], drawing(self._stream, PUBLIC))
        return nullcontext()

    def _hint(self, asked: Question) -> Lines:
        if self._stream.state.created.no_hints:
            return (NO_HINTS,)
        if self._stream.state.game.appraise:
            self._execute(Hint(asked.seat, asked.id))
        return advice(self._stream.state, appraisals(self._stream.state, asked.seat))

    def _execute(self, decision: Decision[Position]) -> None:
        self._tell(self._session.writer.execute(self._stream, decision))

    def _tell(self, change: GameChange) -> None:
        self._stream = change.after
        told = filter(lambda step: self._shows_proof or not isinstance(step.event, SecretShown), transitions(change))
        self._keyboard.say(*chain.from_iterable(map(narrate, told)))

    @property
    def _shows_proof(self) -> bool:
        """The secret and the receipt settle disputes. Someone alone with bots has none, and can look them up."""
        created = self._stream.state.created
        is_alone = ilen(filterfalse(is_bot, created.seats)) <= 1 and not created.league
        return not (is_alone and self._session.terminal.interactive)

    def _say_farewell(self) -> None:
        terminal, game = self._session.terminal, self._stream.state.game
        if self._shows_proof:
            terminal.say(f"Receipt: {receipt(self._stream)}")
        if terminal.interactive:
            command = partial(self._session.backend.command, ref=self._stream.ref)
            review = (f"Learn from it:  {command('review')}",) if game.appraise else ()
            terminal.say("", *review, f"Watch it again: {command('replay')}", f"Check it:       {command('audit')}")
            terminal.say("Play another:   gamestore")

    def _say_saved(self) -> None:
        position = self._stream.state
        outside = dict.fromkeys(outside_bots(position.game, position.created.seats))
        bots = "".join(map(lambda player: f" --bot {player.removeprefix(BOT)}=COMMAND", outside))
        command = self._session.backend.command("resume", self._stream.ref) + bots
        self._session.terminal.say("", f"The game is saved. To go on: {command}")
