"""One game, through the eyes of whoever asks. The command line and the server share it."""

from collections.abc import Iterator
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from gamestore.errors import InputError
from gamestore.game import Lines, Viewer
from gamestore.games import game_named
from gamestore.play.audit import AuditedLog
from gamestore.play.game_stream import GameStream
from gamestore.play.names import tidied
from gamestore.play.replay import stream_at
from gamestore.play.views.screens import Frame, description, frames
from gamestore.play.views.summary import Filter
from gamestore.play.views.visibility import (
    Asker,
    Disclosed,
    Question,
    disclosed,
    question,
    snapshot,
    viewer_of,
)
from gamestore.play.views.voids import marked_void, void_notice
from gamestore.sequences import places
from gamestore.text import printable


class Shown(Struct, frozen=True):
    """`view` is what `show --json` prints, and `lines` what `show` prints."""

    view: dict[str, Any]
    lines: Lines
    question: Question | None


def position_now(stream: GameStream, viewer: Viewer, void_reason: str | None) -> Shown:
    """With the seat's open question. It needs no log."""
    asked = question(stream.state, viewer.seat) if viewer.seat else None
    return replace(_shown(stream, viewer, void_reason), question=asked)


def _shown(stream: GameStream, viewer: Viewer, void_reason: str | None) -> Shown:
    lines = (*description(stream, viewer), *void_notice(void_reason))
    return Shown(marked_void(snapshot(stream, viewer), void_reason), lines, None)


class Perspective(Struct, frozen=True):
    log: AuditedLog
    asker: Asker
    viewer: Viewer
    void_reason: str | None = None

    @classmethod
    def of(cls, log: AuditedLog, asker: Asker, seat: int | None = None, reveal: bool = False) -> Self:
        return cls(log, asker, viewer_of(log.position, asker, seat, reveal))

    def position(self, turn: int | None = None) -> Shown:
        """Now, or when a turn had just ended."""
        if turn is None:
            return position_now(self.log.stream, self.viewer, self.void_reason)
        return _shown(stream_at(self.log, turn), self.viewer, self.void_reason)

    def events(self) -> Iterator[Disclosed]:
        return disclosed(self.log, self.viewer)

    def frames(self) -> Iterator[Frame]:
        return frames(self.log, self.viewer)

    def seats_to_review(self, remedy: str) -> tuple[int, ...]:
        viewer = self.viewer
        seats = (viewer.seat,) if viewer.seat else tuple(filter(viewer.sees, places(self.log.position.names)))
        if not seats:
            raise InputError(f"{self.log.ref.name} is unfinished, and a review shows cards; {remedy}.")
        return seats


def as_typed(wanted: Filter) -> Filter:
    """A filter that someone has typed, with its names spelt as they are stored."""
    return replace(
        wanted,
        game=wanted.game and game_named(wanted.game).name,
        player=wanted.player and printable(tidied(wanted.player)),
        league=wanted.league and printable(wanted.league),
    )
