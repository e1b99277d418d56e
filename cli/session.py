"""What the global options give each command: a database or a server, and a terminal."""

import os
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gamestore.errors import InputError

from .terminal.output import Terminal, takes_escapes

if TYPE_CHECKING:
    from gamestore.play.audit import AuditedLog
    from gamestore.store.writer import Writer

    from .backend.interface import Backend
    from .backend.local import LocalBackend


class Session(ExitStack):
    def __init__(self, db: str | None, db_was_typed: bool, server: str | None, color: str) -> None:
        super().__init__()
        self.db = db
        self.key: str | None = None  # a command's --key
        self._server = server
        self._db_was_typed = db_was_typed
        automatic = takes_escapes() and not os.environ.get("NO_COLOR")
        self.terminal = Terminal(colour=automatic if color == "auto" else color == "always")

    @cached_property
    def writer(self) -> "Writer":
        if self._server:
            command = click.get_current_context().info_name
            raise click.UsageError(f"'{command}' needs a database of your own; leave out --server.")
        from gamestore.features import open_writer

        writer = open_writer(self.db)
        self.callback(writer.close)
        return writer

    @cached_property
    def backend(self) -> "Backend":
        if self._server:
            from .backend.remote import RemoteBackend

            return RemoteBackend(self.terminal, self._server, self.key)
        return self.local

    @cached_property
    def local(self) -> "LocalBackend":
        """For a command that works only on a database."""
        from .backend.local import LocalBackend

        return LocalBackend(self.writer, self.terminal, self._db_was_typed, at_exit=self.callback)

    def server(self, otherwise: str | None = None) -> str:
        """For a command that works only on a server, which its link may name."""
        url = self._server or otherwise
        if not url:
            command = click.get_current_context().info_name
            raise click.UsageError(
                f"A table is on a server; run 'gamestore serve', and put --server URL before '{command}'."
            )
        return url

    def check_is_local(self, what: str) -> None:
        if self._server:
            raise InputError(f"{what} needs a database of your own; leave out --server.")

    @property
    def has_screen(self) -> bool:
        return self.terminal.interactive and takes_escapes()

    def load(self, game: str) -> "AuditedLog":
        return self.writer.load(self.writer.find(game))

    def check_output(self, path: Path) -> None:
        """Refuse a file that cannot be written, or that is the database itself."""
        from gamestore.files.writing import check_writable

        check_writable(path)
        if "writer" in vars(self) and self.writer.database.owns(path):
            raise InputError(f"{click.format_filename(path)} is the database itself; name another file.")


pass_session = click.make_pass_decorator(Session)
