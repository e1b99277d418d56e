"""The order in which games count, and the day on which each does. Both follow the journal."""

from collections.abc import Collection, Iterator
from itertools import chain, starmap, zip_longest

from sqlalchemy import Connection, Integer, Text, bindparam, exists, insert, select

from gamestore.core.audit import Fault
from gamestore.core.journal import JOURNAL
from gamestore.core.projection import Projection
from gamestore.core.stream import Stream
from gamestore.sequences import find
from gamestore.store import journal
from gamestore.store.facts import Ending
from gamestore.store.journal import Note
from gamestore.store.projections import REMEDY, SqlProjection
from gamestore.store.schema import endings, games
from gamestore.store.sql import statements
from gamestore.text import printable

NOTES_A_READ = 1_000

_ROW = select(bindparam("position", type_=Integer), games.c.number, bindparam("day", type_=Text)).where(
    games.c.id == bindparam("id")
)
ADD = insert(endings).from_select(
    endings.c.keys(), _ROW.where(~exists().where(endings.c.game_number == games.c.number))
)
STORED = (
    select(endings.c.position, endings.c.day, games.c.id).outerjoin_from(endings, games).order_by(endings.c.position)
)


def days(connection: Connection, numbers: Collection[int]) -> dict[int, str]:
    found = connection.execute(select(endings.c.game_number, endings.c.day).where(endings.c.game_number.in_(numbers)))
    return dict(map(tuple, found))


def _rows(connection: Connection, after: int, last: int) -> Iterator[tuple[int, str, str]]:
    def page(start: int) -> Iterator[Note]:
        return journal.notes_between(connection, start, min(start + NOTES_A_READ, last))

    def row(seq: int, game_id: str, facts: object) -> tuple[int, str, str] | None:
        return (seq, facts.day, game_id) if isinstance(facts, Ending) else None

    return filter(None, starmap(row, chain.from_iterable(map(page, range(after, last, NOTES_A_READ)))))


def _update(connection: Connection, entries: Stream[None], since: int) -> None:
    statements.insert(connection, ADD, tuple(_rows(connection, since, entries.last.seq)))


def _check(connection: Connection, entries: Stream[None]) -> Fault | None:
    with connection.execute(STORED) as stored:
        pairs = zip_longest(_rows(connection, 0, entries.last.seq), map(tuple, stored), fillvalue=())
        ours, theirs = find(lambda pair: len(set(pair)) > 1, pairs) or ((), ())
    return Fault(None, _place(*ours), f"{_place(*theirs)} in the cache; {REMEDY}") if ours != theirs else None


def _place(*row: object) -> str:
    return printable("the game {2} to count at {0}, on {1}".format(*row)) if row else "no more games"


ENDINGS: SqlProjection = Projection(
    name="endings", version=3, category=JOURNAL, tables=(endings.name,), update=_update, check=_check
)
