"""Auditing stored games: each log, its entries in the journal, its projections and any receipts for it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, filterfalse, repeat

from msgspec import Struct
from sqlalchemy import Connection, Table

from gamestore.core.audit import Fault
from gamestore.core.projection import faults_in
from gamestore.core.receipts import Receipt, broken_promise
from gamestore.core.records import Record
from gamestore.core.stream import StreamRef
from gamestore.errors import StoreError
from gamestore.history.audit_report import AuditReport, report
from gamestore.history.journal_audit import game_fault, unsupported_game_fault
from gamestore.parallel import in_parallel
from gamestore.play.audit import AuditedLog, audit
from gamestore.play.game_stream import game_ref
from gamestore.play.names import spare_name
from gamestore.sequences import find, keyed
from gamestore.store import event_log, lookup
from gamestore.store.journal import came_from_elsewhere, notes_on
from gamestore.store.rebuilding import tables_of
from gamestore.store.repository import Repository
from gamestore.store.schema import events

GAMES_A_JOB = 200

Receipts = Mapping[str, Sequence[Receipt]]  # by id
Opener = Callable[[str], Repository]  # with which a worker opens the database for itself


class ReportedLog(Struct, frozen=True):
    log: AuditedLog | None
    report: AuditReport


def examine(repository: Repository, receipts: Receipts, ref: StreamRef) -> ReportedLog:
    database, checked = repository.database, None
    try:
        # One snapshot for the log and its caches, and only for as long as this one game takes.
        with database.reading() as connection:
            records = event_log.read(connection, ref)
            checked = audit(records, ref)
            if checked.unsupported and (fault := _fault_without_rules(connection, receipts, ref, records)):
                return ReportedLog(None, AuditReport.unreadable(ref.id, ref.name, fault))
            faults = _store_faults(repository, connection, checked.log) if checked.log and not checked.fault else ()
    except StoreError as error:
        if checked is None:
            fault = Fault(None, "a readable log", f"this: {error}")
            return ReportedLog(None, AuditReport.unreadable(ref.id, ref.name, fault))
        faults = (Fault(None, "readable caches", f"this: {error}"),)
    return ReportedLog(checked.log, report(checked, ref, receipts.get(ref.id, ()), faults))


def examine_records(records: Sequence[Record], receipts: Receipts, source: str) -> ReportedLog:
    """A log from outside any database."""
    checked = audit(records)
    ref = checked.log.ref if checked.log else game_ref("", source)
    return ReportedLog(checked.log, report(checked, ref, receipts.get(ref.id, ())))


def jobs(repository: Repository) -> tuple[range, ...]:
    """All the games, in parts that a worker can take."""
    with repository.database.connection() as connection:
        return lookup.parts(connection, GAMES_A_JOB)


def examine_all(
    open_at: Opener, repository: Repository, receipts: Receipts, parts: Sequence[range]
) -> Iterator[tuple[AuditReport, ...]]:
    """The reports for each part, from all cores."""
    located = partial(_examine_part, open_at, repository.database.location)
    return in_parallel(located, tuple(map(partial(_with_receipts, repository, receipts), parts)))


def missing(repository: Repository, game_ids: Iterable[str]) -> tuple[AuditReport, ...]:
    """For games that have a receipt."""
    return tuple(map(AuditReport.missing, filterfalse(repository.with_id, game_ids)))


def orphans(repository: Repository) -> tuple[AuditReport, ...]:
    """Rows that belong to no game."""
    tables = filter(lambda table: "game_number" in table.c, (events, *tables_of(repository.features.projections)))
    return tuple(chain.from_iterable(map(partial(_orphans_in, repository), tables)))


def _orphans_in(repository: Repository, table: Table) -> Iterable[AuditReport]:
    try:
        with repository.database.connection() as connection:
            numbers = lookup.orphans(connection, table)
    except StoreError as error:  # this reads every page, and a bad one must not cost the games their reports
        fault = Fault(None, "readable events", f"this: {error}")
        return (AuditReport.unreadable("", "the events table", fault),) if table is events else ()
    fault = Fault(None, f"a row in the games table for its {table.name}", "none")
    return map(lambda number: AuditReport.unreadable("", f"game number {number}", fault), numbers)


class _Part(Struct, frozen=True):
    numbers: range
    receipts: Receipts


def _with_receipts(repository: Repository, receipts: Receipts, numbers: range) -> _Part:
    ids = map(lambda ref: ref.id, _refs(repository, numbers)) if receipts else ()
    return _Part(numbers, keyed(lambda game_id: receipts.get(game_id, ()), ids))


def _examine_part(open_at: Opener, location: str, part: _Part) -> tuple[AuditReport, ...]:
    with closing(open_at(location)) as repository:
        examined = map(examine, repeat(repository), repeat(part.receipts), _refs(repository, part.numbers))
        return tuple(map(lambda game: game.report, examined))


def _refs(repository: Repository, numbers: range) -> tuple[StreamRef, ...]:
    with repository.database.connection() as connection:
        return lookup.between(connection, numbers)


def _store_faults(repository: Repository, connection: Connection, log: AuditedLog) -> tuple[Fault, ...]:
    """Only the first, since the rest would follow from it."""
    fault = _listing_fault(connection, log) or game_fault(connection, log)
    return (fault,) if fault else faults_in(repository.features.projections, connection, log.stream)[:1]


def _fault_without_rules(
    connection: Connection, receipts: Receipts, ref: StreamRef, records: Sequence[Record]
) -> Fault | None:
    """Or a forger could hide any change by rewriting a game as one that is not installed."""
    broken = find(bool, map(partial(broken_promise, records), receipts.get(ref.id, ())))
    return broken or unsupported_game_fault(connection, ref, records)


def _listing_fault(connection: Connection, log: AuditedLog) -> Fault | None:
    ref, created = log.ref, log.opening.created
    is_spare = ref.name == spare_name(created.name, created.id)
    is_named_rightly = ref.name == created.name or (is_spare and came_from_elsewhere(notes_on(connection, ref.id)))
    if ref.id != created.id or not is_named_rightly:
        return Fault(1, f"the games table to say {created.name} ({created.id})", f"{ref.name} ({ref.id})")
    if created.unlisted == lookup.is_listed(connection, ref.key):
        return Fault(1, f"the games table to say that it is {'un' * created.unlisted}listed", "the opposite")
    return None
