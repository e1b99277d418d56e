"""Emptying projections, and building them again from the logs."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, repeat
from typing import TypeAlias, get_args

from msgspec.structs import replace
from sqlalchemy import Connection, Insert, Table, delete, exists, insert, select
from sqlalchemy.exc import DBAPIError

from gamestore.core.journal import JOURNAL
from gamestore.core.projection import project
from gamestore.core.stream import StreamRef
from gamestore.errors import DamagedError, StoreError
from gamestore.games import GAMES
from gamestore.games.reported import reported
from gamestore.play.audit import audit
from gamestore.play.creation import OPENING
from gamestore.play.events import SharedEvent
from gamestore.play.game_stream import GAME, game_ref
from gamestore.play.support import kind_named_in
from gamestore.play.views.summary import blank_summary, summarise
from gamestore.sequences import each, keyed, picked
from gamestore.store import event_log, journal, lookup, schema, summaries
from gamestore.store.projections import Features, SqlProjection
from gamestore.store.schema import metadata
from gamestore.store.sql import statements

Kept: TypeAlias = Mapping[int, tuple[Insert, ...]]  # by a game's number, what puts its rows back


def rebuild(connection: Connection, features: Features, projections: Sequence[SqlProjection]) -> None:
    """The games come first and the journal last, as in an append, since its projections may read the others."""
    statements.lock(connection, JOURNAL)
    entries = event_log.audited(connection, journal.NEW_JOURNAL).or_raise()  # or every later game would stop counting
    _refuse_a_cut_journal(connection)
    of_games, tables = tuple(filter(lambda one: one.category == GAME, projections)), tables_of(projections)
    metadata.create_all(connection, tables)
    kept = _unsupported_games(connection, tables_of(of_games))
    _empty(connection, tables)
    if of_games:
        each(partial(_rebuild_game, connection, of_games, kept), lookup.every(connection))
    streams = filter(lambda name: name != journal.NEW_JOURNAL.ref.name, lookup.other_streams(connection))
    each(partial(_rebuild_stream, connection, features, projections), streams)
    project(projections, connection, entries)


def tables_of(projections: Sequence[SqlProjection]) -> tuple[Table, ...]:
    return tuple(picked(metadata.tables, chain.from_iterable(map(lambda one: one.tables, projections))))


def _refuse_a_cut_journal(connection: Connection) -> None:
    lost = None
    with suppress(DBAPIError, StoreError), connection.begin_nested():  # the tables that would tell may be lost too
        lost = journal.game_cut_off(connection)
    if lost:
        raise DamagedError(
            f"The journal has lost its entry for the game {lost}, so a reindex would drop that game, and any after it, "
            "from the standings. Nothing was changed; restore a backup."
        )


def _unsupported_games(connection: Connection, tables: Sequence[Table]) -> Kept:
    """Their rows cannot be made again without their rules, so they are carried over."""

    def copies(number: int, table: Table) -> Iterator[Insert]:
        rows = connection.execute(select(table).where(table.c.game_number == number))
        return map(lambda row: insert(table).values(tuple(row)), rows)

    def of_game(number: int) -> tuple[Insert, ...]:
        return tuple(chain.from_iterable(map(copies, repeat(number), tables)))

    # A broken table is why one reindexes. Without the savepoint, PostgreSQL would refuse every later statement.
    with suppress(DBAPIError, StoreError), connection.begin_nested():
        return keyed(of_game, {*summaries.unsupported(connection), *_with_unknown_events(connection)} if tables else ())
    return {}


def _with_unknown_events(connection: Connection) -> Iterator[int]:
    """A summary does not say which events its game has, so the log is asked."""
    listed = schema.summaries.c

    def of_kind(name: str) -> Sequence[int]:
        game = GAMES[name]
        kinds = (*OPENING.events, *get_args(SharedEvent), *game.events, *reported(game).events)
        is_unknown = schema.events.c.type.not_in(tuple(map(lambda kind: kind.type, kinds)))
        has_one = exists().where(schema.events.c.game_number == listed.game_number, is_unknown)
        return connection.scalars(select(listed.game_number).where(listed.game == name, has_one)).all()

    played = connection.scalars(select(listed.game).distinct()).all()
    return chain.from_iterable(map(of_kind, filter(lambda name: name in GAMES, played)))


def _empty(connection: Connection, tables: Sequence[Table]) -> None:
    if statements.is_sqlite(connection):
        metadata.drop_all(connection, tables)
        metadata.create_all(connection, tables)
        return
    # A dropped table is gone even from a reader's snapshot, and deleted rows are not. The lock stops only writers.
    each(lambda table: connection.exec_driver_sql(f"LOCK TABLE {table.name} IN EXCLUSIVE MODE"), tables)
    each(connection.execute, map(delete, tables))


def _rebuild_game(connection: Connection, projections: Sequence[SqlProjection], kept: Kept, listed: StreamRef) -> None:
    ref = game_ref(listed.id, listed.name, listed.key, journal.has_import(journal.notes_on(connection, listed.id)))
    records = event_log.read(connection, ref)
    checked = audit(records, ref)
    if checked.log and not checked.fault:
        project(projections, connection, checked.log.stream)
    elif checked.log:
        summaries.add(connection, ref.key, replace(summarise(checked.log.stream), status="damaged"))
    elif checked.unsupported and ref.key in kept:
        each(connection.execute, kept[ref.key])
    else:
        blank = blank_summary(ref, kind_named_in(records), "unsupported" if checked.unsupported else "damaged")
        summaries.add(connection, ref.key, blank)


def _rebuild_stream(
    connection: Connection, features: Features, projections: Sequence[SqlProjection], name: str
) -> None:
    if empty := features.stream_named(name):
        project(projections, connection, event_log.audited(connection, empty).valid)
