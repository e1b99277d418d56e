"""A gathering's state, and the fold that gives it."""

from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from gamestore.core.decider import Events
from gamestore.core.event import Event
from gamestore.gathering.events import (
    BotAdded,
    GameEnded,
    GameStarted,
    Opened,
    RematchAsked,
    ReturnAsked,
    ReturnRefused,
    SeatHandedOver,
    SeatLeft,
    SeatRetaken,
    SeatTaken,
    SeatWonBack,
    StartAsked,
)
from gamestore.play.names import is_bot, player_key, tidied
from gamestore.sequences import find, indexed, places, put

RequestStatus: TypeAlias = Literal["waiting", "let_in", "turned_away", "expired"]


class Chair(Struct, frozen=True):
    """Someone's place. Seats move up when a player leaves, but a chair's `id` is never used again."""

    id: int
    name: str
    digest: str | None = None  # a bot has none


class Round(Struct, frozen=True):
    """One of the gathering's games."""

    game: str
    chairs: tuple[Chair, ...]
    ended: GameEnded | None = None

    def seat_of(self, digest: str | None) -> int | None:
        return find(lambda seat: self.chairs[seat - 1].digest == digest, places(self.chairs)) if digest else None


class Request(Struct, frozen=True):
    """A new device's request for a chair."""

    id: int
    chair: int
    name: str
    digest: str
    until: int
    status: RequestStatus = "waiting"

    def status_at(self, now: float) -> RequestStatus:
        return "expired" if self.status == "waiting" and now >= self.until else self.status


class Handover(Struct, frozen=True):
    """A chair has passed from one secret to another."""

    id: int
    chair: int
    name: str
    replaced: str  # the digest that held it
    by: str | None  # the player who agreed, if not the host
    won_back: bool = False
    may_be_undone: bool = False


class Gathering(Struct, frozen=True):
    opened: Opened | None = None
    chairs: tuple[Chair, ...] = ()  # in the order of the next game's seats: people, then bots
    chairs_made: int = 0
    ready: frozenset[int] = frozenset()  # the chairs that want another game
    start_asked: bool = False
    rounds: tuple[Round, ...] = ()
    requests: tuple[Request, ...] = ()
    handovers: tuple[Handover, ...] = ()

    @property
    def terms(self) -> Opened:
        assert self.opened, "only an open gathering is asked"
        return self.opened

    @property
    def playing(self) -> Round | None:
        return self.rounds[-1] if self.rounds and self.rounds[-1].ended is None else None

    @property
    def people(self) -> tuple[Chair, ...]:
        return tuple(filter(lambda chair: chair.digest, self.chairs))

    @property
    def bot_count(self) -> int:
        return len(self.chairs) - len(self.people)

    @property
    def is_full(self) -> bool:
        return len(self.chairs) >= self.terms.most

    @property
    def everyone(self) -> tuple[Chair, ...]:
        """The people at the table, and then those who have left it in the middle of this game."""
        dealt_in = self.playing.chairs if self.playing else ()
        return *self.people, *filter(lambda chair: chair.digest and not self.chair_of(chair.digest), dealt_in)

    @property
    def digests(self) -> frozenset[str]:
        """The host's, and everyone's."""
        return frozenset(filter(None, (self.terms.host_digest, *map(lambda chair: chair.digest, self.everyone))))

    def person(self, chair_id: int) -> Chair | None:
        return find(lambda chair: chair.id == chair_id, self.everyone)

    def person_named(self, name: str) -> Chair | None:
        return find(lambda chair: player_key(chair.name) == player_key(tidied(name)), self.everyone)

    def seat_of(self, digest: str | None) -> int | None:
        """This secret's seat in the game that is being played."""
        return self.playing.seat_of(digest) if self.playing else None

    def claim_of(self, digest: str | None) -> Handover | None:
        """The handover that this secret may undo."""
        return find(lambda one: one.may_be_undone and one.replaced == digest and self.person(one.chair), self.handovers)

    def who_let_in(self, chair_id: int) -> str | None:
        """The fellow player on whose word alone this chair is held, while an earlier secret may win it back."""
        latest = find(lambda one: one.may_be_undone and one.chair == chair_id, reversed(self.handovers))
        return latest.by if latest else None

    def place_of(self, digest: str | None) -> Chair | None:
        """The chair that this secret holds, has left in the middle of this game, or may win back."""
        claim = self.claim_of(digest)
        return self.person(claim.chair) if claim else find(lambda chair: chair.digest == digest, self.everyone)

    def making_room(self) -> Events:
        """Once there has been a game, the last bot at a full table gives its chair to a person."""
        return (SeatLeft(self.chairs[-1].id),) if self.rounds and self.is_full and self.bot_count else ()

    def chair(self, chair_id: int) -> Chair | None:
        return find(lambda chair: chair.id == chair_id, self.chairs)

    def chair_of(self, digest: str | None) -> Chair | None:
        return find(lambda chair: chair.digest == digest, self.people)


def evolve(state: Gathering, event: Event) -> Gathering:
    match event:
        case Opened():
            return Gathering(event)
        case SeatTaken(name, digest):
            return _seated(_without_requests(state, digest), name, digest)
        case BotAdded(name):
            return _seated(state, name, None)
        case SeatLeft(left):
            staying = tuple(filter(lambda chair: chair.id != left, state.chairs))
            return replace(state, chairs=staying, ready=state.ready - {left})
        case SeatRetaken(chair):
            return _with_chair(state, _known(state, chair))
        case ReturnAsked(chair, digest, until):
            request = Request(len(state.requests) + 1, chair, _known(state, chair).name, digest, until)
            return replace(state, requests=(*_without_requests(state, digest).requests, request))
        case ReturnRefused(number):
            refused = replace(state.requests[number - 1], status="turned_away")
            return replace(state, requests=put(state.requests, number, refused))
        case SeatHandedOver() | SeatWonBack():
            return _handed_over(state, event)
        case StartAsked():
            return replace(state, start_asked=True)
        case RematchAsked(chair):
            return replace(state, ready=state.ready | {chair})
        case GameStarted(game):
            rounds = (*state.rounds, Round(game, state.chairs))
            return replace(state, rounds=rounds, ready=frozenset(), start_asked=False)
        case GameEnded():
            rounds = (*state.rounds[:-1], replace(state.rounds[-1], ended=event))
            return replace(state, rounds=rounds, handovers=tuple(map(_for_good, state.handovers)))
    return state


def _seated(state: Gathering, name: str, digest: str | None) -> Gathering:
    new = Chair(state.chairs_made + 1, name, digest)
    return replace(_with_chair(state, new), chairs_made=new.id)


def _with_chair(state: Gathering, new: Chair) -> Gathering:
    return replace(state, chairs=tuple(sorted((*state.chairs, new), key=lambda chair: (is_bot(chair.name), chair.id))))


def _known(state: Gathering, chair_id: int) -> Chair:
    return indexed(lambda chair: chair.id, state.everyone)[chair_id]


def _without_requests(state: Gathering, digest: str) -> Gathering:
    """A secret asks for one thing at a time, so that it can never hold two chairs."""

    def ended(request: Request) -> Request:
        return (
            replace(request, status="expired") if (request.digest, request.status) == (digest, "waiting") else request
        )

    return replace(state, requests=tuple(map(ended, state.requests)))


def _handed_over(state: Gathering, event: SeatHandedOver | SeatWonBack) -> Gathering:
    old = _known(state, event.chair)

    def rekeyed(chairs: tuple[Chair, ...]) -> tuple[Chair, ...]:
        return tuple(map(lambda one: replace(one, digest=event.digest) if one.digest == old.digest else one, chairs))

    def granted(request: Request) -> Request:
        is_granted = (request.chair, request.digest, request.status) == (old.id, event.digest, "waiting")
        return replace(request, status="let_in") if is_granted else request

    return replace(
        state,
        chairs=rekeyed(state.chairs),
        rounds=(*state.rounds[:-1], *map(lambda last: replace(last, chairs=rekeyed(last.chairs)), state.rounds[-1:])),
        requests=tuple(map(granted, state.requests)),
        handovers=_handovers_after(state, event, old),
    )


def _handovers_after(state: Gathering, event: SeatHandedOver | SeatWonBack, old: Chair) -> tuple[Handover, ...]:
    """The host's word ends every claim to the chair. A secret that wins it back ends the claims after its own."""
    new = Handover(len(state.handovers) + 1, old.id, old.name, old.digest or "", None, isinstance(event, SeatWonBack))
    if isinstance(event, SeatHandedOver) and event.by:
        return *state.handovers, replace(new, by=_known(state, event.by).name, may_be_undone=True)
    claim = state.claim_of(event.digest) if new.won_back else None
    first = claim.id if claim else 0
    return *map(lambda one: _for_good(one) if one.chair == old.id and one.id >= first else one, state.handovers), new


def _for_good(handover: Handover) -> Handover:
    return replace(handover, may_be_undone=False)
