"""A database, for a program. It is the command line's writer, with games as values."""

import os
from typing import Self

from gamestore.contract import plugins
from gamestore.core.stream import StreamRef
from gamestore.features import open_writer
from gamestore.history import listing
from gamestore.history.audit_report import AuditReport
from gamestore.history.auditor import examine
from gamestore.history.perspective import as_typed
from gamestore.library import saving
from gamestore.library.arguments import between, checked, text, whole
from gamestore.library.playthrough import Playthrough, log_of
from gamestore.play import moving
from gamestore.play.views.summary import Filter, Summary, WantedStatus
from gamestore.store.writer import Writer

MOST_LISTED = 10**9


class Store:
    """An open database, which commands and servers may use at the same time. Get one from `connect`.

    A stored game is named as in a command: by its name, its id, a unique start of its id, or `last`.
    """

    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    def save(self, game: Playthrough, name: str | None = None) -> Playthrough:
        """Audit a game, store what the database lacks of it, and give it as it is now stored.

        A history that differs from the stored one needs a new name. What is saved is labelled `imported`, and
        is not rated, since a game in memory can be looked into and taken back.
        """
        ref = saving.save(self._writer, log_of(game), None if name is None else text("name", name))
        return self.load(ref.id)

    def load(self, game: str) -> Playthrough:
        """The game as it is now, in memory. Playing on from it stores nothing."""
        return Playthrough(self._writer.load(self._find(game)))

    def move(self, game: str, seat: int, answer: str | int, *, turn: int | None = None) -> Playthrough:
        """Make one move in a stored game, as `gamestore move` does, and give the game after it.

        With `turn`, the move is refused unless that is the turn being played, which is one more than `game.turn`.
        """
        ref, turn = self._find(game), None if turn is None else whole("turn", turn)
        change = moving.move(self._writer, self._writer.load(ref).stream, whole("seat", seat), str(answer), turn)
        return Playthrough(self._writer.load(ref, change.after.last.seq))

    def games(
        self,
        *,
        kind: str | None = None,
        status: WantedStatus | None = None,
        player: str | None = None,
        league: str | None = None,
        simulated: bool = False,
        limit: int | None = None,
    ) -> tuple[Summary, ...]:
        """The games, newest first and by default all of them, with the filters and the fields of `list --json`."""
        most = MOST_LISTED if limit is None else between("games to list", limit, MOST_LISTED)
        wanted = checked(
            Filter, game=kind, status=status, player=player, league=league, simulated=simulated, limit=most
        )
        return listing.newest(self._writer.database, as_typed(wanted))

    def audit(self, game: str) -> AuditReport:
        """Re-derive a game from the rules. The report's `ok` and `faults` tell of damage, which is not raised."""
        return examine(self._writer, {}, self._find(game)).report

    def close(self) -> None:
        """Let go of the connections, as leaving a `with` block does. Every change is durable before this."""
        self._writer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Store {self._writer.database.label!r}>"

    def _find(self, game: str) -> StreamRef:
        return self._writer.find(text("stored game's name or id", game))


def connect(database: str | os.PathLike[str] | None = None) -> Store:
    """Open a database by its path or URL, as `--db` does, and create it if need be.

    The default is the command's own: `GAMESTORE_DB`, or the one in your data folder.
    """
    plugins.install_and_warn()
    location = os.fspath(database) if isinstance(database, os.PathLike) else database
    return Store(open_writer(os.environ.get("GAMESTORE_DB") if location is None else text("database's path", location)))
