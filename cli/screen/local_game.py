"""A stored game, played at this keyboard."""

from collections.abc import Callable, Mapping
from itertools import filterfalse, zip_longest
from pathlib import Path

from more_itertools import chunked, tail
from msgspec.structs import replace

from gamestore.core.decider import Decision
from gamestore.core.receipts import receipt
from gamestore.errors import MoveError, StaleError
from gamestore.game import PUBLIC, Lines, Viewer
from gamestore.play.bots import lineup, run_bots
from gamestore.play.decisions import Answer, Hint, TakeBack, appraisals, may_take_back
from gamestore.play.events import WordAdded
from gamestore.play.game_stream import GameChange, GameStream
from gamestore.play.moving import outside_bots
from gamestore.play.names import BOT, is_bot
from gamestore.play.outside_bots import Program
from gamestore.play.position import Position
from gamestore.play.referee import waiting_for
from gamestore.play.replay import in_force, transitions
from gamestore.play.views.narration import advice, result
from gamestore.play.views.screens import standing
from gamestore.play.views.visibility import Question, question
from gamestore.sequences import among, each, find, places
from gamestore.text import listed

from ..session import Session
from .boards.board import RECENT, Scene
from .drawing import cell
from .page import Key
from .playing import Tell, Update
from .scenes import scenes, step_of

RANKED_IN_A_COLUMN = 4
Ending = Callable[[GameStream], tuple[Lines, tuple[Key, ...]]]  # what to say and offer once a game is over


class LocalGame:
    def __init__(
        self,
        session: Session,
        recent: GameChange,
        programs: Mapping[str, Program],
        score_file: Path | None,
        ending: Ending,
    ) -> None:
        position = recent.after.state
        seats = position.created.seats
        self._session, self._programs, self._score_file, self._ending = session, programs, score_file, ending
        self._stream = recent.after
        self._steps = tuple(map(step_of, tail(RECENT, in_force(recent))))
        self._bots = lineup(position, programs)
        self._people = tuple(filterfalse(lambda seat: is_bot(seats[seat - 1]), places(seats)))
        self._viewer = Viewer(self._people[0]) if len(self._people) == 1 else PUBLIC
        self._holder: int | None = None  # whose hand is uncovered at a shared keyboard
        self._tell: Tell = print
        outside = dict.fromkeys(outside_bots(position.game, seats))
        bots = "".join(map(lambda player: f" --bot {player.removeprefix(BOT)}=COMMAND", outside))
        resume = session.backend.command("resume", self._stream.ref)
        self._saved = f"The game is saved. To go on: {resume} --screen{bots}"

    @property
    def take_back(self) -> Callable[[Question], None] | None:
        seat = self._viewer.seat
        return self._take_back if seat and may_take_back(self._stream.state, seat) else None

    def start(self, tell: Tell) -> None:
        self._tell = tell
        tell(self._update())
        self._go_on()

    def answer(self, asked: Question, typed: str) -> None:
        self._go_on(self._refusal_of(Answer(asked.seat, typed, asked.id)))

    def hint(self, asked: Question) -> None:
        refusal = self._refusal_of(Hint(asked.seat, asked.id)) if self._stream.state.game.appraise else ()
        self._go_on(refusal or advice(self._stream.state, appraisals(self._stream.state, asked.seat)))

    def _take_back(self, asked: Question) -> None:
        refusal = self._refusal_of(TakeBack(asked.seat))
        self._go_on(refusal or ("Your move is taken back. The game now counts as one with a hint does.",))

    def _refusal_of(self, decision: Decision[Position]) -> Lines:
        """Empty if it was stored."""
        try:
            change = self._session.writer.execute(self._stream, decision)
        except (MoveError, StaleError) as refusal:
            return (str(refusal),)
        if isinstance(decision, Answer):
            self._holder = None
        self._show(change)
        return ()

    def _go_on(self, note: Lines = ()) -> None:
        """Let the bots move, and then ask a person."""
        writer = self._session.writer
        self._show(writer.catch_up(self._stream))
        each(self._show, run_bots(writer, self._stream, self._bots))
        position = self._stream.state
        asked = question(position, find(among(self._people), waiting_for(position)) or 0)
        if position.ended:
            self._end()
        elif asked is None:
            self._tell(replace(self._update(), status="The game is waiting for a bot whose program was not given."))
        elif asked.ask == WordAdded.ask:
            self.answer(asked, asked.moves[0])  # the owner of the database knows the secret, so a word adds nothing
        else:
            self._ask(asked, note)

    def _ask(self, asked: Question, note: Lines) -> None:
        position, public = self._stream.state, self._update()
        is_shared, is_secret = len(self._people) > 1, asked.ask in position.game.secret_asks
        view = position.view(PUBLIC if is_shared and not is_secret else Viewer(asked.seat))
        curtain = public.scene if is_shared and is_secret and self._holder != asked.seat else None
        self._holder = asked.seat if is_secret else None
        self._tell(replace(public, scene=replace(public.scene, view=view, question=asked), curtain=curtain, note=note))

    def _show(self, change: GameChange) -> None:
        if change.events:
            lead_up = scenes(self._steps, transitions(change), self._viewer)
            self._stream, self._steps = change.after, lead_up[-1].steps
            if self._holder is None or self._viewer.seat:
                self._tell(replace(self._update(), lead_up=lead_up))

    def _update(self) -> Update:
        position = self._stream.state
        return Update(
            game=position.game,
            title=f"{position.game.wording.title}: {self._stream.ref.name}",
            scene=Scene(position.names, position.view(self._viewer), self._steps),
            parting=(self._saved,),
        )

    def _end(self) -> None:
        stream, position = self._stream, self._stream.state
        seats, lines = position.created.seats, standing(stream)
        is_disputable = len(self._people) > 1 or position.created.league
        parting = (*lines, *((f"Receipt: {receipt(stream)}",) if is_disputable else ()), *self._save_scores())
        playing = filter(lambda seat: seats[seat - 1] in self._programs, places(seats))
        each(lambda seat: self._programs[seats[seat - 1]].game_over(stream, seat), playing)
        advised, keys = self._ending(stream)
        note = (*ranking(position), *_helped(position), *advised)
        self._tell(replace(self._update(), status=lines[-1], note=note, keys=keys, parting=parting))

    def _save_scores(self) -> Lines:
        from gamestore.files.scores import score_text
        from gamestore.files.writing import write

        position = self._stream.state
        if not (self._score_file and position.winners):
            return ()
        write(self._score_file, score_text(position.outcome.scores, position.winners).encode())
        return (f"The scores are in {self._score_file}.",)


def _helped(position: Position) -> Lines:
    names = listed(map(lambda seat: position.names[seat - 1], position.hinted))
    return (f"{names} had help, and so can gain no rating from this game.",) if position.hinted else ()


def ranking(position: Position) -> Lines:
    """The result in columns, best first, since the board stays in view."""
    if not position.winners:
        return ()
    scores = position.outcome.scores
    seats = sorted(places(scores), key=lambda seat: scores[seat - 1], reverse=position.game.best == "most")
    in_order = tuple(map(lambda seat: scores[seat - 1], seats))

    def entry(seat: int) -> str:
        score = scores[seat - 1]
        return f"{in_order.index(score) + 1:>2}. {cell(position.names[seat - 1], 14).plain}{score:>5}"

    columns = chunked(map(entry, seats), RANKED_IN_A_COLUMN)
    return result(position)[0], *map(lambda row: "    ".join(row).rstrip(), zip_longest(*columns, fillvalue=""))
