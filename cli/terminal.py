"""Printing. Every line is made printable first, so the only escapes on a terminal are our own colours."""

import sys
from collections.abc import Callable, Iterable, Sequence

import click

from gamestore.text import padded, printable, width

Paint = Callable[[str], str]


class Terminal:
    def __init__(self, colour: bool) -> None:
        self.colour = colour

    @property
    def interactive(self) -> bool:
        return sys.stdin.isatty() and sys.stdout.isatty()

    def say(self, *lines: str, paint: Paint = str) -> None:
        if lines:
            click.echo("\n".join(self.painted(lines, paint)), color=True)

    def painted(self, lines: Iterable[str], paint: Paint) -> tuple[str, ...]:
        return tuple(map(paint if self.colour else str, map(printable, lines)))

    def control(self, codes: str) -> None:
        click.echo(codes, nl=False, color=True)

    def note(self, line: str) -> None:
        """An aside, kept out of the output that a script would read."""
        click.echo(printable(line), err=True)

    def json(self, document: object) -> None:
        from msgspec import json

        self.raw(json.encode(document) + b"\n")

    def raw(self, content: bytes) -> None:
        click.echo(content, nl=False)

    def table(self, heading: Sequence[str], rows: Iterable[Sequence[object]], right: Sequence[str] = ()) -> None:
        """Aligned columns. Those headed by a name in `right` are aligned to the right."""
        cells = (tuple(heading), *map(lambda row: tuple(map(printable, map(str, row))), rows))
        widths = tuple(map(lambda column: max(map(width, column)), zip(*cells, strict=True)))

        def cell(text: str, size: int, title: str) -> str:
            return text.rjust(size) if title in right else padded(text, size)

        top, *body = map(lambda row: "  ".join(map(cell, row, widths, heading)).rstrip(), cells)
        self.say(top, paint=bold)
        self.say(*body)


def bold(line: str) -> str:
    return click.style(line, bold=True)
