"""The cache of each game's summary, written in the same transaction as its events."""

from collections.abc import Mapping
from functools import partial
from itertools import islice, starmap

from msgspec import DecodeError, Struct, json
from sqlalchemy import ColumnElement, Connection, bindparam, delete, false, insert, select, update

from gamestore.history.summary import Filter, Summary
from gamestore.sequences import each
from gamestore.store import results
from gamestore.store.database import Database
from gamestore.store.schema import games, summaries
from gamestore.text import printable

OF_GAME = summaries.c.game_number == bindparam("number")
ADD = insert(summaries)
REMOVE = delete(summaries).where(OF_GAME)
REFRESH = update(summaries).values(summary=bindparam("summary")).where(OF_GAME)


class Unreadable(Struct, frozen=True):
    """Stands in a list for a game whose cached summary is damaged."""

    id: str
    name: str
    game: str
    status: str = "damaged"


def add(database: Database, connection: Connection, number: int, summary: Summary) -> None:
    row = (number, summary.game, summary.status, "simulated" in summary.labels, json.encode(summary).decode())
    database.insert(connection, ADD, (row,))
    if summary.rated:
        database.take_turn(connection, "ratings")
    if summary.status == "finished":
        results.record(database, connection, number, summary)


def record(database: Database, connection: Connection, number: int, summary: Summary) -> None:
    """In place of any that the game had."""
    connection.execute(REMOVE, {"number": number})
    results.remove(connection, number)
    add(database, connection, number, summary)


def refresh(database: Database, connection: Connection, latest: Mapping[int, Summary]) -> None:
    """After moves, by game number. While a game goes on, nothing that is indexed changes."""

    def refresh_one(number: int) -> None:
        summary = latest[number]
        if summary.status == "playing":
            database.run(connection, database.sql(REFRESH), (json.encode(summary).decode(), number))
        else:
            record(database, connection, number, summary)

    each(refresh_one, latest)


def stored(connection: Connection, number: int) -> Summary | None:
    """None if it is missing, cannot be read, or disagrees with its own indexed columns."""
    row = connection.execute(select(summaries).where(OF_GAME), {"number": number}).first()
    summary = _decoded(row.summary) if row else None
    if row is None or summary is None:
        return None
    indexed = (summary.game, summary.status, "simulated" in summary.labels)
    return summary if (row.game, row.status, row.simulated) == indexed else None


def newest(connection: Connection, wanted: Filter) -> tuple[Summary | Unreadable, ...]:
    query = (
        select(games.c.id, games.c.name, summaries.c.game, summaries.c.summary)
        .join_from(summaries, games)
        .where(*_conditions(wanted))
        .order_by(summaries.c.game_number.desc())
        .limit(None if wanted.player else wanted.limit)
    )
    with connection.execute(query) as rows:
        return tuple(islice(filter(partial(_seats, wanted.player), starmap(_listed, rows)), wanted.limit))


def _seats(player: str | None, game: Summary | Unreadable) -> bool:
    return not player or (isinstance(game, Summary) and player in game.seats)


def _conditions(wanted: Filter) -> list[ColumnElement[bool]]:
    conditions = [] if wanted.simulated else [summaries.c.simulated == false()]
    if wanted.game:
        conditions.append(summaries.c.game == wanted.game)
    if wanted.status:
        conditions.append(summaries.c.status == wanted.status)
    if wanted.player:
        # Only narrows the search: the two databases share no JSON functions.
        conditions.append(summaries.c.summary.contains(json.encode(wanted.player).decode(), autoescape=True))
    return conditions


def _listed(game_id: str, name: str, game: str, text: str) -> Summary | Unreadable:
    return _decoded(text) or Unreadable(*map(printable, map(str, (game_id, name, game))))


def _decoded(text: str) -> Summary | None:
    try:
        return json.decode(text, type=Summary)
    except (DecodeError, RecursionError, TypeError, UnicodeError):
        return None
