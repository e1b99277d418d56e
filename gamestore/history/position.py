"""The fold. A position is only ever `reduce` over events: the game's own, and the shared ones."""

from collections.abc import Sequence
from functools import reduce
from itertools import compress
from operator import not_
from typing import Any, Literal, TypeAlias, assert_never, cast, get_args

from msgspec import Struct
from msgspec.structs import replace

from gamestore.game import AnyGame, Event, Outcome, Viewer
from gamestore.games import game_named
from gamestore.history.events import (
    GameAbandoned,
    GameCreated,
    GameFinished,
    HintTaken,
    SecretKept,
    SecretShown,
    SharedEvent,
    TimedOut,
    WordAdded,
)
from gamestore.history.names import is_bot
from gamestore.history.opening import Opening, setup_of
from gamestore.sequences import put

Status: TypeAlias = Literal["playing", "finished", "abandoned"]

SHARED = frozenset(get_args(SharedEvent))


class Position(Struct, frozen=True, gc=False):
    game: AnyGame
    created: GameCreated
    kept: SecretKept
    state: Any
    words: tuple[str | None, ...]  # None for a seat that the first deal still waits for
    status: Status = "playing"
    winners: tuple[int, ...] = ()
    hinted: bool = False
    secret_shown: bool = False

    @property
    def outcome(self) -> Outcome:
        return self.game.outcome(self.state)

    def view(self, viewer: Viewer) -> Any:
        return self.game.view(self.state, viewer)


def initial(opening: Opening) -> Position:
    created = opening.created
    game = game_named(created.game)
    words = map(lambda player: None if created.awaits_words and not is_bot(player) else "", created.seats)
    return Position(game, created, opening.kept, game.initial(setup_of(created)), tuple(words))


def evolve(position: Position, event: Event) -> Position:
    if type(event) in SHARED:
        return _evolve_shared(position, cast(SharedEvent, event))
    return replace(position, state=position.game.evolve(position.state, event))


def fold(position: Position, events: Sequence[Event]) -> Position:
    """`reduce(evolve, events, position)`, but quicker: the two kinds of event change separate fields."""
    shared = tuple(map(SHARED.__contains__, map(type, events)))
    state = reduce(position.game.evolve, compress(events, map(not_, shared)), position.state)
    return reduce(evolve, compress(events, shared), replace(position, state=state))


def is_shared(event: Event) -> bool:
    return type(event) in SHARED


def _evolve_shared(position: Position, event: SharedEvent) -> Position:
    match event:
        case WordAdded():
            return replace(position, words=put(position.words, event.seat, event.word))
        case HintTaken():
            return replace(position, hinted=True)
        case TimedOut():
            return position
        case GameFinished():
            return replace(position, status="finished", winners=event.winners)
        case GameAbandoned():
            return replace(position, status="abandoned")
        case SecretShown():
            return replace(position, secret_shown=True)
        case _:
            assert_never(event)
