"""A game's state, and how each event changes it: by the game's own rules, or by those that all games share."""

from itertools import filterfalse
from typing import Any, Literal, TypeAlias, assert_never, cast, get_args

from msgspec import Struct
from msgspec.structs import astuple, replace

from gamestore.core.event import Event
from gamestore.game import AnyGame, Move, Names, Outcome, Setup, TurnEnded, Viewer
from gamestore.play.attendance import Attendance
from gamestore.play.creation import Opening, rules_of, setup_of
from gamestore.play.events import (
    CameBack,
    GameAbandoned,
    GameCreated,
    GameFinished,
    HintTaken,
    MoveTakenBack,
    SecretKept,
    SecretShown,
    SharedEvent,
    StoodIn,
    TimedOut,
    WordAdded,
)
from gamestore.play.names import BOT, distinct, is_bot
from gamestore.play.taking_back import MOST_IN_A_ROW, Answered, Checkpoint, Checkpoints, why_moves_stand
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
    attendance: Attendance | None = None  # only in a served game
    secret_shown: bool = False
    seq: int = 2  # of the last event
    checkpoints: Checkpoints | None = None  # only where a move may be taken back
    taken_back: bool = False
    # For each seat, the deal from which its player holds it, or None if they are away. Empty until a bot stands in.
    held_from: tuple[int | None, ...] = ()
    answered: Answered = ()

    def holder(self, seat: int) -> str:
        """Who moves for the seat now: its player, or the bot that stands in."""
        return BOT + self.game.stand_in if seat in self.stood_in else self.created.seats[seat - 1]

    @property
    def stood_in(self) -> tuple[int, ...]:
        """The seats that a stand-in holds."""
        if not self.held_from:
            return ()
        return tuple(filter(self._is_away, places(self.held_from)))

    @property
    def returning(self) -> tuple[int, ...]:
        """The seats that a stand-in holds only until the next deal."""
        return tuple(filter(lambda seat: self.held_from[seat - 1], self.stood_in))

    @property
    def names(self) -> Names:
        return distinct(self.created.seats)

    @property
    def ended(self) -> bool:
        return self.status != "playing"

    @property
    def is_unattended(self) -> bool:
        """Whether it was finished by the timer and stand-ins alone, without one move by a person."""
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

    def _is_away(self, seat: int) -> bool:
        deal = self.held_from[seat - 1]
        return deal is None or deal > self.outcome.deals

    def __reduce__(self) -> tuple[Any, ...]:
        """Rules are functions, which cannot all be pickled, so another process finds them again by name."""
        return _with_rules, astuple(self)[1:]


def initial(opening: Opening) -> Position:
    created = opening.created
    game = rules_of(created)
    words = map(lambda player: None if created.awaits_words and not is_bot(player) else "", created.seats)
    attendance = Attendance.of(len(created.seats)) if created.awaits_words or created.turn_seconds else None
    start = game.initial(setup_of(game, created))
    checkpoints = None if why_moves_stand(created) else ()
    return Position(game, created, opening.kept, start, tuple(words), attendance=attendance, checkpoints=checkpoints)


def evolve(position: Position, event: Event) -> Position:
    if type(event) in SHARED:
        return replace(_evolve_shared(position, cast(SharedEvent, event)), seq=position.seq + 1)
    answered = position.answered
    if isinstance(event, Move):
        answered += ((event.seat, event.ask),)
        if position.checkpoints is not None:
            position = _with_checkpoint(position, event)
        if position.attendance:
            position = _with_attendance(position, position.attendance, event.seat)
    elif type(event) is TurnEnded:
        answered = ()
    game_state = position.game.evolve(position.game_state, event)
    return replace(position, game_state=game_state, seq=position.seq + 1, answered=answered)


def is_shared(event: Event) -> bool:
    return type(event) in SHARED


def _with_rules(created: GameCreated, *rest: Any) -> Position:
    return Position(rules_of(created), created, *rest)


def _with_checkpoint(position: Position, move: Move) -> Position:
    """Only the person's own move can be taken back. The moves that a fork begins with are its parent's."""
    created = position.created
    is_inherited = created.parent is not None and position.outcome.turns < created.parent.turn
    if is_bot(created.seats[move.seat - 1]) or is_inherited:
        return position
    latest = Checkpoint(position.seq + 1, position.game_state, position.answered)
    return replace(position, checkpoints=(*(position.checkpoints or ()), latest)[-MOST_IN_A_ROW:])


def _with_attendance(position: Position, attendance: Attendance, seat: int) -> Position:
    moved = attendance.moved(seat)
    return replace(position, attendance=moved.missed_one(seat) if seat in position.stood_in else moved)


def _aided(position: Position, seat: int) -> Position:
    return replace(position, hinted=tuple(sorted({*position.hinted, seat})))


def _held_from(position: Position, seat: int, deal: int | None) -> Position:
    return replace(position, held_from=put(position.held_from or (0,) * len(position.words), seat, deal))


def _rewound(position: Position) -> Position:
    *earlier, latest = position.checkpoints or ()
    then = replace(position, game_state=latest.game_state, answered=latest.answered)
    return replace(then, checkpoints=tuple(earlier), taken_back=True)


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
            return replace(position, attendance=position.attendance.missed_one(event.seat))
        case StoodIn():
            return _held_from(position, event.seat, None)
        case CameBack():
            return _held_from(position, event.seat, event.from_deal or 0)
        case GameFinished():
            return replace(position, status="finished", winners=event.winners)
        case GameAbandoned():
            return replace(position, status="abandoned")
        case SecretShown():
            return replace(position, secret_shown=True)
        case _:
            assert_never(event)
