"""The cache of each seat's result, and the order in which games finished."""

from collections.abc import Collection
from functools import partial
from itertools import starmap

from msgspec import Struct
from msgspec.structs import astuple
from sqlalchemy import Connection, bindparam, delete, func, insert, select, true

from gamestore.gameplay.support import rules_for
from gamestore.projections.summary import Summary
from gamestore.sequences import places
from gamestore.store.database import Database
from gamestore.store.schema import IS_LISTED, endings, games, results


class Result(Struct, frozen=True):
    """A row of the table, in the order of its columns."""

    game_number: int
    seat: int
    player: str
    game: str
    variant: str
    ended_at: str
    simulated: bool
    points: int
    rank: int
    win: float


OF_GAME = select(results).where(results.c.game_number == bindparam("game_number")).order_by(results.c.seat)
ADD = insert(results)
REMOVE = delete(results).where(results.c.game_number == bindparam("game_number"))
POSITION = select(endings.c.position).where(endings.c.game_number == bindparam("game_number"))
LAST_POSITION = select(func.max(endings.c.position))
ADD_ENDING = insert(endings)


def stored(connection: Connection, number: int) -> tuple[Result, ...]:
    return tuple(starmap(Result, connection.execute(OF_GAME, {"game_number": number})))


def derived(number: int, summary: Summary) -> tuple[Result, ...]:
    """What the cache should hold for a game."""
    return tuple(map(partial(_result, number, summary), places(summary.seats))) if summary.status == "finished" else ()


def put(database: Database, connection: Connection, seats: tuple[Result, ...]) -> None:
    database.insert(connection, ADD, map(astuple, seats))


def remove(connection: Connection, number: int) -> None:
    connection.execute(REMOVE, {"game_number": number})


def last_position(connection: Connection) -> int:
    return connection.scalar(LAST_POSITION) or 0


def has_position(database: Database, connection: Connection, number: int) -> bool:
    return bool(database.rows(connection, POSITION, number))


def take_position(database: Database, connection: Connection, number: int) -> int | None:
    """Put a finished game after all the others, unless it has a position. The lock makes them commit in order."""
    database.advisory_lock(connection, "endings")
    if has_position(database, connection, number):
        return None
    ((last,),) = database.rows(connection, LAST_POSITION)
    position: int = (last or 0) + 1
    database.insert(connection, ADD_ENDING, ((position, number),))
    return position


def players(connection: Connection, latest: int | None = None, public: bool = False) -> tuple[str, ...]:
    """Every spelling of a name that has finished a game, or that is among the `latest` so many seats."""
    seats = select(results.c.player)
    if public:
        seats = seats.join(games).where(IS_LISTED)
    if latest:
        seats = seats.order_by(results.c.game_number.desc()).limit(latest)
    return tuple(connection.scalars(select(seats.subquery()).distinct()))


def spellings(connection: Connection, public: bool) -> tuple[str, ...]:
    """Every spelling of a name, in the order in which each first finished a game."""
    seats = select(results.c.player).join(games).join(endings).where(IS_LISTED if public else true())
    return tuple(connection.scalars(seats.group_by(results.c.player).order_by(func.min(endings.c.position))))


def games_together(connection: Connection, some: Collection[str], others: Collection[str]) -> int:
    """How many finished games have seated a name from each."""
    of_others = select(results.c.game_number).where(results.c.player.in_(others))
    both = results.c.player.in_(some) & results.c.game_number.in_(of_others)
    return connection.scalar(select(func.count(results.c.game_number.distinct())).where(both)) or 0


def _result(number: int, summary: Summary, seat: int) -> Result:
    rules = rules_for(summary.game, summary.rules_version, summary.options)
    return Result(
        game_number=number,
        seat=seat,
        player=summary.seats[seat - 1],
        game=summary.game,
        variant=rules.variant(rules.with_defaults(summary.options)),
        ended_at=summary.updated_at,
        simulated="simulated" in summary.labels,
        points=summary.scores[seat - 1],
        rank=summary.rank(seat),
        win=summary.win(seat),
    )
