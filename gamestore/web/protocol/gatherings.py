"""The messages about a gathering, which the network calls a table."""

from typing import Literal, Self

from msgspec import Struct

from gamestore.core.stream import Stream
from gamestore.game import Names, OptionValue
from gamestore.games import game_named
from gamestore.gathering.absence import GoOn
from gamestore.gathering.state import Chair, Gathering
from gamestore.gathering.views import Tally, running_score
from gamestore.web.protocol.links import TableLink
from gamestore.web.protocol.messages import Count, NewGame, Request, Short

PULSE_SECONDS = 4  # a table's WebSocket is never quiet for longer


class NewTable(NewGame, frozen=True):
    """`seats` names bots only. With `people`, the first game starts by itself when that many have sat down."""

    people: Count | None = None
    unlisted: bool = True


class Sitting(Request, frozen=True):
    """While a game is being played, only someone who may `wait` for the next gets a seat."""

    name: Short
    wait: bool = False


class AddingBot(Request, frozen=True):
    """With `bots`, the number that the table had, a repeated request adds only one."""

    bot: Short
    bots: Count | None = None


class Rematching(Request, frozen=True):
    """With `after`, the id of the game that has ended, a late repeat asks for nothing more."""

    after: Short | None = None


class TableSeat(Struct, frozen=True):
    id: int
    name: str
    bot: bool
    ready: bool  # wants another game


class Table(Struct, frozen=True, kw_only=True, tag="table"):
    """A table, as the holder of one secret, or of none, may see it."""

    id: str
    link: str
    version: int
    status: Literal["waiting", "playing"]
    name: str | None
    game: str
    options: dict[str, OptionValue]
    league: str | None
    turn_seconds: int | None
    unlisted: bool
    fewest_players: int
    most_players: int
    people: int | None
    seats: tuple[TableSeat, ...]
    games: Names  # their ids, oldest first
    score: tuple[Tally, ...]
    you: int | None  # the id of the asker's seat
    dealt_in: bool  # whether the asker has a seat in the latest game
    host: bool
    may_go_on_without: Names | None = None  # who has kept the asker waiting; empty if only bots are lacking
    notes: tuple[str, ...] = ()  # in the reply to sitting down, if the name may be a slip

    @classmethod
    def of(cls, stream: Stream[Gathering], address: str, asker: str | None, may_go_on: GoOn | None) -> Self:
        state = stream.state
        terms, plan, own = state.terms, state.terms.plan, state.chair_of(asker)
        dealt_in = state.rounds[-1].chairs if state.rounds else ()

        def seat(chair: Chair) -> TableSeat:
            return TableSeat(chair.id, chair.name, chair.digest is None, chair.id in state.ready)

        return cls(
            id=terms.id,
            link=str(TableLink(address, terms.id)),
            version=stream.last.seq,
            status="playing" if state.playing else "waiting",
            name=plan.name,
            game=plan.game,
            options=dict(plan.options),
            league=plan.league,
            turn_seconds=plan.turn_seconds,
            unlisted=plan.unlisted,
            fewest_players=terms.fewest,
            most_players=terms.most,
            people=terms.people,
            seats=tuple(map(seat, state.chairs)),
            games=tuple(map(lambda played: played.game, state.rounds)),
            score=running_score(state, most_wins=game_named(plan.game).best == "most"),
            you=own.id if own else None,
            dealt_in=asker is not None and asker in map(lambda chair: chair.digest, dealt_in),
            host=asker == terms.host_digest,
            may_go_on_without=tuple(map(lambda chair: chair.name, may_go_on.without)) if may_go_on else None,
        )


class OpenedTable(Struct, frozen=True):
    id: str
    link: str  # for everybody
    host: str
