"""The replay on a terminal. It is a fold too: keys are its events."""

import shutil
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import reduce

from more_itertools import first, iterate
from msgspec import Struct
from msgspec.structs import replace

from gamestore.play.views.voids import void_notice
from gamestore.text import shortened

from ..backend.interface import Replay
from ..terminal.output import Paint, Terminal, bold, fitted
from ..terminal.raw_keys import pressed, single_keys

HELP = "right/n next   left/b back   NUMBER Enter jump   a autoplay   q quit"
REVIEW_HELP = "m/M mistakes   right/n next   left/b back   NUMBER Enter jump   a auto   q quit"
LONGEST_TITLE = 24
HOME, CLEAR_LINE, CLEAR_BELOW = "\033[H", "\033[K", "\033[J"


class Place(Struct, frozen=True):
    turn: int
    scroll: int = 0
    digits: str = ""
    autoplay: bool = False
    remark: str = ""
    done: bool = False


class Pager:
    def __init__(
        self, terminal: Terminal, replay: Replay, paint: Paint, delay: float, mistakes: Sequence[int] | None
    ) -> None:
        """`mistakes` are turns, in order. A replay without a review has None."""
        self._terminal = terminal
        self._replay = replay
        self._frames = tuple(replay.frames)
        self._paint = paint
        self._delay = delay
        self._first, self._last = self._frames[0].turn, self._frames[-1].turn
        self._mistakes = tuple(filter(lambda turn: self._first <= turn <= self._last, mistakes or ()))
        self._help = HELP if mistakes is None else REVIEW_HELP

    def run(self) -> None:
        with single_keys(), self._terminal.own_screen():
            first(filter(lambda place: place.done, iterate(self._next, Place(self._first))))

    def _next(self, place: Place) -> Place:
        drawn = self._draw(place)
        keys = pressed(self._delay if place.autoplay else None)
        if not keys and place.autoplay:
            return replace(self._at(place.turn + 1), autoplay=place.turn + 1 < self._last)
        return reduce(self._after_key, keys, drawn)

    def _after_key(self, place: Place, key: str) -> Place:
        match key:
            case _ if place.done or key in ("q", "Q"):
                return replace(place, done=True)
            case "enter" if place.digits:
                return self._at(int(place.digits))
            case "backspace" if place.digits:
                return replace(place, digits=place.digits[:-1])
            case "right" | "n" | " " | "enter":
                return self._at(place.turn + 1)
            case "left" | "b" | "p" | "backspace":
                return self._at(place.turn - 1)
            case "home" | "end":
                return self._at(self._first if key == "home" else self._last)
            case "m" | "M" if self._mistakes:
                return self._at_mistake(place.turn, backwards=key == "M")
            case "up" | "down":
                return replace(place, scroll=max(0, place.scroll + (1 if key == "down" else -1)))
            case "a":
                return replace(place, autoplay=not place.autoplay and place.turn < self._last)
            case _ if key.isascii() and key.isdigit():
                return replace(place, digits=(place.digits + key)[-6:], autoplay=False)
            case _:
                return place

    def _at(self, turn: int) -> Place:
        return Place(min(max(turn, self._first), self._last))

    def _at_mistake(self, start: int, backwards: bool) -> Place:
        turn = _next_of(self._mistakes, start, backwards)
        has_wrapped = turn >= start if backwards else turn <= start
        return Place(turn, remark=f" (round to the {'last' if backwards else 'first'} mistake)" * has_wrapped)

    def _title(self, turn: int) -> str:
        name, completed = shortened(self._replay.name, LONGEST_TITLE), self._replay.turns
        where = f"turn {turn} of {min(self._last, completed)}" if turn <= completed else f"after turn {completed}"
        return f"{name}: {where}"

    def _draw(self, place: Place) -> Place:
        """Gives the place with its scroll kept within the frame."""
        frame = self._frames[place.turn - self._first]
        screen = shutil.get_terminal_size()
        body = fitted((*void_notice(self._replay.void_reason), *frame.story, "", *frame.drawing), screen.columns)
        room = max(screen.lines - 3, 1)
        scroll = min(place.scroll, max(len(body) - room, 0))
        title = f"{self._title(frame.turn)}{' (autoplay)' * place.autoplay}{place.remark}"
        more = "   up/down for more" * (len(body) > room)
        footer = f"Jump to turn: {place.digits}" if place.digits else self._help
        lines = (
            *self._terminal.painted((title + more,), bold),
            *self._terminal.painted(body[scroll : scroll + room], self._paint),
            "",
            footer[: screen.columns - 1],
        )
        # Each line is cleared before it is written: clearing after a full line would rub out its last letter.
        self._terminal.control(HOME + "\n".join(map(lambda line: CLEAR_LINE + line, lines)) + CLEAR_BELOW)
        return replace(place, scroll=scroll)


def _next_of(turns: Sequence[int], turn: int, backwards: bool) -> int:
    """After the last comes the first again."""
    return turns[bisect_left(turns, turn) - 1] if backwards else turns[bisect_right(turns, turn) % len(turns)]
