"""What the global options give each command: a database or a server, and a terminal."""

import os
import re
import shlex
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gamestore.errors import InputError

from .ui.terminal import Terminal, takes_escapes

if TYPE_CHECKING:
    from gamestore.client.rest import Client
    from gamestore.core.stream import StreamRef
    from gamestore.gameplay.audit import AuditedLog
    from gamestore.writer import Writer

    from .sources.local import GameSource

PLAIN_NAME = re.compile(r"\w[\w.-]*")


class Session(ExitStack):
    def __init__(self, db: str | None, db_was_typed: bool, server: str | None, color: str) -> None:
        super().__init__()
        self.db = db
        self.server = server
        self._db_was_typed = db_was_typed
        automatic = takes_escapes() and not os.environ.get("NO_COLOR")
        self.terminal = Terminal(colour=automatic if color == "auto" else color == "always")

    @cached_property
    def writer(self) -> "Writer":
        if self.server:
            command = click.get_current_context().info_name
            raise click.UsageError(f"'{command}' needs a database of your own; leave out --server.")
        from gamestore.writer import Writer

        writer = Writer(self.db)
        self.callback(writer.close)
        return writer

    @cached_property
    def source(self) -> "GameSource":
        """Where the commands that only look find their games."""
        if self.server:
            from .sources.remote import RemoteSource

            return RemoteSource(self.server)
        from .sources.local import LocalSource

        return LocalSource(self.writer)

    def client(self, key: str | None = None) -> "Client":
        from gamestore.client.rest import Client

        assert self.server
        return Client(self.server, key)

    def load(self, game: str) -> "AuditedLog":
        return self.writer.load(self.writer.find(game))

    def command(self, verb: str, ref: "StreamRef") -> str:
        """A command line that the player can paste, to do `verb` to this game."""
        database = self.writer.database
        db = f" --db {_for_shell(database.public_location)}" if self._db_was_typed else ""
        if db and database.public_location != database.location:
            self.terminal.note("The next command leaves out the database's password; put it in PGPASSWORD.")
        return f"gamestore{db} {verb} {ref.name if PLAIN_NAME.fullmatch(ref.name) else ref.id}"

    def check_output(self, path: Path) -> None:
        """Refuse a file that cannot be written, or that is the database itself."""
        from gamestore.files.writing import check_writable

        check_writable(path)
        if not self.server and "writer" in vars(self) and self.writer.database.owns(path):
            raise InputError(f"{click.format_filename(path)} is the database itself; name another file.")


def _for_shell(word: str) -> str:
    """Windows's cmd knows only double quotes."""
    return f'"{word}"' if os.name == "nt" else shlex.quote(word)


pass_session = click.make_pass_decorator(Session)
