"""The application: a stack of pages, and the terminal given back however it ends."""

import signal
from collections.abc import Sequence

from textual import events
from textual.app import App
from textual.filter import LineFilter, NoColor
from textual.screen import Screen

from gamestore.game import Lines

from ..terminal.output import Terminal
from .page import Page


class ScreenApp(App[BaseException]):
    """Its result is the error that ended it, if one did."""

    ENABLE_COMMAND_PALETTE = False

    def __init__(self, terminal: Terminal, first: Screen[None]) -> None:
        super().__init__()
        self.theme = "ansi-dark"  # only the terminal's own colours, which suit a light one as well
        self.parting: Lines = ()  # what stays in the terminal afterwards
        self._terminal = terminal
        self._first = first

    def on_mount(self) -> None:
        self.push_screen(self._first)

    async def on_event(self, event: events.Event) -> None:
        """A key is acted on before the next is read, so that it reaches the page that the one before it opened."""
        if isinstance(event, events.Key) and isinstance(self.screen, Page):
            key = event.character if event.character and event.is_printable else event.key
            if key == "ctrl+c":
                self.exit(KeyboardInterrupt())
            else:
                self.screen.act(self.screen.press, key)
        else:
            await super().on_event(event)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return () if self._terminal.colour else (NoColor(),)

    def show(self) -> None:
        usual = signal.signal(signal.SIGTERM, lambda number, _frame: self.exit(SystemExit(128 + number)))
        try:
            error = self.run()
        finally:
            signal.signal(signal.SIGTERM, usual)
        self._terminal.say(*self.parting)
        if error or self.return_code:
            raise error or SystemExit(self.return_code)
