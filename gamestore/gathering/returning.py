"""Coming back to a seat, from the same device or a new one, and who may agree to it."""

from math import ceil

from msgspec import Struct

from gamestore.core.decider import Events
from gamestore.errors import DeniedError, InputError, LimitError, NotFoundError, StaleError
from gamestore.gathering.absence import SECONDS_TO_GO, Scene
from gamestore.gathering.events import ReturnAsked, ReturnRefused, SeatHandedOver, SeatRetaken, SeatWonBack
from gamestore.gathering.state import Chair, Gathering, Request
from gamestore.play.position import Position
from gamestore.play.stand_ins import ComeBack, SitOutDeal
from gamestore.sequences import find
from gamestore.text import counted, quoted

REQUEST_SECONDS = 120
MOST_REQUESTS = 5  # for one seat, within `REQUEST_MINUTES`
REQUEST_MINUTES = 10


class AskToReturn(Struct, frozen=True):
    """A seat has one request at a time, so that whoever agrees knows to what."""

    digest: str
    name: str
    now: float

    def __call__(self, state: Gathering) -> Events:
        chair = _person(state, self.name)
        if chair.digest == self.digest:
            return ()
        if self.digest in state.digests or state.claim_of(self.digest):
            raise InputError("This secret is in use at this table; coming back needs a new one.")
        waiting = _open_request(state, chair, self.now)
        if waiting and waiting.digest == self.digest:
            return ()
        if waiting:
            raise StaleError(
                f"Someone else is already asking for {chair.name}'s seat. Have a player turn them away, "
                f"or try again in {counted(ceil(waiting.until - self.now), 'second')}."
            )
        self._check_rate(state, chair)
        return (ReturnAsked(chair.id, self.digest, ceil(self.now) + REQUEST_SECONDS),)

    def _check_rate(self, state: Gathering, chair: Chair) -> None:
        earliest = self.now + REQUEST_SECONDS - 60 * REQUEST_MINUTES
        recent = tuple(filter(lambda request: request.chair == chair.id and request.until > earliest, state.requests))
        if len(recent) >= MOST_REQUESTS:
            raise LimitError(f"A seat may be asked for {MOST_REQUESTS} times in {REQUEST_MINUTES} minutes; try later.")


class LetIn(Struct, frozen=True):
    scene: Scene
    asker: str | None
    name: str
    request: int | None = None  # the one that was seen, so that no later one is agreed to by mistake

    def __call__(self, state: Gathering) -> Events:
        own, is_host = state.chair_of(self.asker), self.asker == state.terms.host_digest
        if not (own or is_host):
            raise DeniedError("Only the host, or someone with a seat at this table, can let a player back in.")
        chair = _person(state, self.name)
        if any(map(lambda one: (one.id, one.chair, one.status) == (self.request, chair.id, "let_in"), state.requests)):
            return ()
        request = _open_request(state, chair, self.scene.now)
        if request is None or self.request not in (None, request.id):
            raise StaleError(f"Nobody is asking for {chair.name}'s seat, or that request has ended.")
        if not may_let_in(self.scene, self.asker, chair):
            raise StaleError(
                f"{chair.name} has not gone, so only the host can let someone into that seat. "
                f"Someone has gone once they have left, or are waited for and silent for {SECONDS_TO_GO} seconds."
            )
        return SeatHandedOver(chair.id, request.digest, own.id if own else None), *_retaking(state, chair)


class TurnAway(Struct, frozen=True):
    asker: str | None
    name: str
    now: float
    request: int | None = None

    def __call__(self, state: Gathering) -> Events:
        request = _open_request(state, _person(state, self.name), self.now)
        if request is None or self.request not in (None, request.id):
            return ()
        if not may_turn_away(state, self.asker, request):
            raise DeniedError("Only the host, or someone with a seat at this table, can turn a request away.")
        return (ReturnRefused(request.id),)


class Reissue(Struct, frozen=True):
    """The host gives a seat of this game a new link."""

    game: str
    seat: int
    digest: str

    def __call__(self, state: Gathering) -> Events:
        if state.playing is None or state.playing.game != self.game:
            raise StaleError("This game has just ended; open the table's link to come back.")
        chair = state.place_of(state.playing.chairs[self.seat - 1].digest)
        assert chair, "a person who was dealt in has a place until the game ends"
        return SeatHandedOver(chair.id, self.digest), *_retaking(state, chair)


class Reclaim(Struct, frozen=True):
    """Sit down again with a secret that left in mid-game, or that a fellow player replaced."""

    digest: str | None

    def __call__(self, state: Gathering) -> Events:
        claim = state.claim_of(self.digest)
        winning = (SeatWonBack(claim.chair, claim.replaced),) if claim else ()
        return *winning, *_retaking(state, state.place_of(self.digest))


def coming_back(seat: int, let_in_by: str | None, position: Position) -> Events:
    """In a league, a fellow player's word does not show anyone a hand that has been dealt."""
    return (SitOutDeal(seat, let_in_by) if let_in_by and position.created.league else ComeBack(seat))(position)


def unless_sitting_out(seat: int, position: Position) -> Events:
    """Take the seat back from a bot, but not from one that plays out a deal whose hand may not be shown."""
    return () if seat in position.returning else ComeBack(seat)(position)


def may_let_in(scene: Scene, asker: str | None, chair: Chair) -> bool:
    state = scene.state
    is_as_seen = state.person(chair.id) == chair  # or someone has come into that seat since
    return asker == state.terms.host_digest or bool(state.chair_of(asker) and is_as_seen and scene.has_gone(chair))


def may_turn_away(state: Gathering, asker: str | None, request: Request) -> bool:
    return asker == request.digest or asker in state.digests


def may_take_back(scene: Scene, asker: str | None) -> bool:
    return bool(Reclaim(asker)(scene.state)) or (scene.is_stood_in_for(asker) and not scene.waits_for_deal(asker))


def open_requests(state: Gathering, now: float) -> tuple[Request, ...]:
    return tuple(filter(lambda one: one.status_at(now) == "waiting" and state.person(one.chair), state.requests))


def _open_request(state: Gathering, chair: Chair, now: float) -> Request | None:
    return find(lambda request: request.chair == chair.id, open_requests(state, now))


def _person(state: Gathering, name: str) -> Chair:
    chair = state.person_named(name)
    if chair is None:
        raise NotFoundError(f"Nobody called {quoted(name)} has a seat at this table; check the name, or sit down.")
    return chair


def _retaking(state: Gathering, chair: Chair | None) -> Events:
    """If a newcomer has their place at the table, they still have their seat in the game."""
    if chair is None or chair in state.chairs:
        return ()
    room = state.making_room()
    return (*room, SeatRetaken(chair.id)) if room or not state.is_full else ()
