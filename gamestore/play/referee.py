"""What may come next in any game. Play appends what this says, and audit checks a log against it."""

from functools import partial

from gamestore.core.event import Event
from gamestore.errors import UnexpectedEventError
from gamestore.game import Deck, Entry, Move
from gamestore.play.events import (
    CameBack,
    GameAbandoned,
    GameFinished,
    HintTaken,
    MoveTakenBack,
    SecretShown,
    StoodIn,
    TimedOut,
    WordAdded,
)
from gamestore.play.names import BOT, LONGEST_NAME, is_bot
from gamestore.play.position import Position
from gamestore.play.shuffle import shuffled
from gamestore.sequences import places
from gamestore.text import UNPRINTABLE, listed

# Every other event falls due by the rules.
CHOICES = (Move, Entry, HintTaken, MoveTakenBack, TimedOut, StoodIn, CameBack, GameAbandoned)


def moves(position: Position, seat: int) -> tuple[Move, ...]:
    """What this seat may append now."""
    if position.status != "playing" or not 1 <= seat <= len(position.words):
        return ()
    if None in position.words:
        return (WordAdded(seat, ""),) if position.words[seat - 1] is None else ()
    return position.game.moves(position.game_state, seat)


def take_back(position: Position, seat: int) -> MoveTakenBack | None:
    """The event with which this seat may take back its last move now, if it may."""
    if position.ended or not position.checkpoints or seat not in places(position.words):
        return None
    return None if is_bot(position.created.seats[seat - 1]) else MoveTakenBack(seat, position.checkpoints[-1].seq)


def is_built_in(position: Position, seat: int) -> bool:
    """Whether one of the game's own bots holds the seat."""
    holder = position.holder(seat)
    return is_bot(holder) and holder.removeprefix(BOT) in position.game.bots


def may_stand_in(position: Position, seat: int) -> bool:
    """In a served game, for a person or an outside bot."""
    return position.attendance is not None and seat in places(position.words) and not is_built_in(position, seat)


def waiting_for(position: Position) -> tuple[int, ...]:
    is_in_play = position.status == "playing" and None not in position.words
    moves_of = partial(position.game.moves, position.game_state) if is_in_play else partial(moves, position)
    return tuple(filter(moves_of, places(position.words)))


def question_id(position: Position, move: Move) -> str:
    """Names the question that a move answers, such as `3-card`, and `3.2-card` if the seat is asked again.

    Only taking back a move opens a question for a second time.
    """
    turn, earlier = position.outcome.turns + 1, position.answered.count((move.seat, move.ask))
    return f"{turn}.{earlier + 1}-{move.ask}" if earlier else f"{turn}-{move.ask}"


def due(position: Position) -> tuple[Event, ...]:
    """The batch that comes next with nobody's say. Empty while a seat is waited for, and at the very end."""
    if position.status != "playing":
        return () if position.secret_shown else (SecretShown(position.kept.secret),)
    if None in position.words:
        return ()
    game, state = position.game, position.game_state
    return game.follow(state) or game.deal(state, partial(deck, position)) or _result(position)


def check(position: Position, choice: Event) -> None:
    is_listed_move = isinstance(choice, Move) and choice in moves(position, choice.seat)
    if not (is_listed_move or _is_other_choice(position, choice)):
        raise UnexpectedEventError(choice.type)
    if position.game.check_entry and isinstance(choice, Entry):
        position.game.check_entry(position.game_state, choice)


def expects(position: Position) -> str:
    if position.game.is_reported and not position.ended:
        return "an entry on the score sheet"
    seats = waiting_for(position)
    return f"a legal move by seat {listed(seats, 'or')}" if seats else "the end of the log"


def deck(position: Position, deal: int) -> Deck:
    kept = position.kept
    if deal <= len(kept.decks):
        return kept.decks[deal - 1]
    words = tuple(map(lambda word: word or "", position.words))
    return shuffled(position.game.cards(position.setup), kept.secret, words, deal)


def _is_other_choice(position: Position, event: Event) -> bool:
    match event:
        case WordAdded():
            return _is_text(event.word) and WordAdded(event.seat, "") in moves(position, event.seat)
        case HintTaken():
            return not position.created.no_hints and _is_asked(position, event.seat)
        case MoveTakenBack():
            return event == take_back(position, event.seat) and not due(position)
        case TimedOut():
            return position.created.turn_seconds is not None and _is_asked(position, event.seat)
        case StoodIn():
            return _is_at_rest(position) and may_stand_in(position, event.seat) and _is_text(event.by)
        case CameBack():
            is_soon = event.from_deal in (None, position.outcome.deals + 1)
            return _is_at_rest(position) and event.seat in position.stood_in and is_soon
        case _:
            return isinstance(event, GameAbandoned | Entry) and _is_at_rest(position)


def _is_text(text: str) -> bool:
    return len(text) <= LONGEST_NAME and not UNPRINTABLE.search(text)


def _is_asked(position: Position, seat: int) -> bool:
    return bool(moves(position, seat)) and seat not in position.stood_in


def _is_at_rest(position: Position) -> bool:
    return not (position.ended or due(position))


def _result(position: Position) -> tuple[Event, ...]:
    outcome = position.outcome
    if not outcome.over:
        return ()
    best = max(outcome.scores) if position.game.best == "most" else min(outcome.scores)
    winners = filter(lambda seat: outcome.scores[seat - 1] == best, places(outcome.scores))
    return (GameFinished(outcome.scores, tuple(winners)),)
