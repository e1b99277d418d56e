"""What may come next in any game. Play appends what this says, and audit checks a log against it."""

from functools import partial

from gamestore.core.event import Event
from gamestore.errors import UnexpectedEventError
from gamestore.game import Deck, Entry, Move
from gamestore.play.events import (
    GameAbandoned,
    GameFinished,
    HintTaken,
    MoveTakenBack,
    SecretShown,
    TimedOut,
    WordAdded,
)
from gamestore.play.names import LONGEST_NAME, is_bot
from gamestore.play.position import Position
from gamestore.play.shuffle import shuffled
from gamestore.sequences import places
from gamestore.text import UNPRINTABLE, listed

CHOICES = (Move, Entry, HintTaken, MoveTakenBack, TimedOut, GameAbandoned)  # every other event falls due by the rules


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


def waiting_for(position: Position) -> tuple[int, ...]:
    return tuple(filter(partial(moves, position), places(position.words)))


def question_id(position: Position, move: Move) -> str:
    """Names the question that a move answers, such as `3-card`. Only taking back a move asks one again."""
    return f"{position.outcome.turns + 1}-{move.ask}"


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
            is_text = len(event.word) <= LONGEST_NAME and not UNPRINTABLE.search(event.word)
            return is_text and WordAdded(event.seat, "") in moves(position, event.seat)
        case HintTaken():
            return not position.created.no_hints and bool(moves(position, event.seat))
        case MoveTakenBack():
            return event == take_back(position, event.seat) and not due(position)
        case TimedOut():
            return position.created.turn_seconds is not None and bool(moves(position, event.seat))
        case _:
            return isinstance(event, GameAbandoned | Entry) and position.status == "playing" and not due(position)


def _result(position: Position) -> tuple[Event, ...]:
    outcome = position.outcome
    if not outcome.over:
        return ()
    best = max(outcome.scores) if position.game.best == "most" else min(outcome.scores)
    winners = filter(lambda seat: outcome.scores[seat - 1] == best, places(outcome.scores))
    return (GameFinished(outcome.scores, tuple(winners)),)
