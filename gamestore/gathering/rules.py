"""What may happen at a gathering, whoever asks, and when a game starts by itself. `decisions.py` says who may ask."""

from hashlib import sha256

from gamestore.core.decider import Decider, Events
from gamestore.core.event import Event
from gamestore.core.stream import Category
from gamestore.errors import InputError, MoveError, StaleError, UnexpectedEventError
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
from gamestore.gathering.state import Gathering, evolve
from gamestore.play.names import BOT, check_player_name, is_bot, player_key
from gamestore.sequences import find, places
from gamestore.text import counted, listed, quoted

RETURNS = (SeatRetaken, ReturnAsked, ReturnRefused, SeatHandedOver, SeatWonBack)
CHOICES = (Opened, SeatTaken, BotAdded, SeatLeft, StartAsked, RematchAsked, GameEnded, *RETURNS)


def check(state: Gathering, event: Event) -> None:
    if isinstance(event, Opened) != (state.opened is None) or due(state):
        raise UnexpectedEventError(event.type)
    match event:
        case SeatTaken(name, digest) if not state.chair_of(digest):
            _check_person(state, name)
        case BotAdded(name):
            _check_bot(state, name)
        case StartAsked() if not state.playing:
            _check_enough(state)
        case _ if not _fits(state, event):
            raise UnexpectedEventError(event.type)


def due(state: Gathering) -> Events:
    if state.opened is None or state.playing or not _has_enough(state) or not _is_wanted(state):
        return ()
    # No guest knows the host's digest, so none can foresee this id and take it first.
    return (GameStarted(sha256(f"{state.terms.host_digest} game {len(state.rounds) + 1}".encode()).hexdigest()[:16]),)


def _is_wanted(state: Gathering) -> bool:
    if state.start_asked:
        return True
    if state.rounds:
        return len(state.ready) == len(state.people)
    return state.terms.people is not None and len(state.people) >= state.terms.people


def _has_enough(state: Gathering) -> bool:
    return bool(state.people) and len(state.chairs) >= state.terms.fewest


def _fits(state: Gathering, event: Event) -> bool:
    match event:
        case SeatLeft(chair):
            return state.chair(chair) is not None
        case RematchAsked(chair):
            return bool(state.rounds) and not state.playing and state.chair(chair) in state.people
        case GameEnded(scores):
            return state.playing is not None and len(scores) == len(state.playing.chairs)
    return isinstance(event, Opened) or _fits_a_return(state, event)


def _fits_a_return(state: Gathering, event: Event) -> bool:
    match event:
        case SeatRetaken(chair):
            return bool(state.person(chair)) and not state.chair(chair) and not state.is_full
        case ReturnAsked(chair, digest):
            return bool(state.person(chair)) and digest not in state.digests
        case ReturnRefused(request):
            return request in places(state.requests)
        case SeatHandedOver(chair, digest, by):
            is_agreed = by is None or (by != chair and state.chair(by) in state.people)
            return is_agreed and bool(state.person(chair)) and digest not in state.digests
        case SeatWonBack(chair, digest):
            claim = state.claim_of(digest)
            return claim is not None and claim.chair == chair and digest not in state.digests
    return False


def _check_person(state: Gathering, name: str) -> None:
    if is_bot(name):
        raise InputError(f"Only a bot's name starts with '{BOT}'; choose another.")
    check_player_name(name)
    namesake = find(lambda chair: player_key(chair.name) == player_key(name), state.chairs)
    if namesake:
        raise StaleError(f"The name {quoted(namesake.name)} is taken at this table; choose another.")
    _check_room(state)


def _check_bot(state: Gathering, name: str) -> None:
    terms = state.terms
    if name not in terms.bots:
        raise InputError(f"A server has no {quoted(name)}; choose {listed(terms.bots, 'or')}.")
    _check_room(state)
    kept = 1 if state.rounds else terms.people or 1
    if state.bot_count + kept >= terms.most:
        raise MoveError(f"This table keeps {kept} of its {terms.most} seats for people, so that bot has no room.")


def _check_room(state: Gathering) -> None:
    if state.is_full:
        raise StaleError(f"This table is full: all {state.terms.most} seats are taken. You can still watch.")


def _check_enough(state: Gathering) -> None:
    if not state.people:
        raise MoveError("Nobody has sat down yet, and a table needs at least one person.")
    if not _has_enough(state):
        lacking = counted(state.terms.fewest - len(state.chairs), "more player")
        raise MoveError(f"This game needs {lacking}; wait for friends, or add bots.")


GATHERING = Category(
    "gathering",
    Decider(events=(*CHOICES, GameStarted), evolve=evolve, check=check, automatic=frozenset({GameStarted}), due=due),
    initial=Gathering(),
)
