"""Where the commands that only look find their games. `remote.py` gives the same from a server."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

from msgspec import Struct, to_builtins

from gamestore.errors import DamagedError
from gamestore.gameplay.audit import AuditedLog
from gamestore.projections.screens import Frame
from gamestore.projections.summary import Filter
from gamestore.projections.visibility import OWNER
from gamestore.protocol.messages import Shown
from gamestore.queries import Perspective
from gamestore.store.repository import Repository


class ViewRequest(Struct, frozen=True):
    """A game, and whose eyes to see it through."""

    game: str
    seat: int | None = None
    reveal: bool = False

    def of(self, log: AuditedLog) -> Perspective:
        """Whoever holds a log may see all of it."""
        return Perspective.of(log, OWNER, self.seat, self.reveal)


class Replay(Struct, frozen=True):
    game: str
    name: str
    turns: int
    frames: Iterable[Frame]


class GameSource(Protocol):
    def games(self, wanted: Filter) -> Sequence[Mapping[str, Any]]: ...
    def position(self, request: ViewRequest, turn: int | None) -> Shown: ...
    def replay(self, request: ViewRequest) -> Replay: ...
    def export(self, request: ViewRequest, form: str) -> bytes: ...
    def log(self, game: str) -> AuditedLog: ...
    def check_undamaged(self) -> None:
        """Called once the output is done: what was shown of a damaged game was only its valid prefix."""


class LocalSource:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._damage: str | None = None

    def games(self, wanted: Filter) -> Sequence[Mapping[str, Any]]:
        return tuple(map(to_builtins, self._repository.newest(wanted)))

    def position(self, request: ViewRequest, turn: int | None) -> Shown:
        return request.of(self.log(request.game)).position(turn)

    def replay(self, request: ViewRequest) -> Replay:
        log = self.log(request.game)
        return Replay(log.position.game.name, log.ref.name, log.position.outcome.turns, request.of(log).frames())

    def export(self, request: ViewRequest, form: str) -> bytes:
        return request.of(self._repository.load(self._repository.find(request.game))).export(form)

    def log(self, game: str) -> AuditedLog:
        """The valid prefix."""
        ref = self._repository.find(game)
        checked = self._repository.audit(ref)
        if checked.log and checked.fault:
            self._damage = f"{ref.name} is damaged at {checked.fault}; only the events before that are shown."
            return checked.log
        return checked.or_raise(ref.name)

    def check_undamaged(self) -> None:
        if self._damage:
            raise DamagedError(self._damage)
