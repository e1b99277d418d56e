"""The messages about a gathering, which the network calls a table."""

from functools import partial
from math import ceil
from typing import Literal, Self

from msgspec import Struct

from gamestore.game import Names, OptionValue
from gamestore.games import game_named
from gamestore.gathering import state as stored
from gamestore.gathering.absence import Scene
from gamestore.gathering.going_on import may_go_on, may_stand_in_for
from gamestore.gathering.returning import may_let_in, may_take_back, may_turn_away, open_requests
from gamestore.gathering.state import Chair, Handover, RequestStatus
from gamestore.gathering.views import Tally, bot_labels, running_score
from gamestore.play.referee import moves
from gamestore.sequences import find
from gamestore.web.protocol.links import TableLink
from gamestore.web.protocol.messages import Count, NewGame, Request, Short

PULSE_SECONDS = 4  # a table's WebSocket is never quiet for longer
RETURNS_TOLD = 10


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


class Returning(Request, frozen=True):
    name: Short


class Deciding(Request, frozen=True):
    """With `request`, the id of the one that was seen, no later request for that seat is taken for it."""

    name: Short
    request: Count | None = None


class TableSeat(Struct, frozen=True):
    id: int
    name: str
    bot: bool
    ready: bool  # wants another game
    label: str = ""  # the name in the running score, which tells like bots apart
    connected: bool = True
    gone: bool = False
    gone_in: int | None = None  # in seconds, for someone who is disconnected and waited for
    left: bool = False
    stood_in: bool = False  # a bot is playing for them
    asked: str | None = None  # what the game awaits of them
    may_remove: bool = False

    @classmethod
    def of(cls, scene: Scene, asker: str | None, labels: dict[int, str], chair: Chair) -> Self:
        state, digest = scene.state, chair.digest
        seat, has_gone = state.seat_of(digest), scene.has_gone(chair)
        is_connected = digest is None or (scene.is_connected(digest) and not has_gone)
        seconds = scene.gone_in(digest) if digest and not is_connected else None
        choices = moves(scene.position, seat) if scene.position and seat else ()
        return cls(
            id=chair.id,
            name=chair.name,
            bot=digest is None,
            ready=chair.id in state.ready,
            label=labels.get(chair.id, chair.name),
            connected=is_connected,
            gone=has_gone,
            gone_in=ceil(seconds) if seconds else None,
            left=not (chair in state.chairs or state.chair_of(digest)),
            stood_in=scene.is_stood_in_for(digest),
            asked=choices[0].ask if choices else None,
            may_remove=chair in state.chairs and scene.may_remove(asker, chair),
        )


class SeatRequest(Struct, frozen=True):
    """Someone is asking for this person's seat."""

    id: int
    name: str
    seconds_left: int
    may_let_in: bool
    may_turn_away: bool

    @classmethod
    def of(cls, scene: Scene, asker: str | None, request: stored.Request) -> Self:
        chair = scene.state.person(request.chair)
        may_agree = chair is not None and may_let_in(scene, asker, chair)
        seconds = ceil(request.until - scene.now)
        return cls(request.id, request.name, seconds, may_agree, may_turn_away(scene.state, asker, request))


class OwnRequest(Struct, frozen=True):
    id: int
    name: str
    status: RequestStatus


class Return(Struct, frozen=True):
    """A seat has passed to another device."""

    id: int
    name: str
    by: str | None  # the player who agreed; null for the host, and if it was won back
    won_back: bool

    @classmethod
    def of(cls, handover: Handover) -> Self:
        return cls(handover.id, handover.name, handover.by, handover.won_back)


class Table(Struct, frozen=True, kw_only=True, tag="table"):
    """A table, as the holder of one secret, or of none, may see it.

    Each `may_` field says what that holder can do now. While `waits_for_deal` is true, a bot is playing out the deal,
    and the game refuses that seat's secret.
    """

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
    players: tuple[TableSeat, ...] = ()  # of the latest game, by seat
    host_gone: bool = False
    may_manage: bool = False
    may_stand_in_for: Names = ()
    may_take_back: bool = False
    may_ask_for: Names = ()
    requests: tuple[SeatRequest, ...] = ()
    asked: OwnRequest | None = None
    waits_for_deal: bool = False  # a bot plays out this deal, whose cards the asker may not see
    replaced: Return | None = None  # how the asker lost their seat
    returns: tuple[Return, ...] = ()

    @classmethod
    def of(cls, scene: Scene, version: int, address: str, asker: str | None) -> Self:
        state = scene.state
        terms, plan, own = state.terms, state.terms.plan, state.chair_of(asker)
        players = state.rounds[-1].chairs if state.rounds else ()
        is_player = asker is not None and asker in map(lambda chair: chair.digest, players)
        seat, going_on = partial(TableSeat.of, scene, asker, bot_labels(state)), may_go_on(scene, asker)
        asked = find(lambda request: request.digest == asker, reversed(state.requests))
        lost = find(lambda handover: handover.replaced == asker, reversed(state.handovers))
        return cls(
            id=terms.id,
            link=str(TableLink(address, terms.id)),
            version=version,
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
            dealt_in=is_player and not scene.waits_for_deal(asker),
            host=asker == terms.host_digest,
            may_go_on_without=_names(going_on.without) if going_on else None,
            players=tuple(map(seat, players)),
            host_gone=scene.host_has_gone,
            may_manage=scene.may_manage(asker),
            may_stand_in_for=_names(may_stand_in_for(scene, asker)),
            may_take_back=may_take_back(scene, asker),
            may_ask_for=() if own else _names(state.everyone),
            requests=tuple(map(partial(SeatRequest.of, scene, asker), open_requests(state, scene.now))),
            asked=OwnRequest(asked.id, asked.name, asked.status_at(scene.now)) if asked else None,
            waits_for_deal=scene.waits_for_deal(asker),
            replaced=Return.of(lost) if lost and asker not in state.digests else None,
            returns=tuple(map(Return.of, state.handovers[-RETURNS_TOLD:])),
        )


class OpenedTable(Struct, frozen=True):
    id: str
    link: str  # for everybody
    host: str


def _names(chairs: tuple[Chair, ...]) -> Names:
    return tuple(map(lambda chair: chair.name, chairs))
