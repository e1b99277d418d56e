"""Finding games in the database."""

import re
from collections.abc import Collection
from itertools import pairwise, starmap

from more_itertools import first, partition
from sqlalchemy import ColumnElement, Connection, Table, bindparam, func, select, true

from gamestore.core.stream import StreamRef
from gamestore.errors import NotFoundError
from gamestore.play.game_stream import game_ref
from gamestore.play.names import LAST, tidied
from gamestore.sequences import keyed
from gamestore.store.event_log import Key
from gamestore.store.schema import IS_LISTED, events, games, stream_events
from gamestore.store.sql import statements
from gamestore.text import printable, quoted

LISTED = select(games.c.number).where(games.c.number == bindparam("number"), IS_LISTED)
VERSION = select(func.max(stream_events.c.seq)).where(stream_events.c.stream == bindparam("stream"))
ID_START = re.compile(r"[0-9a-f]{1,16}")


def find(connection: Connection, reference: str, public: bool = False) -> StreamRef:
    """By `last`, a whole id, a name, or the unique start of an id, in that order.

    The `public` finds an unlisted game only by its whole id.
    """
    visible = IS_LISTED if public else true()
    wanted = printable(tidied(reference))
    if wanted == LAST:
        found = _newest(connection, visible, limit=1)
        if not found:
            raise NotFoundError("There are no games yet; start one with 'gamestore play take5'.")
        return found[0]
    exact = with_id(connection, wanted) or named(connection, wanted, public)
    found = (exact,) if exact else _starting_with(connection, wanted.lower(), visible)
    if len(found) > 1:
        raise NotFoundError(f"More than one game's id starts with {quoted(wanted)}; give more of it.")
    if not found:
        unlisted = " A server finds an unlisted game only by its whole id." if public else ""
        raise NotFoundError(f"There is no game {quoted(reference)}; 'gamestore list' shows the games.{unlisted}")
    return found[0]


def with_id(connection: Connection, game_id: str) -> StreamRef | None:
    return first(_newest(connection, games.c.id == game_id), None)


def named(connection: Connection, name: str, public: bool = False) -> StreamRef | None:
    """A listed game if there is one, or else the newest unlisted one."""
    listed = first(_newest(connection, games.c.name == name), None)
    return listed if listed or public else first(_newest(connection, games.c.unlisted_name == name, limit=1), None)


def is_listed(connection: Connection, number: int) -> bool:
    return bool(statements.rows(connection, LISTED, number))


def between(connection: Connection, numbers: range) -> tuple[StreamRef, ...]:
    """Oldest first."""
    return _newest(connection, games.c.number.between(numbers.start, numbers.stop - 1))[::-1]


def every(connection: Connection) -> tuple[StreamRef, ...]:
    return between(connection, numbers(connection))


def numbers(connection: Connection) -> range:
    """Every game's number is in this range, which may have gaps."""
    lowest = connection.scalar(select(func.min(games.c.number)))
    highest = connection.scalar(select(func.max(games.c.number)))
    return range(0) if lowest is None else range(lowest, highest + 1)


def parts(connection: Connection, size: int) -> tuple[range, ...]:
    """Ranges of numbers that hold `size` games each, however wide the gaps between them."""
    placed = select(games.c.number, func.row_number().over(order_by=games.c.number).label("place")).subquery()
    starts = select(placed.c.number).where((placed.c.place - 1) % size == 0).order_by(placed.c.number)
    bounds = (*connection.scalars(starts), numbers(connection).stop)
    return tuple(starmap(range, pairwise(bounds)))


def versions(connection: Connection, keys: Collection[Key]) -> dict[Key, int]:
    """How many events each of these streams has now."""
    numbers, names = map(tuple, partition(lambda key: isinstance(key, str), keys))
    length = select(func.max(events.c.seq)).where(events.c.game_number == games.c.number).scalar_subquery()
    of_games = connection.execute(select(games.c.number, func.coalesce(length, 0)).where(games.c.number.in_(numbers)))
    return dict(map(tuple, of_games)) | keyed(lambda name: statements.rows(connection, VERSION, name)[0][0] or 0, names)


def orphans(connection: Connection, table: Table) -> tuple[int, ...]:
    """The numbers of games that have rows in this table, but none in the games table."""
    return tuple(connection.scalars(select(table.c.game_number).except_(select(games.c.number))))


def other_streams(connection: Connection) -> tuple[str, ...]:
    """The names of the streams that are not games."""
    names = connection.scalars(select(stream_events.c.stream).distinct().order_by(stream_events.c.stream))
    return tuple(map(str, names))


def _ref(number: int, game_id: object, name: object, imported: bool, unlisted_name: object) -> StreamRef:
    """Whatever has been put in the table, the id and name come out as harmless text."""
    return game_ref(printable(str(game_id)), printable(str(unlisted_name or name)), number, imported)


def _starting_with(connection: Connection, start: str, visible: ColumnElement[bool]) -> tuple[StreamRef, ...]:
    if not ID_START.fullmatch(start):
        return ()
    # As bytes, since a language's own order may not put digits first, or "aa" before "f".
    game_id = games.c.id if connection.dialect.name == "sqlite" else games.c.id.collate("C")
    query = select(games).where(game_id >= start.ljust(16, "0"), game_id <= start.ljust(16, "f"), visible).limit(2)
    return tuple(starmap(_ref, connection.execute(query)))


def _newest(
    connection: Connection, *conditions: ColumnElement[bool], limit: int | None = None
) -> tuple[StreamRef, ...]:
    query = select(games).where(*conditions).order_by(games.c.number.desc()).limit(limit)
    return tuple(starmap(_ref, connection.execute(query)))


def called(connection: Connection, game_id: str) -> str:
    """How a fault names a game."""
    ref = with_id(connection, game_id)
    return printable(f"the game {ref.name} ({ref.id})") if ref else "a game that is missing"
