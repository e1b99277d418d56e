"""What people and bots decide in a game. Each decision gives events, or refuses in a player's words."""

import unicodedata

from msgspec import Struct

from gamestore.core.decider import Events
from gamestore.errors import BotError, InputError, MoveError, NotFoundError, StaleError
from gamestore.game import Appraisal, Move, Viewer
from gamestore.play.events import GameAbandoned, HintTaken, TimedOut, WordAdded
from gamestore.play.names import check_text, is_bot
from gamestore.play.position import Position
from gamestore.play.referee import moves, question_id, take_back, waiting_for
from gamestore.play.shuffle import bot_seed
from gamestore.play.taking_back import MOST_IN_A_ROW, why_moves_stand
from gamestore.sequences import find
from gamestore.text import listed

NO_HINTS = "Hints are turned off in this game."


class Answer(Struct, frozen=True):
    """A typed answer. With `question`, it is refused unless that question is still open."""

    seat: int
    typed: str
    question: str | None = None
    word: str = ""

    def __call__(self, position: Position) -> Events:
        choices = open_moves(position, self.seat, self.question)
        wanted = plain_answer(self.typed)
        move = find(lambda choice: choice.answer == wanted, choices)
        if isinstance(move, WordAdded):
            check_text("A random word", self.word)
            return (WordAdded(self.seat, self.word),)
        if move is None:
            raise MoveError(refusal(position, self.seat, self.typed))
        return (move,)


class Hint(Struct, frozen=True):
    seat: int
    question: str

    def __call__(self, position: Position) -> Events:
        open_moves(position, self.seat, self.question)
        if position.created.no_hints:
            raise MoveError(NO_HINTS)
        return (HintTaken(self.seat),)


class TakeBack(Struct, frozen=True):
    """Go back to just before the seat's last move."""

    seat: int

    def __call__(self, position: Position) -> Events:
        check_seat(position, self.seat)
        event = take_back(position, self.seat)
        if event is None:
            raise MoveError(_why_not_taken_back(position))
        return (event,)


class Timeout(Struct, frozen=True):
    """A bot moves for an idle seat."""

    seat: int
    question: str

    def __call__(self, position: Position) -> Events:
        open_moves(position, self.seat, self.question)
        return TimedOut(self.seat), bot_move(position, self.seat, position.game.stand_in)


def abandon(position: Position) -> Events:
    check_playing(position)
    return (GameAbandoned(),)


def may_take_back(position: Position, seat: int) -> bool:
    return take_back(position, seat) is not None


def refusal(position: Position, seat: int, typed: str) -> str:
    if None in position.words:
        return "No card is dealt until every seat is ready; answer 'ready'."
    return position.game.wording.refusal(position.view(Viewer(seat)), typed)


def plain_answer(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).strip().lstrip("\ufeff").casefold()


def open_moves(position: Position, seat: int, question: str | None = None) -> tuple[Move, ...]:
    """The seat's moves, or the reason why it has none."""
    check_seat(position, seat)
    check_playing(position)
    check_is_dealt_here(position)
    if seat in position.stood_in:
        until = "the next deal" if seat in position.returning else "they take their seat back"
        raise StaleError(f"A bot is playing for {position.names[seat - 1]}, until {until}.")
    choices = moves(position, seat)
    if not choices:
        others = listed(waiting_for(position))
        raise StaleError(f"Seat {seat} has no choice to make now; the game is waiting for seat {others}.")
    if question not in (None, question_id(position, choices[0])):
        raise StaleError(f"The game has moved on since seat {seat} was asked that; look at it again.")
    return choices


def check_is_dealt_here(position: Position) -> None:
    if position.game.is_reported:
        name = position.created.name
        raise InputError(f"{name} is a reported game. Its cards are real, so it cannot be played, forked or reviewed.")


def check_seat(position: Position, seat: int) -> None:
    players = len(position.created.seats)
    if not 1 <= seat <= players:
        raise NotFoundError(f"There is no seat {seat}; this game has seats 1 to {players}.")


def check_person(position: Position, seat: int) -> None:
    check_seat(position, seat)
    player = position.created.seats[seat - 1]
    if is_bot(player):
        raise InputError(f"Seat {seat} is {player}'s; only a person's seat has a link.")


def bot_move(position: Position, seat: int, bot: str) -> Move:
    """A built-in bot gets its seat's view, its moves and a seed, and nothing else."""
    choices = moves(position, seat)
    if isinstance(choices[0], WordAdded):
        return choices[0]
    seed = bot_seed(position.kept.secret, seat, question_id(position, choices[0]))
    move = position.game.bots[bot](position.view(Viewer(seat)), choices, seed)
    if move not in choices:
        raise BotError(f"bot:{bot} chose a move that is not one of seat {seat}'s; upgrade the game's package.")
    return move


def appraisals(position: Position, seat: int) -> tuple[Appraisal, ...]:
    """The seat's moves, best first, judged on its own view. Hints and reviews share these, so they agree."""
    choices = moves(position, seat)
    if position.game.appraise is None or isinstance(choices[0], WordAdded):
        return ()
    return position.game.appraise(position.view(Viewer(seat)), choices)


def _why_not_taken_back(position: Position) -> str:
    if where := why_moves_stand(position.created):
        return f"A move cannot be taken back {where}."
    if position.ended:
        return "A move cannot be taken back once the game is over; fork it to play on from an earlier turn."
    return f"You have no move to take back; a game remembers up to {MOST_IN_A_ROW} of your own."


def check_playing(position: Position) -> None:
    if position.status != "playing":
        raise StaleError(f"This game is over: it was {position.status}.")
