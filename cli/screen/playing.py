"""The page on which a game is played, whether it is here, on a server or a position to practise."""

from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import filterfalse
from typing import Protocol, cast

from msgspec import Struct
from msgspec.structs import replace
from rich.text import Text
from textual import events
from textual.timer import Timer

from gamestore.game import AnyGame, Lines
from gamestore.play.decisions import plain_answer
from gamestore.play.views.visibility import Question
from gamestore.sequences import each, find
from gamestore.text import printable, width

from ..study.verdicts import with_grades
from .app import ScreenApp
from .boards import board_for
from .boards.board import Scene
from .drawing import Room, last_lines, prose
from .page import LEAVING, Key, Page, Picture, Sheet

LONGEST_ANSWER, ANSWER_ROOM = 100, 6
ARROWS = {"left": -1, "up": -1, "right": 1, "down": 1}
HELP = (
    "Type an answer and press Enter, or pick one with the arrows or the mouse.",
    "Any key skips the moving cards. PgUp and PgDn scroll a small window.",
)


class Update(Struct, frozen=True, kw_only=True):
    """How things stand, and the scenes that led there."""

    game: AnyGame
    title: str
    scene: Scene
    lead_up: tuple[Scene, ...] = ()
    curtain: Scene | None = None  # what the others may see, until the one who is asked has the keyboard
    status: str = ""  # in place of a question
    note: Lines = ()
    keys: tuple[Key, ...] = ()
    parting: Lines = ()  # to print if the player leaves now


Tell = Callable[[Update], object]


class Source(Protocol):
    """Where a game comes from. Its methods may be slow, and it may `tell` from any thread."""

    def start(self, tell: Tell) -> None: ...
    def answer(self, asked: Question, typed: str) -> None: ...
    def hint(self, asked: Question) -> None: ...

    @property
    def take_back(self) -> Callable[[Question], None] | None: ...


class Playing(Page):
    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source
        self._now: Update | None = None
        self._lead_up: deque[Scene] = deque()
        self._timer: Timer | None = None
        self._typed = ""
        self._is_busy = True  # until the source has started
        self._has_heard = False  # from the work under way, so that what it was given is stored
        self._typed_ahead: list[str] = []

    def on_mount(self) -> None:
        self._run(partial(self._source.start, partial(self.call_later, self._hear)))

    @property
    def is_settled(self) -> bool:
        return not (self._is_busy or self._lead_up)

    @property
    def _question(self) -> Question | None:
        return self._now.scene.question if self._now and self.is_settled and not self._now.curtain else None

    @property
    def _scene(self) -> Scene:
        assert self._now
        if self._lead_up:
            return self._lead_up[0]
        asked = self._question
        pointed = plain_answer(self._typed) if asked and plain_answer(self._typed) in asked.moves else None
        return self._now.curtain or replace(self._now.scene, question=asked, pointed=pointed)

    def picture(self, room: Room) -> Picture:
        if self._now is None:
            return Picture("gamestore", ())
        board, scene, paint = board_for(self._now.game), self._scene, with_grades(self._now.game.wording.paint)
        note = () if self._lead_up else prose(self._now.note, room.width, paint)
        drawn = board.draw(scene, Room(room.width, room.height - len(note)))
        spare = room.height - len(drawn) - len(note)
        story = last_lines(board.story(scene), Room(room.width, spare), paint)
        return Picture(self._now.title, (*drawn, *story, *note), self._status(self._now, room), board.progress(scene))

    def keys(self) -> tuple[Key, ...]:
        now, asked, take_back = self._now, self._question, self._source.take_back
        if now is None:
            return super().keys()
        gone = board_for(now.game).gone_key(now.scene)
        wanted = (
            Key("enter", "show my cards", self._lift_curtain) if now.curtain else None,
            Key("h", "hint", partial(self._run, partial(self._source.hint, asked))) if asked else None,
            Key("u", "take back", partial(self._run, partial(take_back, asked))) if asked and take_back else None,
            Key("g", gone, self._show_gone) if gone and not now.keys else None,
        )
        own = now.keys if self.is_settled else ()
        return *own, *filter(None, wanted), Key("?", "rules", self._show_rules), Key("q", "leave", self.leave)

    def press(self, key: str) -> None:
        was_moving = self._skip()
        asked = self._question
        if self._is_busy and not self._cannot_wait(key):
            self._typed_ahead.append(key)
        elif was_moving and (key in ("enter", " ", "escape") or (asked is None and key != "q")):
            return  # it only skips, so that the result is not passed by
        elif asked is None:
            super().press(key)
        elif key in ARROWS:
            self._typed = _neighbour(asked.moves, plain_answer(self._typed), ARROWS[key])
        elif key == "enter":
            self._submit(asked)
        elif key in ("backspace", "escape"):
            self._typed = self._typed[:-1] if key == "backspace" else ""
        elif self._is_command(asked, key):
            self._typed = ""
            super().press(key)
        elif len(key) == 1:
            self._typed = (self._typed + key).lstrip()[:LONGEST_ANSWER]

    def on_paste(self, event: events.Paste) -> None:
        """Pasted text is only ever typed: it neither presses a key nor sends the answer."""
        self._skip()
        if self._question:
            self._typed = (self._typed + " ".join(event.text.split()))[:LONGEST_ANSWER]
        self.redraw()

    def point_at(self, choice: str) -> None:
        if self._question and choice in self._question.moves and choice != self._typed:
            self._typed = choice
            self.redraw()

    def choose(self, choice: str) -> None:
        if not self._skip() and self._question and choice in self._question.moves:
            self._typed = choice
            self._submit(self._question)

    def _cannot_wait(self, key: str) -> bool:
        """Nobody should have to sit through the bots' moves to leave."""
        return key in ("?", "q") and self._has_heard and not self._typed_ahead

    def _is_command(self, asked: Question, key: str) -> bool:
        """A letter that could be part of a legal answer is typed, and is a command only if Enter follows it alone."""
        if find(lambda move: move.startswith(plain_answer(self._typed + key)), asked.moves):
            return False
        is_amid_a_word = self._typed and plain_answer(self._typed) not in asked.moves  # a slip must not cost a hint
        is_known = key in map(lambda one: one.name, self.keys())
        return len(key) > 1 or key in (*LEAVING, "?") or (is_known and not is_amid_a_word)

    def _submit(self, asked: Question) -> None:
        typed, self._typed = self._typed, ""
        command = find(lambda key: key.name == typed, self.keys())
        if command and plain_answer(typed) not in asked.moves:
            command.action()
        elif typed:
            self._run(partial(self._source.answer, asked, typed))

    def _status(self, now: Update, room: Room) -> Text:
        if self._lead_up:
            return Text("Any key skips.", "dim")
        if now.curtain and now.scene.question:
            name = printable(now.scene.names[now.scene.question.seat - 1])
            return Text(f"Pass the keyboard to {name}, then press Enter.", "bold")
        if self._question is None:
            return Text("…", "dim") if self._is_busy else Text(printable(now.status), "bold")
        prompt = printable("".join(self._question.prompt[-1:]))
        gap = " " if width(prompt) + ANSWER_ROOM <= room.width else "\n> "
        return Text.assemble((prompt, "bold"), gap, (printable(self._typed), "bold cyan"), (" ", "reverse"))

    def _run(self, work: Callable[[], None]) -> None:
        def work_and_report() -> None:
            work()
            self.call_later(self._done)

        self._is_busy, self._has_heard = True, False
        self.in_background(work_and_report)

    def _done(self) -> None:
        """Keys that came meanwhile count now, unless the keyboard is to change hands."""
        keys, self._typed_ahead, self._is_busy = self._typed_ahead, [], False
        is_handed_over = self._now and (self._now.curtain or self._now.keys)
        each(partial(self.act, self.press), filterfalse(lambda key: is_handed_over and key not in LEAVING, keys))
        self.redraw()

    def _hear(self, update: Update) -> None:
        if self._now and self._now.scene.question != update.scene.question:
            self._typed = ""
        self._now, self._has_heard = update, True
        cast(ScreenApp, self.app).parting = update.parting
        pauses = board_for(update.game).pauses if self.app.animation_level != "none" else {}
        was_still = not self._lead_up
        self._lead_up.extend(filter(lambda scene: scene.steps[-1].type in pauses, update.lead_up))
        if was_still:
            self._show_next()

    def _show_next(self) -> None:
        if self._lead_up and self._now:
            step = self._lead_up[0].steps[-1]
            pause = board_for(self._now.game).pauses[step.type] * (2.5 if step.data.get("taken") else 1)
            self._timer = self.set_timer(pause, self._advance)
        self.redraw()

    def _advance(self) -> None:
        if self._lead_up:
            self._lead_up.popleft()
            self._show_next()

    def _skip(self) -> bool:
        """True if there was something to skip."""
        was_moving = bool(self._lead_up)
        self._lead_up.clear()
        if self._timer:
            self._timer.stop()
        return was_moving

    def _lift_curtain(self) -> None:
        self._now = self._now and replace(self._now, curtain=None)

    def _show_rules(self) -> None:
        assert self._now
        self.open(Sheet("Rules", (*self._now.game.wording.rules.splitlines(), "", *HELP)))

    def _show_gone(self) -> None:
        assert self._now
        board = board_for(self._now.game)
        self.open(Sheet(board.gone_key(self._scene).capitalize(), board.gone(self._scene)))


def _neighbour(moves: tuple[str, ...], current: str, step: int) -> str:
    return moves[(moves.index(current) + step) % len(moves)] if current in moves else moves[min(step, 0)]
