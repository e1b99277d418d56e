"""What the global options give each command: a database or a server, and a terminal."""

import os
import re
import shlex
import sys
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gamestore.errors import InputError

from .terminal import Terminal

if TYPE_CHECKING:
    from gamestore.history.audit import Log
    from gamestore.history.table import Entry
    from gamestore.host import Host

    from .archives import Archive

PLAIN_NAME = re.compile(r"\w[\w.-]*")


class Session(ExitStack):
    def __init__(self, db: str | None, db_was_typed: bool, server: str | None, color: str) -> None:
        super().__init__()
        self.db = db
        self.server = server
        self._db_was_typed = db_was_typed
        automatic = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.terminal = Terminal(colour=automatic if color == "auto" else color == "always")

    @cached_property
    def host(self) -> "Host":
        if self.server:
            command = click.get_current_context().info_name
            raise click.UsageError(f"'{command}' needs a database of your own; leave out --server.")
        from gamestore.host import Host

        host = Host(self.db)
        self.callback(host.close)
        return host

    @cached_property
    def archive(self) -> "Archive":
        """Where the commands that only look find their games."""
        if self.server:
            from .remote import RemoteArchive

            return RemoteArchive(self.server)
        from .archives import LocalArchive

        return LocalArchive(self.host)

    def load(self, game: str) -> "Log":
        return self.host.load(self.host.find(game))

    def command(self, verb: str, entry: "Entry") -> str:
        """A command line that the player can paste, to do `verb` to this game."""
        db = f" --db {_for_shell(self.host.database.label)}" if self._db_was_typed else ""
        return f"gamestore{db} {verb} {entry.name if PLAIN_NAME.fullmatch(entry.name) else entry.id}"

    def check_output(self, path: Path) -> None:
        """Refuse a file that cannot be written, or that is the database itself."""
        from gamestore.files.writing import check_writable

        check_writable(path)
        if not self.server and "host" in vars(self) and self.host.database.owns(path):
            raise InputError(f"{click.format_filename(path)} is the database itself; name another file.")


def _for_shell(word: str) -> str:
    """Windows's cmd knows only double quotes."""
    return f'"{word}"' if os.name == "nt" else shlex.quote(word)


pass_session = click.make_pass_decorator(Session)
