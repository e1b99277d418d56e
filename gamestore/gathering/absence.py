"""Who has gone. There is one rule, and everything that can be done without someone follows from it."""

from collections.abc import Mapping

from msgspec import Struct

from gamestore.gathering.state import Chair, Gathering
from gamestore.play.position import Position

SECONDS_TO_GO = 30
SECONDS_CONNECTED = 2  # after a request, or after a socket has closed, so that a reload goes unremarked


class Scene(Struct, frozen=True):
    """A gathering at one moment, with what its log cannot tell. Times are Unix times."""

    state: Gathering
    position: Position | None  # of the game that is being played
    now: float
    seen_at: Mapping[str, float]  # by digest; it lies ahead while a socket is open
    waited_since: Mapping[int, float]  # by seat of that game
    started_at: float = 0  # of the server, before which perhaps nobody could be seen

    def is_connected(self, digest: str) -> bool:
        return self.now < self.seen_at.get(digest, 0) + SECONDS_CONNECTED

    def gone_in(self, digest: str) -> float | None:
        """The seconds until they will have gone, if they stay silent. None while they are not waited for."""
        if digest != self.state.terms.host_digest and self.state.chair_of(digest) is None:
            return 0
        since = self._waited_since(digest)
        if since is None:
            return None
        return max(max(since, self.started_at, self.seen_at.get(digest, 0)) + SECONDS_TO_GO - self.now, 0)

    def has_gone(self, chair: Chair) -> bool:
        return chair.digest is not None and self.gone_in(chair.digest) == 0

    def is_stood_in_for(self, digest: str | None) -> bool:
        seat = self.state.seat_of(digest)
        return bool(seat and self.position and seat in self.position.stood_in)

    def waits_for_deal(self, digest: str | None) -> bool:
        seat = self.state.seat_of(digest)
        return bool(seat and self.position and seat in self.position.returning)

    @property
    def host_has_gone(self) -> bool:
        return self.gone_in(self.state.terms.host_digest) == 0

    def may_manage(self, asker: str | None) -> bool:
        """A table always has a host: while its own has gone, everyone who is seated."""
        return asker == self.state.terms.host_digest or (self.host_has_gone and bool(self.state.chair_of(asker)))

    def may_remove(self, asker: str | None, chair: Chair) -> bool:
        """Whoever is removed has gone, and their hand can be given away. So only the host removes a player at will."""
        if asker is not None and asker in (chair.digest, self.state.terms.host_digest):
            return True
        return self.may_manage(asker) and (self.state.seat_of(chair.digest) is None or self.has_gone(chair))

    def _waited_since(self, digest: str) -> float | None:
        """A game waits for those whose move it is. A table waits for everybody else, all the time."""
        seat = self.state.seat_of(digest)
        return 0 if seat is None or self.is_stood_in_for(digest) else self.waited_since.get(seat)
