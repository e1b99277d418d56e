"""Where the commands that only look find their games. `remote.py` gives the same from a server."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

from msgspec import Struct, to_builtins

from gamestore.errors import DamagedError
from gamestore.history.audit import Log
from gamestore.history.disclosure import snapshot, viewer_of
from gamestore.history.presentation import Frame, description, frames
from gamestore.history.replay import table_at
from gamestore.history.summary import Filter
from gamestore.store.reader import Reader


class Look(Struct, frozen=True):
    """A game, and whose eyes to see it through."""

    game: str
    seat: int | None = None
    reveal: bool = False


class Shown(Struct, frozen=True):
    snapshot: Mapping[str, Any]
    lines: Sequence[str]


class Replay(Struct, frozen=True):
    game: str
    name: str
    turns: int
    frames: Iterable[Frame]


class Archive(Protocol):
    def games(self, wanted: Filter) -> Sequence[Mapping[str, Any]]: ...
    def position(self, look: Look, turn: int | None) -> Shown: ...
    def replay(self, look: Look) -> Replay: ...
    def export(self, look: Look, form: str) -> bytes: ...
    def log(self, game: str) -> Log: ...
    def check_undamaged(self) -> None:
        """Called once the output is done: what was shown of a damaged game was only its valid prefix."""


class LocalArchive:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._damage: str | None = None

    def games(self, wanted: Filter) -> Sequence[Mapping[str, Any]]:
        return tuple(map(to_builtins, self._reader.newest(wanted)))

    def position(self, look: Look, turn: int | None) -> Shown:
        log = self.log(look.game)
        viewer = viewer_of(log.table, look.seat, look.reveal)
        table = log.table if turn is None else table_at(log, turn)
        return Shown(snapshot(table, viewer), description(table, viewer))

    def replay(self, look: Look) -> Replay:
        log = self.log(look.game)
        position = log.table.position
        viewer = viewer_of(log.table, look.seat, look.reveal)
        return Replay(position.game.name, log.table.entry.name, position.outcome.turns, frames(log, viewer))

    def export(self, look: Look, form: str) -> bytes:
        log = self._reader.load(self._reader.find(look.game))
        viewer = viewer_of(log.table, look.seat, look.reveal)
        if form == "html":
            from gamestore.server.standalone import as_html

            return as_html(log, viewer)
        from gamestore.files.exports import EXPORTS

        return EXPORTS[form](log, viewer)

    def log(self, game: str) -> Log:
        """The valid prefix."""
        entry = self._reader.find(game)
        checked = self._reader.audit(entry)
        if checked.log and checked.fault:
            self._damage = f"{entry.name} is damaged at {checked.fault}; only the events before that are shown."
            return checked.log
        return checked.sound(entry.name)

    def check_undamaged(self) -> None:
        if self._damage:
            raise DamagedError(self._damage)
