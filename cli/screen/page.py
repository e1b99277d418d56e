"""What every screen is: a title, a body, a line to type on, and its keys."""

from collections.abc import Callable
from threading import Thread
from typing import NamedTuple

from rich.console import Group
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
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


class Page(Screen[None]):
    ALLOW_SELECT = False
    DEFAULT_CSS = """
    Page Static { padding-left: 1; }
    Page #title { padding: 0; height: 1; }
    Page VerticalScroll { scrollbar-size-vertical: 1; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.notice: Lines = ()  # it takes the place of the status until the next key
        self._title, self._body, self._foot = Static(id="title"), Static(), Static()
        self._scroller = VerticalScroll(self._body, can_focus=False)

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
            lines = self._scroller.size.height if key.startswith("page") else 1
            self._scroller.scroll_relative(y=-lines if key.endswith("up") else lines, animate=False)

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
        self._scroller.scroll_home(animate=False)

    def in_background(self, work: Callable[[], object]) -> None:
        """Textual's own workers would make someone who leaves wait for a bot or a review."""

        def guarded() -> None:
            try:
                work()
            except Exception as error:
                self.call_later(lambda failure: self.app.exit(failure), error)

        Thread(target=guarded, daemon=True).start()

    def redraw(self) -> None:
        columns, lines = self.app.size
        room = Room(max(columns - 2, 20), lines - 3)
        shown = self.picture(room)
        title = cell(f" {shown.title}", max(columns - width(shown.corner) - 1, 1), "bold")
        self._title.update(_uncut(Text.assemble(title, f"{shown.corner} ", style="reverse")), layout=False)
        self._body.update(_uncut(*shown.body))
        listed = map(lambda key: (key.name, key.label), filter(lambda key: key.label, self.keys()))
        status = prose(self.notice, room.width) or (shown.status,)
        self._foot.update(Group(*status, key_bar(listed)))

    def compose(self) -> ComposeResult:
        yield from (self._title, self._scroller, self._foot)

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def on_key(self, event: events.Key) -> None:
        event.prevent_default().stop()
        self.act(self.press, event.character if event.character and event.is_printable else event.key)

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
        if not self.is_active:  # a key that was on its way when this page closed
            return
        self.notice = ()
        try:
            action(argument)
        except GamestoreError as error:
            self.notice = (printable(str(error)),)
        self.redraw()


class Sheet(Page):
    """Something to read, over another page."""

    def __init__(self, title: str, lines: Lines, paint: Paint = str) -> None:
        super().__init__()
        self._heading, self._lines, self._paint = title, lines, paint

    def picture(self, room: Room) -> Picture:
        body = prose(self._lines, room.width, self._paint)
        return Picture(self._heading, body, Text("↑ and ↓ scroll." * (len(body) > room.height), "dim"))

    def keys(self) -> tuple[Key, ...]:
        return Key("escape", "close", self.leave), Key("?", "", self.leave)


def _uncut(*lines: Text) -> Group:
    """Each stays one line, so that a narrow window crops a board and does not scramble it."""
    return Group(Text("\n", no_wrap=True, overflow="crop").join(lines))
