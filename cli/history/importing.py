"""What `import` reads, and what it says."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path

import click

from gamestore.files.reading import read_bytes
from gamestore.history.importing import LARGEST_IMPORT, Added, File, check_size
from gamestore.league.merging import Merged
from gamestore.text import counted, quoted

from ..terminal.output import Terminal


def read_files(paths: Sequence[Path]) -> tuple[File, ...]:
    """It stops at the file that passes the limit."""

    def with_file(so_far: tuple[tuple[File, ...], int], path: Path) -> tuple[tuple[File, ...], int]:
        files, size = so_far
        content = read_bytes(path, LARGEST_IMPORT)
        check_size(size + len(content))
        return (*files, File(click.format_filename(path), content)), size + len(content)

    nothing: tuple[File, ...] = ()
    return reduce(with_file, paths, (nothing, 0))[0]


def report(terminal: Terminal, outcome: Added | Merged) -> None:
    if isinstance(outcome, Added):
        what, new = f"{outcome.name} ({outcome.id})", outcome.events and counted(outcome.events, "new event")
        terminal.say(f"Imported {what}: {new}." if new else f"{what} is here already.")
        return
    league = f"league {quoted(outcome.league)}"
    new = f"{counted(outcome.games, 'new game')} and {counted(outcome.corrections, 'new correction')}"
    is_news = outcome.games or outcome.corrections
    terminal.say(f"Imported the {league}: {new}." if is_news else f"The {league} is here already.")
    if outcome.unrated:
        terminal.note(f"The ratings here leave out {counted(outcome.unrated, 'game')} that first came as a single log.")
