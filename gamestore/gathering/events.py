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


class SeatRetaken(Event, frozen=True):
    """Someone who left in the middle of a game has their chair again."""

    type = "seat_retaken"
    chair: int


class ReturnAsked(Event, frozen=True):
    """A new device asks for a person's chair. Requests are numbered from 1."""

    type = "return_asked"
    chair: int
    digest: str
    until: int  # a Unix time


class ReturnRefused(Event, frozen=True):
    type = "return_refused"
    request: int


class SeatHandedOver(Event, frozen=True):
    """Someone was let in, or their link was reissued. It is stored with the game's new token."""

    type = "seat_handed_over"
    chair: int
    digest: str
    by: int | None = None  # the chair that agreed, if not the host


class SeatWonBack(Event, frozen=True):
    """The secret that a fellow player replaced holds its chair again."""

    type = "seat_won_back"
    chair: int
    digest: str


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
