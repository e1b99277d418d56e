"""A bot plays on for someone who has gone, and they take their seat back. A table says who has gone."""

from functools import partial

from msgspec import Struct

from gamestore.core.decider import Events
from gamestore.errors import StaleError
from gamestore.play.decisions import check_playing
from gamestore.play.events import CameBack, StoodIn
from gamestore.play.position import Position
from gamestore.play.referee import may_stand_in


class StandIn(Struct, frozen=True):
    seats: tuple[int, ...]
    by: str

    def __call__(self, position: Position) -> Events:
        check_playing(position)
        seats = sorted(filter(partial(may_stand_in, position), set(self.seats)))
        if not seats:
            raise StaleError("There is nobody for a bot to stand in for.")
        return tuple(map(lambda seat: StoodIn(seat, self.by), seats))


class ComeBack(Struct, frozen=True):
    """Take the seat back at once. Nothing happens if no bot holds it."""

    seat: int

    def __call__(self, position: Position) -> Events:
        return (CameBack(self.seat),) if self.seat in position.stood_in and not position.ended else ()


class SitOutDeal(Struct, frozen=True):
    """Take the seat back from the next deal. A bot plays out this one, whose hand the player is not shown."""

    seat: int
    by: str

    def __call__(self, position: Position) -> Events:
        deals = position.outcome.deals
        if position.ended or not deals:
            return ComeBack(self.seat)(position)
        if self.seat in position.returning:
            return ()
        standing_in = () if self.seat in position.stood_in else StandIn((self.seat,), self.by)(position)
        return *standing_in, CameBack(self.seat, from_deal=deals + 1)
