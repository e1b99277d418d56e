"""A snapshot of everybody's tallies, so that `stats` folds only the latest games.

It is never needed. One that was made under another state of the club, or by another version of the fold, is passed
over. So a correction holds no lock while every later rating changes: it only makes a new snapshot afterwards.
"""

from contextlib import suppress
from math import isclose

from more_itertools import collapse
from msgspec import DecodeError, Struct, json, to_builtins
from sqlalchemy import Connection, delete, insert, select

from gamestore.club.rules import Club
from gamestore.core.stream import Stream
from gamestore.errors import DamagedError, StoreError
from gamestore.projections.tallies import FOLD_VERSION, Tally, tallied
from gamestore.store import club as clubs
from gamestore.store.caches import standings
from gamestore.store.caches.results import last_position
from gamestore.store.database import Database
from gamestore.store.schema import DAMAGED_RESULTS, endings, snapshots

GAMES_BETWEEN = 250
MOST_GAMES_A_STEP = 2 * GAMES_BETWEEN  # when moves are waiting; more than the above, so that it catches up


class Snapshot(Struct, frozen=True):
    basis: str  # what it depends on besides the games
    position: int = 0  # of the last game in it
    tallies: tuple[Tally, ...] = ()


def current(connection: Connection, club: Stream[Club]) -> Snapshot:
    return _advanced(connection, club, _stored(connection, club), last_position(connection))


def keep_up(database: Database, connection: Connection, position: int) -> None:
    """In the transaction that finishes a game, which no damage elsewhere may fail."""
    if position % GAMES_BETWEEN == 0:
        with suppress(DamagedError, StoreError):
            club = clubs.load(database, connection)
            start = _stored(connection, club)
            end = min(position, start.position + MOST_GAMES_A_STEP)
            _put(database, connection, _advanced(connection, club, start, end))


def renew(database: Database) -> None:
    keep(database, fresh(database))


def fresh(database: Database) -> Snapshot | None:
    """The long fold, done while only reading. A few games need no snapshot."""
    with suppress(DamagedError, StoreError), database.reading() as connection:
        if last_position(connection) >= GAMES_BETWEEN:
            return current(connection, clubs.load(database, connection))
    return None


def keep(database: Database, snapshot: Snapshot | None) -> None:
    """If it cannot be stored, later games catch up step by step."""
    if snapshot:
        with suppress(StoreError), database.writing() as connection:
            _put(database, connection, snapshot)


def is_faithful(connection: Connection, club: Stream[Club]) -> bool:
    """Another machine's arithmetic may differ in a rating's last digits."""

    def agree(ours: object, theirs: object) -> bool:
        if isinstance(ours, float) and isinstance(theirs, float):
            return isclose(ours, theirs, abs_tol=1e-6)
        return ours == theirs

    cached = _stored(connection, club)
    derived = _advanced(connection, club, Snapshot(cached.basis), min(cached.position, last_position(connection)))
    ours, theirs = _figures(derived), _figures(cached)
    return len(ours) == len(theirs) and all(map(agree, ours, theirs))


def _figures(snapshot: Snapshot) -> tuple[object, ...]:
    return snapshot.position, *collapse(to_builtins(snapshot.tallies))


def _advanced(connection: Connection, club: Stream[Club], start: Snapshot, position: int) -> Snapshot:
    if position <= start.position:
        return start
    with standings.finished(connection, endings.c.position.between(start.position + 1, position)) as games:
        return Snapshot(start.basis, position, tuple(tallied(club.state, games, start.tallies).values()))


def _basis(club: Stream[Club]) -> str:
    return f"{FOLD_VERSION} {club.last.hash.hex()}"


def _stored(connection: Connection, club: Stream[Club]) -> Snapshot:
    text = connection.scalar(select(snapshots.c.state).where(snapshots.c.basis == _basis(club)))
    try:
        return Snapshot(_basis(club)) if text is None else json.decode(text, type=Snapshot)
    except (DecodeError, RecursionError, TypeError, UnicodeError) as error:
        raise StoreError(DAMAGED_RESULTS) from error


def _put(database: Database, connection: Connection, snapshot: Snapshot) -> None:
    database.advisory_lock(connection, "endings")
    connection.execute(delete(snapshots))
    connection.execute(insert(snapshots).values(basis=snapshot.basis, state=json.encode(snapshot).decode()))
