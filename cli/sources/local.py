"""Where the commands that only look find their games. `remote.py` gives the same from a server."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from gamestore.errors import DamagedError
from gamestore.gameplay.audit import AuditedLog
from gamestore.projections.screens import Frame
from gamestore.projections.summary import Filter
from gamestore.projections.visibility import OWNER
from gamestore.protocol.messages import Shown
from gamestore.queries import Perspective
from gamestore.writer import Writer

if TYPE_CHECKING:
    from gamestore.analysis.review import Review


class ViewRequest(Struct, frozen=True):
    """A game, and whose eyes to see it through."""

    game: str
    seat: int | None = None
    reveal: bool = False

    def of(self, log: AuditedLog) -> Perspective:
        """Whoever holds a log may see all of it."""
        return Perspective.of(log, OWNER, self.seat, self.reveal)

    def seats_to_review(self, log: AuditedLog) -> Collection[int]:
        return self.of(log).seats_to_review("name a seat, or add --reveal")


class Replay(Struct, frozen=True):
    game: str
    name: str
    turns: int
    frames: Iterable[Frame]
    void_reason: str | None = None


class GameSource(Protocol):
    def games(self, wanted: Filter) -> Sequence[Mapping[str, Any]]: ...
    def position(self, request: ViewRequest, turn: int | None) -> Shown: ...
    def replay(self, request: ViewRequest) -> Replay: ...
    def export(self, request: ViewRequest, form: str) -> bytes: ...
    def review(self, log: AuditedLog, seats: Collection[int]) -> "Review": ...
    def log(self, game: str) -> AuditedLog: ...
    def check_undamaged(self) -> None:
        """Called once the output is done: what was shown of a damaged game was only its valid prefix."""


class LocalSource:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._damage: str | None = None

    def games(self, wanted: Filter) -> Sequence[Mapping[str, Any]]:
        return tuple(map(to_builtins, self._writer.newest(wanted)))

    def position(self, request: ViewRequest, turn: int | None) -> Shown:
        return self._seen(request, self.log(request.game)).position(turn)

    def replay(self, request: ViewRequest) -> Replay:
        log = self.log(request.game)
        seen, position = self._seen(request, log), log.position
        return Replay(position.game.name, log.ref.name, position.outcome.turns, seen.frames(), seen.void_reason)

    def export(self, request: ViewRequest, form: str) -> bytes:
        game = self._seen(request, self._writer.load(self._writer.find(request.game)))
        return game.export(form, self.review)

    def review(self, log: AuditedLog, seats: Collection[int]) -> "Review":
        from gamestore.analysis.review_cache import kept_review

        from ..effort import FULL_EFFORT

        return kept_review(self._writer, log, seats, FULL_EFFORT)

    def log(self, game: str) -> AuditedLog:
        """The valid prefix."""
        ref = self._writer.find(game)
        checked = self._writer.audit(ref)
        if checked.log and checked.fault:
            self._damage = f"{ref.name} is damaged at {checked.fault}; only the events before that are shown."
            return checked.log
        return checked.or_raise(ref.name)

    def check_undamaged(self) -> None:
        if self._damage:
            raise DamagedError(self._damage)

    def _seen(self, request: ViewRequest, log: AuditedLog) -> Perspective:
        return replace(request.of(log), void_reason=self._writer.void_reason(log.ref))
