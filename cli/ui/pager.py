"""The replay on a terminal. It is a fold too: keys are its events."""

import shutil
from collections.abc import Sequence
from functools import reduce

from more_itertools import first, iterate
from msgspec import Struct
from msgspec.structs import replace

from gamestore.projections.screens import Frame
from gamestore.text import shortened

from .raw_keys import pressed, single_keys
from .terminal import Paint, Terminal, bold, fitted

HELP = "right/n next   left/b back   NUMBER Enter jump   a autoplay   q quit"
LONGEST_TITLE = 24
HOME, CLEAR_LINE, CLEAR_BELOW = "\033[H", "\033[K", "\033[J"


class Place(Struct, frozen=True):
    turn: int
    scroll: int = 0
    digits: str = ""
    autoplay: bool = False
    done: bool = False


class Pager:
    def __init__(self, terminal: Terminal, name: str, frames: Sequence[Frame], paint: Paint, delay: float) -> None:
        self._terminal = terminal
        self._name = name
        self._frames = frames
        self._paint = paint
        self._delay = delay
        self._first, self._last = frames[0].turn, frames[-1].turn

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

    def _draw(self, place: Place) -> Place:
        """Gives the place with its scroll kept within the frame."""
        frame = self._frames[place.turn - self._first]
        screen = shutil.get_terminal_size()
        body = fitted((*frame.story, "", *frame.drawing), screen.columns)
        room = max(screen.lines - 3, 1)
        scroll = min(place.scroll, max(len(body) - room, 0))
        title = (
            f"{shortened(self._name, LONGEST_TITLE)}: turn {frame.turn} of {self._last}{' (autoplay)' * place.autoplay}"
        )
        more = "   up/down for more" * (len(body) > room)
        footer = f"Jump to turn: {place.digits}" if place.digits else HELP
        lines = (
            *self._terminal.painted((title + more,), bold),
            *self._terminal.painted(body[scroll : scroll + room], self._paint),
            "",
            footer[: screen.columns - 1],
        )
        # Each line is cleared before it is written: clearing after a full line would rub out its last letter.
        self._terminal.control(HOME + "\n".join(map(CLEAR_LINE.__add__, lines)) + CLEAR_BELOW)
        return replace(place, scroll=scroll)
