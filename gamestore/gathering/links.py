"""The links that were reissued for a game with no gathering. They have a stream, so the game's own log is as it was."""

from gamestore.core.decider import Decider
from gamestore.core.event import Event
from gamestore.core.stream import Category


class LinkReissued(Event, frozen=True):
    type = "link_reissued"
    seat: int


def _evolve(seats: tuple[int, ...], event: Event) -> tuple[int, ...]:
    return (*seats, event.seat) if isinstance(event, LinkReissued) else seats


def _check(_seats: tuple[int, ...], _event: Event) -> None:
    """The host may reissue a link at any time."""


LINKS: Category[tuple[int, ...]] = Category(
    "links", Decider(events=(LinkReissued,), evolve=_evolve, check=_check), initial=()
)
