"""What every screen is: a title, a body, a line to type on, and its keys."""

from collections.abc import Callable
from itertools import chain
from threading import Thread
from typing import NamedTuple

from more_itertools import padded
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from gamestore.errors import GamestoreError
from gamestore.game import Lines
from gamestore.sequences import find
from gamestore.text import printable, width

from ..terminal.output import Paint
from .drawing import BLANK, Block, Room, cell, key_bar, prose

LEAVING = ("q", "Q", "escape", "ctrl+d")


class Key(NamedTuple):
    name: str
    label: str  # one without a label works, but is not listed
    action: Callable[[], object]


class Picture(NamedTuple):
    title: str
    body: Block
    status: Text = BLANK
    corner: str = ""  # at the right of the title


class Canvas(Static):
    """It is drawn only when it is to be seen, so that many changes in a row cost one drawing."""

    def __init__(self, draw: Callable[[], Text]) -> None:
        super().__init__()
        self._draw = draw

    def render(self) -> Text:
        return self._draw()


class Page(Screen[None]):
    ALLOW_SELECT = False
    # A narrow window crops a board, where wrapping would scramble it.
    DEFAULT_CSS = "Page Static { width: 100%; height: 100%; text-wrap: nowrap; text-overflow: clip; }"

    def __init__(self) -> None:
        super().__init__()
        self.notice: Lines = ()  # it takes the place of the status until the next key
        self._canvas = Canvas(self._laid_out)
        self._top = self._lowest_top = 0  # the first line of the body that is in view

    def picture(self, room: Room) -> Picture:
        raise NotImplementedError

    def keys(self) -> tuple[Key, ...]:
        return (Key("q", "back", self.leave),)

    def press(self, key: str) -> None:
        found = find(lambda one: one.name == key, self.keys())
        if found:
            found.action()
        elif key in LEAVING:
            self.leave()
        elif key in ("up", "down", "pageup", "pagedown"):
            lines = max(self.app.size.height - 4, 1) if key.startswith("page") else 1
            self.scroll_lines(-lines if key.endswith("up") else lines)

    def point_at(self, choice: str) -> None:
        """The mouse is over something that can be chosen."""

    def choose(self, choice: str) -> None:
        """It was clicked."""

    def leave(self) -> None:
        if len(self.app.screen_stack) > 2:  # the first is Textual's own, and is blank
            self.app.pop_screen()
        else:
            self.app.exit()

    def open(self, page: "Page") -> None:
        self.app.push_screen(page)

    def scroll_to_top(self) -> None:
        self._top = 0

    def scroll_lines(self, lines: int) -> None:
        self._top = min(max(self._top + lines, 0), self._lowest_top)

    def in_background(self, work: Callable[[], object]) -> None:
        """Textual's own workers would make someone who leaves wait for a bot or a review."""

        def guarded() -> None:
            try:
                work()
            except Exception as error:
                self.call_later(lambda failure: self.app.exit(failure), error)

        Thread(target=guarded, daemon=True).start()

    def redraw(self) -> None:
        self._canvas.refresh()

    def _laid_out(self) -> Text:
        columns, lines = self.app.size
        room = Room(max(columns - 1, 20), max(lines - 3, 1))
        shown = self.picture(room)
        foot = self._foot(shown, room.width)
        if len(foot) > 2:
            room = room._replace(height=max(lines - 1 - len(foot), 1))
            shown = self.picture(room)
        self._lowest_top = max(len(shown.body) - room.height, 0)
        self._top = min(self._top, self._lowest_top)
        body = padded(shown.body[self._top : self._top + room.height], BLANK, room.height)
        corner = "PgDn for more" if self._top < self._lowest_top else shown.corner
        title = cell(f" {shown.title}", max(columns - width(corner) - 2, 1), "bold")
        margined = map(Text(" ").__add__, chain(body, foot))
        return Text("\n").join((Text.assemble(title, f" {corner} ", style="reverse"), *margined))

    def _foot(self, shown: Picture, columns: int) -> Block:
        labelled = filter(lambda key: key.label, self.keys())
        listed = map(lambda key: (key.name, key.label), labelled)
        status = prose(self.notice, columns) or shown.status.wrap(self.app.console, columns)
        return *status, *key_bar(listed, columns)

    def compose(self) -> ComposeResult:
        yield self._canvas

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(1)
        self.redraw()

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-1)
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        meta = event.style.meta
        if "key" in meta:
            self.act(self.press, meta["key"])
        elif "choice" in meta and event.chain == 1:  # a double click must not answer the next question too
            self.act(self.choose, meta["choice"])

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if "choice" in event.style.meta:
            self.point_at(event.style.meta["choice"])

    def act(self, action: Callable[[str], None], argument: str) -> None:
        if not self.is_active:  # a click that was on its way when this page closed
            return
        self.notice = ()
        try:
            action(argument)
        except GamestoreError as error:
            self.notice = (printable(str(error)),)
        self.redraw()


class Sheet(Page):
    """Something to read, over another page. Only the lines in view are laid out, since a ledger has thousands."""

    def __init__(self, title: str, lines: Lines, paint: Paint = str) -> None:
        super().__init__()
        self._heading, self._lines, self._paint = title, lines, paint
        self._first, self._has_more = 0, False

    def picture(self, room: Room) -> Picture:
        body = prose(self._lines[self._first : self._first + room.height + 1], room.width, self._paint)
        self._has_more = len(body) > room.height
        scrolls = Text("↑, ↓, PgUp and PgDn scroll.", "dim") if self._has_more or self._first else BLANK
        return Picture(self._heading, body[: room.height], scrolls)

    def scroll_lines(self, lines: int) -> None:
        if lines < 0 or self._has_more:
            self._first = min(max(self._first + lines, 0), len(self._lines) - 1)

    def keys(self) -> tuple[Key, ...]:
        return Key("escape", "close", self.leave), *map(lambda key: Key(key, "", self.leave), ("?", "g", "enter"))


class SlowSheet(Sheet):
    """It opens at once, and its lines follow."""

    def __init__(self, title: str, read: Callable[[], Lines], paint: Paint = str) -> None:
        super().__init__(title, ("Reading the log…",), paint)
        self._read = read

    def on_mount(self) -> None:
        self.in_background(lambda: self.call_later(self._fill, self._read()))

    def _fill(self, lines: Lines) -> None:
        self._lines = lines
        self.redraw()
