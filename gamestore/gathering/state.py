"""A gathering's state, and the fold that gives it."""

from msgspec import Struct
from msgspec.structs import replace

from gamestore.core.event import Event
from gamestore.gathering.events import (
    BotAdded,
    GameEnded,
    GameStarted,
    Opened,
    RematchAsked,
    SeatLeft,
    SeatTaken,
    StartAsked,
)
from gamestore.play.names import is_bot
from gamestore.sequences import find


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


class Gathering(Struct, frozen=True):
    opened: Opened | None = None
    chairs: tuple[Chair, ...] = ()  # in the order of the next game's seats: people, then bots
    chairs_made: int = 0
    ready: frozenset[int] = frozenset()  # the chairs that want another game
    start_asked: bool = False
    rounds: tuple[Round, ...] = ()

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

    def chair(self, chair_id: int) -> Chair | None:
        return find(lambda chair: chair.id == chair_id, self.chairs)

    def chair_of(self, digest: str | None) -> Chair | None:
        return find(lambda chair: chair.digest == digest, self.people)


def evolve(state: Gathering, event: Event) -> Gathering:
    match event:
        case Opened():
            return Gathering(event)
        case SeatTaken(name, digest):
            return _seated(state, name, digest)
        case BotAdded(name):
            return _seated(state, name, None)
        case SeatLeft(left):
            staying = tuple(filter(lambda chair: chair.id != left, state.chairs))
            return replace(state, chairs=staying, ready=state.ready - {left})
        case StartAsked():
            return replace(state, start_asked=True)
        case RematchAsked(chair):
            return replace(state, ready=state.ready | {chair})
        case GameStarted(game):
            rounds = (*state.rounds, Round(game, state.chairs))
            return replace(state, rounds=rounds, ready=frozenset(), start_asked=False)
        case GameEnded():
            return replace(state, rounds=(*state.rounds[:-1], replace(state.rounds[-1], ended=event)))
    return state


def _seated(state: Gathering, name: str, digest: str | None) -> Gathering:
    new = Chair(state.chairs_made + 1, name, digest)
    chairs = sorted((*state.chairs, new), key=lambda chair: is_bot(chair.name))
    return replace(state, chairs=tuple(chairs), chairs_made=new.id)
