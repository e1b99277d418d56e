"""What happens at a gathering. A `digest` is the SHA-256 of a secret that only its holder has."""

from gamestore.core.event import Event
from gamestore.game import Names
from gamestore.play.creation import Plan


class Opened(Event, frozen=True, kw_only=True):
    """It carries what the game's rules say about seats, so the stream can be audited without them."""

    type = "opened"
    id: str
    host_digest: str
    plan: Plan  # without seats
    fewest: int
    most: int
    bots: Names  # those that may be added
    people: int | None = None  # the first game starts by itself when this many have sat down


class SeatTaken(Event, frozen=True):
    type = "seat_taken"
    name: str
    digest: str


class BotAdded(Event, frozen=True):
    type = "bot_added"
    name: str


class SeatLeft(Event, frozen=True):
    type = "seat_left"
    chair: int


class StartAsked(Event, frozen=True):
    type = "start_asked"


class RematchAsked(Event, frozen=True):
    """The first one offers the next game, and the others accept it."""

    type = "rematch_asked"
    chair: int


class GameStarted(Event, frozen=True):
    """Always stored in the transaction that creates the game."""

    type = "game_started"
    game: str


class GameEnded(Event, frozen=True):
    """An abandoned game has no winners."""

    type = "game_ended"
    scores: tuple[int, ...]
    winners: tuple[int, ...]
