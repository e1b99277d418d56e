"""The events that every game shares."""

from typing import TypeAlias

from msgspec import Struct

from gamestore.core.event import Event
from gamestore.game import Deck, Move, OptionValue

FORMAT = 1


class Parent(Struct, frozen=True, forbid_unknown_fields=True):
    """The ended game that a fork goes on from."""

    id: str
    head: str
    turn: int


class GameCreated(Event, frozen=True, kw_only=True):
    type = "game_created"
    format: int
    id: str
    name: str
    game: str
    rules_version: int
    seats: tuple[str, ...]
    options: dict[str, OptionValue]
    commitment: str
    seeded: bool = False
    stacked: bool = False
    simulated: bool = False
    awaits_words: bool = False
    turn_seconds: int | None = None
    parent: Parent | None = None
    played_on: str | None = None  # the date of a reported game: one that was played with real cards
    league: str | None = None
    no_hints: bool = False
    unlisted: bool = False
    built_in: tuple[str, ...] = ()  # which of the game's later bots sit here, and not outside bots of the same name
    totals_only: bool = (
        False  # a reported game with no deals. It is said here so that older releases know it for newer.
    )


class SecretKept(Event, frozen=True):
    """Always the second event, and hidden until the end. It is in the log so that the log alone can resume."""

    type = "secret_kept"
    secret: str
    seed: int | None = None
    decks: tuple[Deck, ...] = ()  # for the first deals, in place of a shuffle


class WordAdded(Move, frozen=True):
    """A player is ready for the first deal, and stirs this word, which may be empty, into every shuffle."""

    type = "word_added"
    ask = "word"
    word: str

    @property
    def answer(self) -> str:
        return "ready"


class HintTaken(Event, frozen=True):
    type = "hint_taken"
    seat: int


class MoveTakenBack(Event, frozen=True):
    """The game is again as it was before this seat's move, event `since`. That and what followed stay in the log."""

    type = "move_taken_back"
    seat: int
    since: int


class TimedOut(Event, frozen=True):
    """The next move is a bot's, made for this idle seat."""

    type = "timed_out"
    seat: int


class StoodIn(Event, frozen=True):
    """A bot holds this seat, until its player comes back."""

    type = "stood_in"
    seat: int
    by: str  # the name of whoever asked for it, who may sit at the table and not in this game


class CameBack(Event, frozen=True):
    """The seat is its player's again: at once, or when that deal begins."""

    type = "came_back"
    seat: int
    from_deal: int | None = None


class GameFinished(Event, frozen=True):
    type = "game_finished"
    scores: tuple[int, ...]
    winners: tuple[int, ...]


class GameAbandoned(Event, frozen=True):
    type = "game_abandoned"


class SecretShown(Event, frozen=True):
    type = "secret_shown"
    secret: str


SharedEvent: TypeAlias = (
    WordAdded | HintTaken | MoveTakenBack | TimedOut | StoodIn | CameBack | GameFinished | GameAbandoned | SecretShown
)
