"""The order in which games count, and the day on which each does. Both follow the journal."""

from collections.abc import Collection, Iterable, Iterator
from functools import reduce
from itertools import chain, zip_longest

from rpds import HashTrieMap
from sqlalchemy import Connection, Integer, Text, bindparam, exists, insert, select, update

from gamestore.core.audit import Fault
from gamestore.core.journal import JOURNAL
from gamestore.core.projection import Projection
from gamestore.core.stream import Stream
from gamestore.sequences import each, find
from gamestore.store import journal, lookup
from gamestore.store.facts import CorrectionMade, Ending
from gamestore.store.journal import Note
from gamestore.store.projections import REMEDY, SqlProjection
from gamestore.store.schema import endings, games
from gamestore.store.sql import statements
from gamestore.text import printable

NOTES_A_READ = 1_000

_ROW = select(
    bindparam("position", type_=Integer),
    games.c.number,
    bindparam("day", type_=Text),
    bindparam("place", type_=Integer),
).where(games.c.id == bindparam("id"))
ADD = insert(endings).from_select(
    endings.c.keys(), _ROW.where(~exists().where(endings.c.game_number == games.c.number))
)
STORED = (
    select(endings.c.position, endings.c.day, endings.c.place, games.c.id)
    .outerjoin_from(endings, games)
    .order_by(endings.c.position)
)


def days_and_places(connection: Connection, numbers: Collection[int]) -> dict[int, tuple[str, int]]:
    found = connection.execute(select(endings).where(endings.c.game_number.in_(numbers)))
    return dict(map(lambda row: (row.game_number, (row.day, row.place)), found))


def _notes(connection: Connection, after: int, last: int) -> Iterator[Note]:
    def page(start: int) -> Iterator[Note]:
        return journal.notes_between(connection, start, min(start + NOTES_A_READ, last))

    return chain.from_iterable(map(page, range(after, last, NOTES_A_READ)))


def _row(note: Note) -> tuple[int, str, int, str] | None:
    return (note.seq, note.facts.day, note.seq, note.subject) if isinstance(note.facts, Ending) else None


def _replacement(note: Note) -> tuple[int, int] | None:
    """The positions of the old game and the new."""
    facts = note.facts
    return (
        (facts.entry, facts.replacement)
        if isinstance(facts, CorrectionMade) and facts.entry and facts.replacement
        else None
    )


def _update(connection: Connection, entries: Stream[None], since: int) -> None:
    def move(positions: tuple[int, int]) -> None:
        old, new = positions
        place = connection.scalar(select(endings.c.place).where(endings.c.position == old))
        connection.execute(update(endings).where(endings.c.position == new).values(place=place or old))

    notes = tuple(_notes(connection, since, entries.last.seq))
    statements.insert(connection, ADD, tuple(filter(None, map(_row, notes))))
    each(move, filter(None, map(_replacement, notes)))


def _derived(notes: Iterable[Note]) -> Iterator[tuple[int, str, int, str]]:
    def moved(places: "HashTrieMap[int, int]", positions: tuple[int, int]) -> "HashTrieMap[int, int]":
        old, new = positions
        return places.insert(new, places.get(old) or old)

    kept = tuple(map(lambda note: (_row(note), _replacement(note)), notes))
    unmoved: HashTrieMap[int, int] = HashTrieMap()
    places = reduce(moved, filter(None, map(lambda pair: pair[1], kept)), unmoved)
    rows = filter(None, map(lambda pair: pair[0], kept))
    return map(lambda row: (row[0], row[1], places.get(row[0]) or row[0], row[3]), rows)


def _check(connection: Connection, entries: Stream[None]) -> Fault | None:
    derived = _derived(_notes(connection, 0, entries.last.seq))
    with connection.execute(STORED) as stored:
        pairs = zip_longest(derived, map(tuple, stored), fillvalue=())
        ours, theirs = find(lambda pair: len(set(pair)) > 1, pairs) or ((), ())
    if ours == theirs:
        return None
    return Fault(None, _told(connection, ours), f"{_told(connection, theirs)} in the cache; {REMEDY}")


def _told(connection: Connection, row: tuple[object, ...]) -> str:
    if not row:
        return "no more games"
    position, day, place, game_id = row
    order = "" if place == position else f", rated in the place of entry {place}"
    return printable(f"{lookup.called(connection, str(game_id))} as entry {position}, dated {day}{order}")


ENDINGS: SqlProjection = Projection(version=3, category=JOURNAL, tables=(endings.name,), update=_update, check=_check)
