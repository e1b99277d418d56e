"""Everything that crosses the network. Readers ignore unknown fields in replies, so that replies can grow."""

from typing import Annotated, Any, TypeAlias

from msgspec import Meta, Raw, Struct, field, json

from gamestore import errors
from gamestore.files.formats import FormatName
from gamestore.game import Deck, Lines, Names, Option, OptionValue
from gamestore.play.views.summary import WantedStatus
from gamestore.play.views.visibility import Question
from gamestore.text import printable

API = "/api/v1"
IMPORTS = "/imports"  # the one route that takes a large body
MOST_LISTED = 1_000
SECRET = r"^[A-Za-z0-9_-]{32,200}$"  # one that a client makes for itself

Short: TypeAlias = Annotated[str, Meta(max_length=200)]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=10**9)]

# A refusal's `reason` and HTTP status. The first that fits is used.
REASONS: dict[str, tuple[type[errors.GamestoreError], int]] = {
    "stale": (errors.StaleError, 409),
    "illegal": (errors.MoveError, 422),
    "invalid": (errors.InputError, 400),
    "denied": (errors.DeniedError, 403),
    "not_found": (errors.NotFoundError, 404),
    "limit": (errors.LimitError, 429),
    "damaged": (errors.DamagedError, 500),
    "unsupported": (errors.UnsupportedError, 409),
    "unavailable": (errors.StoreError, 503),
}
PASSING = ("limit", "unavailable")  # the reasons that are worth another try


class Request(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class NewGame(Request, frozen=True):
    game: Short
    name: Short | None = None
    seats: Names | None = None
    options: dict[str, OptionValue] = {}
    seed: int | None = None
    deck: Deck | None = None
    turn_seconds: int | None = None
    league: Short | None = None
    no_hints: bool = False
    unlisted: bool = False
    secret: Annotated[str, Meta(pattern=SECRET)] | None = None  # a repeat with the same one gets the same links


class Answering(Request, frozen=True):
    """`question` is the id of the question that is answered. Sending the same answer again counts once."""

    question: Short
    answer: Short
    word: Short = ""


class Hinting(Request, frozen=True):
    question: Short


class ListQuery(Request, frozen=True):
    search: Short | None = None
    game: Short | None = None
    status: WantedStatus | None = None
    player: Short | None = None
    league: Short | None = None
    simulated: bool = False
    limit: Annotated[int, Meta(ge=1, le=MOST_LISTED)] = 50


class LookupQuery(Request, frozen=True):
    game: Short


class JournalQuery(Request, frozen=True):
    after: Count = 0


class ViewQuery(Request, frozen=True):
    seat: Count | None = field(default=None, name="as")
    reveal: bool = False  # with `as`, every seat's cards too; only once the game has ended


class PositionQuery(ViewQuery, frozen=True):
    turn: Count | None = None


class ExportQuery(ViewQuery, frozen=True):
    format: FormatName = "scores"


class Kind(Struct, frozen=True):
    """A game that can be played here."""

    name: str
    title: str
    rules: str
    fewest_players: int
    most_players: int
    default_seats: Names
    bots: Names
    options: tuple[Option, ...]
    has_expert: bool
    legend: dict[str, Any]
    reported: bool = False  # true only in the replay of a game with real cards


class Catalogue(Struct, frozen=True):
    kinds: tuple[Kind, ...]
    needs_key: bool
    address: str = ""  # what the server's links start with


class Found(Struct, frozen=True):
    id: str
    name: str


class Created(Struct, frozen=True):
    id: str
    name: str
    commitment: str
    invites: dict[int, str]
    watch: str
    host: str
    notes: Lines = ()  # on names that may be slips


class Invite(Struct, frozen=True):
    seat: int
    link: str


class Step(Struct, frozen=True, omit_defaults=True):
    """An event as the public may see it, its narration, and the public view after it unless it is a choice."""

    seq: int
    type: str
    data: dict[str, Any]
    lines: Lines = ()
    view: Any = None


class Hello(Request, frozen=True, tag="hello"):
    """The first message. Without a token it is a spectator's. `after` asks for the steps since that event.

    `brief` asks for steps without their views, and for `Chosen` where that will do. `recent` asks for the
    latest steps even where there is a recap. `draws` names the games that this client tells in its own way, so that
    their narration and prompts are left out. `changes` asks for `Chosen` without `brief`. In a game that the client
    draws, it also gets one for its own choice, and each step's view after the first holds only what has changed.
    """

    token: Short | None = None
    after: Count | None = None
    brief: bool = False
    recent: bool = False
    changes: bool = False
    draws: tuple[Short, ...] = ()


class LiveMove(Answering, frozen=True, tag="move"):
    pass


class LiveHint(Hinting, frozen=True, tag="hint"):
    pass


class Ping(Request, frozen=True, tag="ping"):
    """For a browser, which can neither send nor see the WebSocket's own pings."""


class Pong(Struct, frozen=True, tag="pong"):
    """Sent only in answer to `ping`."""


class State(Struct, frozen=True, tag="state"):
    """Sent in answer to `hello`, and after every change once it is durable.

    `seq` is the latest event's number, `game` is the summary with its `commitment`, and `view` is the position as this
    connection may see it. `question` is what this seat is asked; its `id` is like `1-pick`, or `1.2-pick` when that
    is asked again in one turn. `steps` are the new events as the public sees them, with their narration.
    `recap` takes their place for a `hello` without `after`, or one that is over 500 events behind; with `recent`, the
    last 300 steps come too. `introduction` is the set-up in words, in answer to `hello`. `seconds_left` is on the turn
    timer, and `receipt` comes once the game has ended.
    """

    seq: int
    seat: int | None
    host: bool
    game: Raw  # the summary, with names, commitment, parent and turn_seconds
    view: Any
    question: Question | None
    steps: Raw  # an array of Step
    seconds_left: float | None = None
    introduction: Lines = ()
    recap: Lines = ()  # the last position, and this turn so far
    receipt: str | None = None


class Chosen(Struct, frozen=True, tag="chosen"):
    """Seats have chosen in secret. `game` and `view` hold only the fields that this changed.

    It has no `question`, so a seat that is now missing from `game.waiting_for` has no question any more.
    """

    seq: int
    game: dict[str, Any]
    view: dict[str, Any]
    steps: Raw
    seconds_left: float | None

    def applied_to(self, state: State) -> State:
        game, view = Raw(json.encode({**json.decode(state.game), **self.game})), {**state.view, **self.view}
        return State(self.seq, state.seat, state.host, game, view, state.question, self.steps, self.seconds_left)


class Accepted(Struct, frozen=True, tag="accepted"):
    question: str
    repeated: bool


class Appraised(Struct, frozen=True):
    """`expected` is the points that the seat can expect in the rest of the deal, and `win` its chance to win."""

    answer: str
    expected: float
    win: float


class Advice(Struct, frozen=True, tag="advice"):
    question: str
    lines: Lines
    best: str | None
    ranking: tuple[Appraised, ...] = ()  # best first


class Refused(Struct, frozen=True, tag="refused"):
    """On a WebSocket, one without a `question` is followed by the close."""

    error: str
    reason: str
    question: str | None = None

    def exception(self) -> errors.GamestoreError:
        kind = REASONS[self.reason][0] if self.reason in REASONS else errors.ServerError
        return kind(printable(self.error))


FromClient: TypeAlias = Hello | LiveMove | LiveHint | Ping
FromServer: TypeAlias = State | Chosen | Accepted | Advice | Refused
