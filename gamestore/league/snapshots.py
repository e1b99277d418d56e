"""A snapshot of everybody's totals, so that `stats` folds only the latest games.

It is never needed. One that was made under other corrections, or by another version of the fold, is passed
over. So a correction holds no lock while every later rating changes: it only makes a new snapshot afterwards.
"""

from contextlib import suppress
from hashlib import sha256
from math import isclose

from more_itertools import collapse
from msgspec import DecodeError, Struct, json, to_builtins
from msgspec.structs import replace
from sqlalchemy import Connection, delete, insert, select

from gamestore.core.audit import Fault
from gamestore.core.journal import JOURNAL
from gamestore.core.projection import Projection
from gamestore.core.stream import Stream
from gamestore.errors import DamagedError, StoreError
from gamestore.league import finished_games
from gamestore.league.rules import NO_CORRECTIONS, Corrections
from gamestore.league.totals import FOLD_VERSION, Totals, totalled
from gamestore.store import event_log, journal
from gamestore.store.projections import SqlProjection, out_of_step
from gamestore.store.schema import DAMAGED_RESULTS, endings, snapshots
from gamestore.store.sql import statements
from gamestore.store.sql.database import Database

GAMES_BETWEEN = 250
MOST_GAMES_A_STEP = 2 * GAMES_BETWEEN  # when moves are waiting; more than the above, so that it catches up


class Snapshot(Struct, frozen=True):
    basis: str  # what it depends on besides the games
    position: int = 0  # the last entry of the journal that it has
    all_totals: tuple[Totals, ...] = ()
    checksum: str = ""  # once it is stored


def current(connection: Connection, corrections: Stream[Corrections]) -> Snapshot:
    return _advanced(connection, corrections, _stored(connection, corrections), journal.head(connection).last.seq)


def _update(connection: Connection, entries: Stream[None], since: int) -> None:
    """In the transaction that finishes a game, which no damage elsewhere may fail."""
    position = entries.last.seq
    if position // GAMES_BETWEEN > since // GAMES_BETWEEN:
        with suppress(DamagedError, StoreError):
            corrections = event_log.audited(connection, NO_CORRECTIONS).or_raise()
            start = _stored(connection, corrections)
            end = min(position, start.position + MOST_GAMES_A_STEP) if since else position
            _put(connection, _advanced(connection, corrections, start, end))


def renew(database: Database) -> None:
    keep(database, fresh(database))


def fresh(database: Database) -> Snapshot | None:
    """The long fold, done while only reading. A few games need no snapshot."""
    with suppress(DamagedError, StoreError), database.reading() as connection:
        if journal.head(connection).last.seq >= GAMES_BETWEEN:
            return current(connection, event_log.audited(connection, NO_CORRECTIONS).or_raise())
    return None


def keep(database: Database, snapshot: Snapshot | None) -> None:
    """If it cannot be stored, later games catch up step by step."""
    if snapshot:
        with suppress(StoreError), database.writing() as connection:
            _put(connection, snapshot)


def _check(connection: Connection, _entries: Stream[None]) -> Fault | None:
    """Another machine's arithmetic may differ in a rating's last digits, so only the checksum shows an edit there."""

    def agree(ours: object, theirs: object) -> bool:
        if isinstance(ours, float) and isinstance(theirs, float):
            return isclose(ours, theirs, abs_tol=1e-6)
        return ours == theirs

    corrections = event_log.audited(connection, NO_CORRECTIONS).valid
    cached = _stored(connection, corrections)
    derived = _advanced(
        connection, corrections, Snapshot(cached.basis), min(cached.position, journal.head(connection).last.seq)
    )
    ours, theirs = _figures(derived), _figures(cached)
    is_faithful = len(ours) == len(theirs) and all(map(agree, ours, theirs))
    is_as_written = cached in (Snapshot(cached.basis), _with_checksum(cached))
    return None if is_faithful and is_as_written else out_of_step("the totals and ratings that the games give")


SNAPSHOTS: SqlProjection = Projection(
    version=3, category=JOURNAL, tables=(snapshots.name,), update=_update, check=_check
)


def _figures(snapshot: Snapshot) -> tuple[object, ...]:
    return snapshot.position, *collapse(to_builtins(snapshot.all_totals))


def _with_checksum(snapshot: Snapshot) -> Snapshot:
    return replace(snapshot, checksum=sha256(json.encode(_figures(snapshot))).hexdigest())


def _advanced(connection: Connection, corrections: Stream[Corrections], start: Snapshot, position: int) -> Snapshot:
    if position <= start.position:
        return start
    with finished_games.in_order(connection, endings.c.place.between(start.position + 1, position)) as games:
        return Snapshot(start.basis, position, tuple(totalled(corrections.state, games, start.all_totals).values()))


def _basis(corrections: Stream[Corrections]) -> str:
    return f"{FOLD_VERSION} {corrections.last.hash.hex()}"


def _stored(connection: Connection, corrections: Stream[Corrections]) -> Snapshot:
    text = connection.scalar(select(snapshots.c.state).where(snapshots.c.basis == _basis(corrections)))
    try:
        return Snapshot(_basis(corrections)) if text is None else json.decode(text, type=Snapshot)
    except (DecodeError, RecursionError, TypeError, UnicodeError) as error:
        raise StoreError(DAMAGED_RESULTS) from error


def _put(connection: Connection, snapshot: Snapshot) -> None:
    statements.lock(connection, JOURNAL)
    connection.execute(delete(snapshots))
    state = json.encode(_with_checksum(snapshot)).decode()
    connection.execute(insert(snapshots).values(basis=snapshot.basis, state=state))
