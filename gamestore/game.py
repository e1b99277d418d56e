"""What a game is: a record of pure functions over frozen events.

Seats, rows, deals and turns count from 1 in every event and view.
"""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Generic, Literal, Never, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import force_setattr

from gamestore.core.event import Event

# What a game in another package may import. These are kept for good.
__all__ = [
    "Appraisal",
    "Event",
    "Game",
    "Move",
    "Option",
    "Outcome",
    "Points",
    "Setup",
    "Shuffle",
    "TurnEnded",
    "Viewer",
    "Wording",
    "withheld",
]

StateT = TypeVar("StateT")
EventT = TypeVar("EventT")
ViewT = TypeVar("ViewT", bound=Struct)

Lines: TypeAlias = tuple[str, ...]
Names: TypeAlias = tuple[str, ...]
Deck: TypeAlias = tuple[str, ...]
Shuffle: TypeAlias = Callable[[int], Deck]  # a deal's number -> its deck, front first
OptionValue: TypeAlias = str | int | bool
Options: TypeAlias = Mapping[str, OptionValue]


class Move(Event, frozen=True):
    """A player's decision. It is an event like any other, so there are no command types."""

    ask: ClassVar[str]
    seat: int

    @property
    def answer(self) -> str:
        """What a player types to make this move, in lower case."""
        raise NotImplementedError


class Entry(Event, frozen=True):
    """What a scorer writes down in a game with real cards. It is no seat's, and there are too many to list."""


class TurnEnded(Event, frozen=True):
    """Every game closes each turn with this. Replays and forks stop on it."""

    type = "turn_ended"
    turn: int


class Setup(Struct, frozen=True):
    """How many play, and every option's value."""

    players: int
    options: Options


class Option(Struct, frozen=True, omit_defaults=True):
    """One of `choices`, or a whole number from 1 to `most`, or with neither a switch."""

    name: str
    help: str
    choices: tuple[str, ...] = ()
    most: int | None = None


class Viewer(Struct, frozen=True):
    """Who is looking: the public, one seat, or someone who may see everything."""

    seat: int | None = None
    everything: bool = False

    def sees(self, seat: int) -> bool:
        return self.everything or seat == self.seat


PUBLIC = Viewer()
EVERYTHING = Viewer(everything=True)


def withheld(_event: Never) -> Mapping[str, Any]:
    """For the last case of a `disclose`. An event that no other case names is a type error, and shows nothing."""
    return {}


class Outcome(Struct, frozen=True):
    """How far a game has come."""

    deals: int  # begun so far; a game without cards counts 1 from the start
    turns: int  # complete
    scores: tuple[int, ...]
    over: bool


class Points(Struct, frozen=True):
    """Points that one event gave a seat, and the cards that they came from."""

    seat: int
    points: int
    cards: tuple[str, ...]


class Scoring(Struct, frozen=True, kw_only=True):
    """What can be said of a game from its score sheet alone, when it was played with real cards."""

    usual_options: Options = {}
    why_impossible: Callable[[tuple[int, ...]], str | None] = lambda _points: None  # given one deal's points
    why_impossible_totals: Callable[[tuple[int, ...]], str | None] = lambda _points: None
    is_over: Callable[[Setup, int, tuple[int, ...]], bool] = lambda _setup, _deals, _scores: True


class Appraisal(Struct, frozen=True):
    """What a seat can expect if it makes `move`. The same view always gives the same figures."""

    move: Move
    expected: float  # the seat's own points, from here to the end of the deal
    stderr: float  # the sampling error of `loss`
    win: float  # the chance of winning the whole game, with ties shared
    loss: float  # how much worse than the best move, in points, counting the chance of winning; 0 for a sure win
    # The points to expect before the seat's next choice. Over a deal, the dues of the moves that were played
    # add up to the points that they brought, but for luck.
    due: float
    kind: str  # the kind of mistake that this move would be, or ""
    why: str  # in a sentence or two: why it is worse than the best move, or for the best, why it is good


# Both take one seat's view and that seat's moves, and a bot also a random seed. Neither ever sees a state.
Bot: TypeAlias = Callable[[ViewT, tuple[Move, ...], int], Move]
Appraiser: TypeAlias = Callable[[ViewT, tuple[Move, ...]], tuple[Appraisal, ...]]


class Wording(Struct, Generic[EventT, ViewT], frozen=True, kw_only=True):
    """A game's plain text. It is made from views, so it cannot tell what a viewer may not know.

    `Names` are the players', in seat order. Play does not draw between moves, so put what a player needs to see in
    `narrate` or `prompt`.
    """

    title: str
    rules: str
    narrate: Callable[[ViewT, EventT, Names], Lines]  # given the public view just after the event
    draw: Callable[[ViewT, Names], Lines]  # the position, for `show`, `resume`, replays and the browser
    prompt: Callable[[ViewT, Names], Lines]  # given a waited-for seat's view; ends with the question
    refusal: Callable[[ViewT, str], str]  # why this typed answer is none of the seat's moves
    paint: Callable[[str], str] = str  # adds a terminal's colours to a line
    move_name: Callable[[str, str], str] = lambda _ask, answer: answer  # an answer, as a sentence names it
    advice: Mapping[str, str] = {}  # how to avoid each kind of mistake that the expert names
    score_file: str | None = None  # written whenever the game is played to its end


class Feature(Struct, frozen=True):
    """A stretch of an observation: `size` whole numbers, each from 0 to `most`."""

    name: str
    size: int
    most: int = 1


class Encoding(Struct, Generic[ViewT], frozen=True, kw_only=True):
    """A game as numbers. It is made from views, so it cannot tell what a seat may not know."""

    view_type: type[ViewT]
    features: Callable[[int], tuple[Feature, ...]]  # given the number of players
    observe: Callable[[ViewT, int], bytes]  # a seat's view and its number -> the features, end to end
    actions: int  # how many there are
    numbering: Callable[[ViewT], Mapping[str, int]]  # each answer's action, in the view of a seat that is asked
    wait: int | None = None  # the action of a seat that is not asked; only a game of simultaneous moves has one


class Game(Struct, Generic[StateT, EventT, ViewT], frozen=True, kw_only=True, eq=False):
    """The rules of one game. At any moment at most one of `moves`, `follow` and `deal` gives anything."""

    name: str
    rules_version: int
    earlier_versions: "tuple[AnyGame, ...]" = ()  # stored games play on under the rules that they began with
    events: tuple[type[Event], ...]
    wording: Wording[EventT, ViewT]

    players: range
    default_seats: Names
    options: tuple[Option, ...] = ()
    with_defaults: Callable[[Options], Options] = dict  # a new option's default must leave old games as they are
    variant: Callable[[Options], str] = lambda _options: "standard"  # ratings are kept apart by this
    # The game to play instead, for options that replace some of its functions. An option may be missing.
    # Make each such game once, as in `replace(GAME, moves=other_moves)`.
    for_options: "Callable[[Options], AnyGame | None]" = lambda _options: None
    cards: Callable[[Setup], Deck]  # those that are shuffled
    cards_needed: Callable[[Setup], int]  # the fewest that a stacked deck may have
    # Questions that are answered out of the others' sight. For them, such an answer changes only the public view.
    secret_asks: tuple[str, ...] = ()
    legend: Mapping[str, Any] = {}  # fixed facts that a page needs to draw a view

    initial: Callable[[Setup], StateT]
    evolve: Callable[[StateT, EventT], StateT]
    moves: Callable[[StateT, int], tuple[Move, ...]]
    follow: Callable[[StateT], tuple[Event, ...]]
    deal: Callable[[StateT, Shuffle], tuple[Event, ...]]
    outcome: Callable[[StateT], Outcome]
    best: Literal["most", "fewest"]  # which score wins
    points: Callable[[EventT], Points | None]
    scoring: Scoring = Scoring()
    check_entry: Callable[[StateT, Entry], None] | None = None  # only a reported game has this

    view: Callable[[StateT, Viewer], ViewT]
    disclose: Callable[[EventT, Viewer], Mapping[str, Any]]  # the fields of an event that a viewer may see

    # "random" is added if it is missing. It and "greedy" must answer at once; a server runs any other in a worker.
    bots: Mapping[str, Bot[ViewT]] = {}
    later_bots: Names = ()  # those added since the game came out; an outside bot of such a name keeps its seat
    appraise: Appraiser[ViewT] | None = None  # best move first
    blunder: float = 4.0  # the loss that a review calls a blunder; the lesser grades are shares of it
    encoding: Encoding[ViewT] | None = None  # for `gamestore.rl`

    @property
    def is_reported(self) -> bool:
        return self.check_entry is not None

    def under(self, options: Options) -> "AnyGame":
        """The rules for these options."""
        return self.for_options(options) or self

    def __post_init__(self) -> None:
        force_setattr(self, "bots", {"random": _any_move, **self.bots})

    @property
    def stand_in(self) -> str:
        """The bot that moves for a player who runs out of time."""
        return "greedy" if "greedy" in self.bots else "random"


def _any_move(_view: object, moves: tuple[Move, ...], seed: int) -> Move:
    return moves[seed % len(moves)]


AnyGame: TypeAlias = Game[Any, Any, Any]
