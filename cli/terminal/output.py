"""Printing. Every line is made printable first, so the only escapes on a terminal are our own colours."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import chain, repeat

import click

from gamestore.sequences import among
from gamestore.text import aligned, printable, width, wrapped

Paint = Callable[[str], str]

PRIVATE_SCREEN, MAIN_SCREEN = "\033[?1049h\033[2J\033[H", "\033[2J\033[?1049l"
NARROWEST = 80  # Match 15's required sentences fit in this, and must never be broken


def takes_escapes() -> bool:
    """Whether standard output understands the codes for colours and the cursor."""
    return sys.stdout.isatty() and os.environ.get("TERM") not in ("dumb", "unknown")


class Terminal:
    def __init__(self, colour: bool) -> None:
        self.colour = colour

    @property
    def interactive(self) -> bool:
        return sys.stdin.isatty() and sys.stdout.isatty()

    @property
    def columns(self) -> int:
        """The width to fit text into. A pipe has no edge."""
        return max(shutil.get_terminal_size().columns, NARROWEST) if sys.stdout.isatty() else sys.maxsize

    def tell(self, *lines: str, paint: Paint = str) -> None:
        """Prose, broken between words at the terminal's edge. Whatever may be copied goes through `say`."""
        self.say(*fitted(lines, self.columns), paint=paint)

    def say(self, *lines: str, paint: Paint = str) -> None:
        if lines:
            click.echo("\n".join(self.painted(lines, paint)), color=True)

    def painted(self, lines: Iterable[str], paint: Paint) -> tuple[str, ...]:
        return tuple(map(paint if self.colour else str, map(printable, lines)))

    def control(self, codes: str) -> None:
        click.echo(codes, nl=False, color=True)

    @contextmanager
    def own_screen(self) -> Iterator[None]:
        """What is shown on it is gone afterwards. Where no code can wipe it, it is scrolled out of sight."""
        self.control(PRIVATE_SCREEN if takes_escapes() else "")
        try:
            yield
        finally:
            self.control(MAIN_SCREEN if takes_escapes() else "\n" * shutil.get_terminal_size().lines)

    def note(self, line: str) -> None:
        """An aside, kept out of the output that a script would read."""
        click.echo(printable(line), err=True)

    def json(self, document: object) -> None:
        from msgspec import json

        self.raw(json.encode(document) + b"\n")

    def raw(self, content: bytes) -> None:
        click.echo(content, nl=False)

    def table(self, heading: Sequence[str], rows: Iterable[Sequence[object]], right: Sequence[str] = ()) -> None:
        """Aligned columns. Those headed by a name in `right` are aligned to the right.

        Where a row is too wide for the terminal, its last cell goes underneath.
        """
        columns = self.columns
        cells = (tuple(heading), *map(lambda row: tuple(map(printable, map(str, row))), rows))
        by_column = map(aligned, zip(*cells, strict=True), map(among(right), heading))

        def lines(row: Sequence[str]) -> tuple[str, ...]:
            whole = "  ".join(row).rstrip()
            if width(whole) <= columns or heading[-1] in right:
                return (whole,)
            return "  ".join(row[:-1]).rstrip(), *wrapped(f"     {row[-1].rstrip()}", columns)

        top, *body = map(lines, zip(*by_column, strict=True))
        self.say(*top, paint=bold)
        self.say(*chain.from_iterable(body))


def fitted(lines: Iterable[str], columns: int) -> tuple[str, ...]:
    return tuple(chain.from_iterable(map(wrapped, map(printable, lines), repeat(columns))))


def local_time(at: str) -> str:
    try:
        return f"{datetime.fromisoformat(at).astimezone():%Y-%m-%d %H:%M}"
    except (ValueError, OverflowError, OSError):
        return at


def bold(line: str) -> str:
    return click.style(line, bold=True)
