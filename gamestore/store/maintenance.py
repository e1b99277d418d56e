"""Looking after a database as a whole. Nothing here changes an event."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, delete, exists, inspect, select

from gamestore.core.stream import StreamRef
from gamestore.errors import StoreError
from gamestore.gameplay.audit import audit
from gamestore.gameplay.support import kind_named_in
from gamestore.projections.summary import Summary, blank_summary, summarise
from gamestore.sequences import each
from gamestore.store import club, event_log, lookup
from gamestore.store.caches import results, snapshots, summaries, wakeups
from gamestore.store.database import Database
from gamestore.store.driver_errors import CORRUPT
from gamestore.store.schema import CACHES, events, games, metadata, tokens
from gamestore.store.schema import snapshots as snapshots_table
from gamestore.store.schema import summaries as summaries_table

HINTED, TIMED = '%"hinted"%', '%"turn_seconds"%'


def copy(database: Database, empty_file: Path) -> None:
    """SQLite's own backup: one snapshot, while games go on. A corrupt one must not replace a good copy."""
    if not database.is_sqlite:
        raise StoreError("backup copies SQLite databases; for PostgreSQL, use pg_dump.")
    with database.connection() as connection:
        source = connection.connection.driver_connection
        assert isinstance(source, sqlite3.Connection)
        try:
            with closing(sqlite3.connect(empty_file)) as target:
                source.backup(target)
                target.execute("PRAGMA journal_mode=DELETE")  # unlike WAL, it can be read in a read-only folder
                is_whole = target.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
        except sqlite3.OperationalError as error:
            raise StoreError(f"The copy cannot be written ({error}); free some space, or name another file.") from error
        except sqlite3.DatabaseError:
            is_whole = False
    if not is_whole:
        raise StoreError(CORRUPT.format(database.label))


class _Cached(Struct, frozen=True):
    summary: Summary | None
    results: tuple[results.Result, ...]


def rebuild_caches(database: Database) -> int:
    """Empty the caches and make them again from the logs. Gives the number of games."""
    kept = _unsupported_games(database)
    with database.writing() as connection:
        _empty_caches(database, connection)
        refs = lookup.between(connection, lookup.numbers(connection))
        each(partial(_cache, database, connection, kept), refs)
        connection.execute(delete(snapshots_table))  # any that was made on the way has not seen every game
        voided = club.audited(database, connection).valid.state.voided
        each(partial(club.put_void, connection), voided, voided.values())
    snapshots.renew(database)
    return len(refs)


def complete_upgrade(database: Database, connection: Connection) -> None:
    """The part of an upgrade that needs the rules: older summaries do not say who took a hint or was absent.

    Nor was it recorded when a served game is due. Only those games are read again, and only if their caches
    are sound, so that an upgrade hides nothing from audit.
    """
    if not inspect(connection).has_table(summaries_table.name):
        return
    has_timer = exists().where(events.c.game_number == games.c.number, events.c.seq == 1, events.c.data.like(TIMED))
    is_served = exists().where(tokens.c.game_number == games.c.number) & (summaries_table.c.status == "playing")
    is_hinted = summaries_table.c.summary.like(HINTED)
    affected = select(games.c.number).join(summaries_table).where(is_hinted | has_timer | is_served)

    def summarise_again(number: int) -> None:
        (ref,), old = lookup.between(connection, range(number, number + 1)), summaries.stored(connection, number)
        checked = audit(event_log.read(database, connection, ref), ref)
        if checked.log and not checked.fault:
            wakeups.record(database, connection, checked.log.stream)
            new = summarise(checked.log.stream)
            if old and old == _as_released(new, old):
                summaries.refresh(database, connection, number, new)

    each(summarise_again, connection.scalars(affected).all())


def _as_released(new: Summary, old: Summary) -> Summary:
    return replace(new, labels=old.labels, hinted_seats=old.hinted_seats, absent_seats=old.absent_seats)


def _unsupported_games(database: Database) -> Mapping[int, _Cached]:
    """What is cached of them cannot be made again without their rules, so it is carried over."""

    def cached(number: int) -> tuple[int, _Cached]:
        return number, _Cached(summaries.stored(connection, number), results.stored(connection, number))

    with suppress(StoreError), database.connection() as connection:  # broken caches are why one reindexes
        return dict(map(cached, summaries.unsupported(connection)))
    return {}


def _empty_caches(database: Database, connection: Connection) -> None:
    if database.is_sqlite:
        metadata.drop_all(connection, CACHES)
    metadata.create_all(connection, CACHES)
    if not database.is_sqlite:
        # A dropped table is gone even from a reader's snapshot, and deleted rows are not. The lock stops only writers.
        names = ", ".join(map(lambda table: table.name, CACHES))
        connection.exec_driver_sql(f"LOCK TABLE {names} IN EXCLUSIVE MODE")
        each(lambda table: connection.execute(delete(table)), CACHES)


def _cache(database: Database, connection: Connection, kept: Mapping[int, _Cached], ref: StreamRef) -> None:
    records = event_log.read(database, connection, ref)
    checked = audit(records, ref)
    if checked.log:
        valid = summarise(checked.log.stream)
        wakeups.record(database, connection, checked.log.stream)
        summaries.add(database, connection, ref.number, replace(valid, status="damaged") if checked.fault else valid)
        return
    old = kept.get(ref.number) if checked.unsupported else None
    if old and old.summary:
        summaries.put(database, connection, ref.number, old.summary)
        results.put(database, connection, old.results)
    else:
        blank = blank_summary(ref, kind_named_in(records), "unsupported" if checked.unsupported else "damaged")
        summaries.put(database, connection, ref.number, blank)
