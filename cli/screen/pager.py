"""Stepping through the turns of a replay."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual.timer import Timer

from gamestore.play.views.screens import Frame
from gamestore.text import shortened

from ..terminal.output import Paint
from .drawing import BLANK, Room, prose
from .page import Key, Page, Picture

LONGEST_TITLE = 24
PACE = 1.5


class Pager(Page):
    def __init__(self, name: str, turns: range, completed: int, delay: float, step: str = "turn") -> None:
        """The last of `turns` may be one that was never completed. `step` is what they are called."""
        super().__init__()
        self.turns, self.turn = turns, turns[0]
        self._game_name, self._completed, self._delay = name, completed, delay
        self._step, self._digits = step, ""
        self._is_playing = False
        self._next_turn: Timer | None = None

    def go_to(self, turn: int) -> None:
        self.turn = min(max(turn, self.turns[0]), self.turns[-1])
        self.scroll_to_top()

    def go_forward(self) -> None:
        self.go_to(self.turn + 1)

    @property
    def heading(self) -> str:
        total = min(self.turns[-1], self._completed)
        where = f"{self._step} {self.turn} of {total}" if self.turn <= total else f"after {self._step} {total}"
        return f"{shortened(self._game_name, LONGEST_TITLE)}: {where}{' (autoplay)' * self._is_playing}"

    @property
    def jump(self) -> Text:
        return Text(f"Jump to {self._step}: {self._digits}", "bold") if self._digits else BLANK

    def keys(self) -> tuple[Key, ...]:
        return (
            Key("left", "back", partial(self.go_to, self.turn - 1)),
            Key("right", "next", self.go_forward),
            Key("a", "auto", lambda: None),
            Key("q", "quit", self.leave),
        )

    def press(self, key: str) -> None:
        digits, self._digits = self._digits, ""
        self._set_playing(key == "a" and not self._is_playing)
        match key:
            case "enter" if digits:
                self.go_to(int(digits))
            case "backspace" if digits:
                self._digits = digits[:-1]
            case "n" | " " | "enter":
                self.go_forward()
            case "b" | "p" | "backspace":
                self.go_to(self.turn - 1)
            case "home" | "end":
                self.go_to(self.turns[0 if key == "home" else -1])
            case _ if key.isascii() and key.isdigit():
                self._digits = (digits + key)[-6:]
            case _:
                super().press(key)

    def _set_playing(self, wanted: bool) -> None:
        self._is_playing = wanted and self.turn < self.turns[-1]
        if self._next_turn:
            self._next_turn.stop()
        self._next_turn = self.set_timer(self._delay, self._play_on) if self._is_playing else None

    def _play_on(self) -> None:
        if self._is_playing:
            self.go_forward()
            self._set_playing(True)
            self.redraw()


class FramePager(Pager):
    """For a game under way on a server, which gives its turns as text and keeps its log closed."""

    def __init__(self, name: str, frames: Sequence[Frame], completed: int, paint: Paint, delay: float) -> None:
        super().__init__(name, range(frames[0].turn, frames[-1].turn + 1), completed, delay)
        self._frames, self._paint = frames, paint

    def picture(self, room: Room) -> Picture:
        frame = self._frames[self.turn - self.turns[0]]
        return Picture(self.heading, prose((*frame.story, "", *frame.drawing), room.width, self._paint), self.jump)
