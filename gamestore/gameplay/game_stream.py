"""Where a game meets the core: its decider, and the start of its stream."""

from functools import cache
from typing import TypeAlias, get_args

from gamestore.core.cycle import decide
from gamestore.core.decider import Decider, Events
from gamestore.core.stream import Change, Draft, Stream, StreamRef
from gamestore.game import AnyGame
from gamestore.gameplay import referee
from gamestore.gameplay.creation import OPENING, Opening
from gamestore.gameplay.events import SharedEvent
from gamestore.gameplay.position import Position, evolve, initial

GameStream: TypeAlias = Stream[Position]
GameChange: TypeAlias = Change[Position]
GameDraft: TypeAlias = Draft[Position]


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


def first_draft(opening: Opening, events: Events, at: str) -> GameDraft:
    """A new game, run up to its first choice. A fork brings `events`."""
    created = opening.created
    start = decide(unopened(StreamRef(0, created.id, created.name)), lambda _: (created, opening.kept), at)
    rest = decide(opened(start.change.after), lambda _: events, at)
    return Draft(rest.change, start.records + rest.records)
