"""A game's state, and how each event changes it: by the game's own rules, or by those that all games share."""

from itertools import filterfalse
from typing import Any, Literal, TypeAlias, assert_never, cast, get_args

from msgspec import Struct
from msgspec.structs import astuple, replace

from gamestore.core.event import Event
from gamestore.game import AnyGame, Move, Names, Outcome, Setup, Viewer
from gamestore.play.attendance import Attendance
from gamestore.play.creation import Opening, rules_of, setup_of
from gamestore.play.events import (
    GameAbandoned,
    GameCreated,
    GameFinished,
    HintTaken,
    MoveTakenBack,
    SecretKept,
    SecretShown,
    SharedEvent,
    TimedOut,
    WordAdded,
)
from gamestore.play.names import distinct, is_bot
from gamestore.play.taking_back import Checkpoint, Checkpoints, why_moves_stand, with_checkpoint
from gamestore.sequences import places, put

Status: TypeAlias = Literal["playing", "finished", "abandoned"]

SHARED = frozenset(get_args(SharedEvent))


class Position(Struct, frozen=True, gc=False):
    game: AnyGame
    created: GameCreated
    kept: SecretKept
    game_state: Any  # only `game` knows its shape
    words: tuple[str | None, ...]  # None for a seat that the first deal still waits for
    status: Status = "playing"
    winners: tuple[int, ...] = ()
    hinted: tuple[int, ...] = ()  # the seats that took a hint, or took back a move
    attendance: Attendance | None = None  # only with a turn timer
    secret_shown: bool = False
    seq: int = 2  # of the last event
    checkpoints: Checkpoints | None = None  # only where a move may be taken back
    taken_back: bool = False

    @property
    def names(self) -> Names:
        return distinct(self.created.seats)

    @property
    def ended(self) -> bool:
        return self.status != "playing"

    @property
    def is_unattended(self) -> bool:
        """Whether it was finished by the timer alone, without one move by a person."""
        seats, attendance = self.created.seats, self.attendance
        if attendance is None or self.status != "finished" or not attendance.absent:
            return False
        people = filterfalse(lambda seat: is_bot(seats[seat - 1]), places(seats))
        return not any(map(attendance.own_moves, people))

    @property
    def setup(self) -> Setup:
        return setup_of(self.game, self.created)

    @property
    def outcome(self) -> Outcome:
        return self.game.outcome(self.game_state)

    def view(self, viewer: Viewer) -> Any:
        return self.game.view(self.game_state, viewer)

    def __reduce__(self) -> tuple[Any, ...]:
        """Rules are functions, which cannot all be pickled, so another process finds them again by name."""
        return _with_rules, astuple(self)[1:]


def initial(opening: Opening) -> Position:
    created = opening.created
    game = rules_of(created)
    words = map(lambda player: None if created.awaits_words and not is_bot(player) else "", created.seats)
    attendance = Attendance.of(len(created.seats)) if created.turn_seconds else None
    start = game.initial(setup_of(game, created))
    checkpoints = None if why_moves_stand(created) else ()
    return Position(game, created, opening.kept, start, tuple(words), attendance=attendance, checkpoints=checkpoints)


def evolve(position: Position, event: Event) -> Position:
    if type(event) in SHARED:
        return replace(_evolve_shared(position, cast(SharedEvent, event)), seq=position.seq + 1)
    if position.checkpoints is not None and isinstance(event, Move) and _is_persons_own(position, event):
        latest = Checkpoint(position.seq + 1, position.game_state)
        position = replace(position, checkpoints=with_checkpoint(position.checkpoints, latest))
    if position.attendance and isinstance(event, Move):
        position = replace(position, attendance=position.attendance.moved(event.seat))
    return replace(position, game_state=position.game.evolve(position.game_state, event), seq=position.seq + 1)


def is_shared(event: Event) -> bool:
    return type(event) in SHARED


def _with_rules(created: GameCreated, *rest: Any) -> Position:
    return Position(rules_of(created), created, *rest)


def _is_persons_own(position: Position, move: Move) -> bool:
    """The moves that a fork begins with are its parent's."""
    created = position.created
    is_inherited = created.parent is not None and position.outcome.turns < created.parent.turn
    return not (is_bot(created.seats[move.seat - 1]) or is_inherited)


def _aided(position: Position, seat: int) -> Position:
    return replace(position, hinted=tuple(sorted({*position.hinted, seat})))


def _rewound(position: Position) -> Position:
    *earlier, latest = position.checkpoints or ()
    return replace(position, game_state=latest.game_state, checkpoints=tuple(earlier), taken_back=True)


def _evolve_shared(position: Position, event: SharedEvent) -> Position:
    match event:
        case WordAdded():
            return replace(position, words=put(position.words, event.seat, event.word))
        case HintTaken():
            return _aided(position, event.seat)
        case MoveTakenBack():
            return _aided(_rewound(position), event.seat)
        case TimedOut():
            if position.attendance is None or None in position.words:
                return position
            return replace(position, attendance=position.attendance.timed_out(event.seat))
        case GameFinished():
            return replace(position, status="finished", winners=event.winners)
        case GameAbandoned():
            return replace(position, status="abandoned")
        case SecretShown():
            return replace(position, secret_shown=True)
        case _:
            assert_never(event)
