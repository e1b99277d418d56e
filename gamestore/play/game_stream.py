"""Where a game meets the core: its decider, and the start of its stream."""

from functools import cache
from typing import TypeAlias, get_args

from gamestore.core.cycle import decide
from gamestore.core.decider import Decider, Events
from gamestore.core.stream import Addition, Change, Stream, StreamRef
from gamestore.game import AnyGame
from gamestore.play import referee
from gamestore.play.creation import OPENING, Opening
from gamestore.play.events import SharedEvent
from gamestore.play.position import Position, evolve, initial

GAME = "game"  # the category of every game
IMPORTED = "imported"

GameStream: TypeAlias = Stream[Position]
GameChange: TypeAlias = Change[Position]
GameAddition: TypeAlias = Addition[Position]


def game_ref(game_id: str, name: str, number: int = 0, imported: bool = False) -> StreamRef:
    """A game has a number once it is in a database."""
    return StreamRef(GAME, game_id, name, number, (IMPORTED,) if imported else ())


def is_imported(ref: StreamRef) -> bool:
    return IMPORTED in ref.labels


@cache
def decider_for(game: AnyGame) -> Decider[Position]:
    """For all that follows the two opening events, which say what game this is."""
    events = (*game.events, *get_args(SharedEvent))
    return Decider(
        events=events,
        evolve=evolve,
        check=referee.check,
        automatic=frozenset(filter(lambda kind: not issubclass(kind, referee.CHOICES), events)),
        due=referee.due,
        expects=referee.expects,
    )


def unopened(ref: StreamRef) -> Stream[Events]:
    return Stream(ref, OPENING, ())


def opened(stream: Stream[Events]) -> GameStream:
    """The game just after its opening events."""
    position = initial(Opening.of(stream.state))
    return Stream(stream.ref, decider_for(position.game), position, stream.created_at, stream.last)


def first_addition(opening: Opening, events: Events, at: str) -> GameAddition:
    """A new game, run up to its first choice. A fork brings `events`."""
    created = opening.created
    start = decide(unopened(game_ref(created.id, created.name)), lambda _: (created, opening.kept), at)
    rest = decide(opened(start.change.after), lambda _: events, at)
    return Addition(rest.change, start.records + rest.records)
