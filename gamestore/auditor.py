"""Auditing stored games: each log, the caches made from it, and any receipts for it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import compress, repeat

from more_itertools import first
from msgspec import Struct
from msgspec.structs import asdict, replace
from sqlalchemy import Connection

from gamestore.club.rules import CLUB, CLUB_ID, NEW_CLUB, Club
from gamestore.core.audit import Fault, audit_stream, is_chained
from gamestore.core.records import Record
from gamestore.core.stream import Stream, StreamRef
from gamestore.errors import StoreError
from gamestore.gameplay.audit import AuditedLog, audit
from gamestore.gameplay.names import spare_name
from gamestore.parallel import in_parallel
from gamestore.projections.audit_report import AuditReport, club_report, report, stream_report
from gamestore.projections.receipts import Receipt
from gamestore.projections.summary import Summary, summarise
from gamestore.store import club, event_log, lookup
from gamestore.store.caches import results, snapshots, summaries
from gamestore.store.categories import CATEGORIES
from gamestore.store.database import Database
from gamestore.store.repository import Repository
from gamestore.text import printable

GAMES_A_JOB = 200
REMEDY = "if the log is whole, 'gamestore reindex' mends that"

Receipts = Mapping[str, Sequence[Receipt]]  # by game id


class ReportedLog(Struct, frozen=True):
    log: AuditedLog | None
    report: AuditReport


def examine(repository: Repository, receipts: Receipts, ref: StreamRef) -> ReportedLog:
    database, checked = repository.database, None
    try:
        # One snapshot for the log and its caches, and only for as long as this one game takes.
        with database.reading() as connection:
            checked = audit(event_log.read(database, connection, ref), ref)
            faults = _store_faults(database, connection, checked.log) if checked.log and not checked.fault else ()
    except StoreError as error:
        if checked is None:
            fault = Fault(None, "a readable log", f"this: {error}")
            return ReportedLog(None, AuditReport.unreadable(ref.id, ref.name, fault))
        faults = (Fault(None, "readable caches", f"this: {error}"),)
    return ReportedLog(checked.log, report(checked, ref, receipts.get(ref.id, ()), faults))


def examine_records(records: Sequence[Record], receipts: Receipts, source: str) -> ReportedLog:
    """A log from outside any database."""
    checked = audit(records)
    ref = checked.log.ref if checked.log else StreamRef(0, "", source)
    return ReportedLog(checked.log, report(checked, ref, receipts.get(ref.id, ())))


def examine_club(repository: Repository, receipts: Receipts) -> AuditReport:
    """The club's stream, and the caches that depend on it."""
    database, promised = repository.database, receipts.get(CLUB_ID, ())
    found = AuditReport.unreadable(CLUB_ID, CLUB.name, Fault(None, "readable events", "none"))
    try:
        with database.reading() as connection:
            records = event_log.read(database, connection, NEW_CLUB.ref)
            checked = audit_stream(NEW_CLUB, records)
            found = club_report(checked, records, promised)
            return found if checked.fault else found.with_faults(_club_cache_faults(connection, checked.valid))
    except StoreError as error:
        fault = Fault(None, "readable caches", f"this: {error}")
        return replace(found.with_faults((fault,)), category=CLUB.name)


def jobs(repository: Repository) -> tuple[range, ...]:
    """All the games, in parts that a worker can take."""
    with repository.database.connection() as connection:
        return lookup.parts(connection, GAMES_A_JOB)


def examine_all(
    repository: Repository, receipts: Receipts, parts: Sequence[range]
) -> Iterator[tuple[AuditReport, ...]]:
    """The reports for each part, from all cores."""
    located = partial(_examine_part, repository.database.location)
    return in_parallel(located, tuple(map(partial(_with_receipts, repository, receipts), parts)))


def missing(repository: Repository, receipts: Receipts) -> tuple[AuditReport, ...]:
    """The games that have a receipt but are not here."""
    with repository.database.connection() as connection:
        gone = filter(lambda game_id: lookup.with_id(connection, game_id) is None, filter(CLUB_ID.__ne__, receipts))
        return tuple(map(AuditReport.missing, gone))


def orphans(repository: Repository) -> tuple[AuditReport, ...]:
    try:
        with repository.database.connection() as connection:
            numbers = lookup.orphans(connection)
    except StoreError as error:  # this reads every page, and a bad one must not cost the games their reports
        return (AuditReport.unreadable("", "the events table", Fault(None, "readable events", f"this: {error}")),)
    fault = Fault(None, "a row in the games table for these events", "none")
    return tuple(map(lambda number: AuditReport.unreadable("", f"game number {number}", fault), numbers))


def other_streams(repository: Repository) -> tuple[AuditReport, ...]:
    """Every stream but the games and the club."""
    try:
        with repository.database.connection() as connection:
            names = filter(NEW_CLUB.ref.name.__ne__, lookup.other_streams(connection))
        return tuple(map(partial(_examine_stream, repository), names))
    except StoreError as error:
        return (AuditReport.unreadable("", "the other streams", Fault(None, "readable events", f"this: {error}")),)


def _examine_stream(repository: Repository, name: str) -> AuditReport:
    category, _, stream_id = name.partition("-")
    if category in CATEGORIES:
        return stream_report(repository.audit_stream(CATEGORIES[category].empty(stream_id)))
    ref = StreamRef(0, "", name, category=category)
    if is_chained(repository.read(ref)):
        return AuditReport.unsupported(ref, "it is a kind of stream from a newer release; upgrade gamestore.")
    return AuditReport.unreadable("", name, Fault(None, "an unbroken chain", "a broken one"))


class _Part(Struct, frozen=True):
    numbers: range
    receipts: Receipts


def _with_receipts(repository: Repository, receipts: Receipts, numbers: range) -> _Part:
    ids = map(lambda ref: ref.id, _refs(repository, numbers)) if receipts else ()
    return _Part(numbers, dict(map(lambda game_id: (game_id, receipts.get(game_id, ())), ids)))


def _examine_part(location: str, part: _Part) -> tuple[AuditReport, ...]:
    with closing(Repository(location)) as repository:
        examined = map(examine, repeat(repository), repeat(part.receipts), _refs(repository, part.numbers))
        return tuple(map(lambda game: game.report, examined))


def _refs(repository: Repository, numbers: range) -> tuple[StreamRef, ...]:
    with repository.database.connection() as connection:
        return lookup.between(connection, numbers)


def _store_faults(database: Database, connection: Connection, log: AuditedLog) -> tuple[Fault, ...]:
    ref, created = log.ref, log.opening.created
    names = (created.name, spare_name(created.name, created.id)) if ref.imported else (created.name,)
    if ref.id != created.id or ref.name not in names:
        found = f"{ref.name} ({ref.id})"
        return (Fault(1, f"the games table to say {created.name} ({created.id})", found),)
    derived = summarise(log.stream)
    fault = _summary_fault(derived, summaries.stored(connection, ref.number))
    return tuple(filter(None, (fault or _results_fault(database, connection, ref.number, derived),)))


def _summary_fault(derived: Summary, cached: Summary | None) -> Fault | None:
    if cached is None:
        return Fault(None, "a cached summary", f"none that is usable; {REMEDY}")
    ours, theirs = asdict(derived), asdict(cached)
    field = first(filter(lambda name: ours[name] != theirs[name], ("events", *ours)), None)
    if field is None:
        return None
    return Fault(None, f"{field} {ours[field]}, as in the log", printable(f"{theirs[field]} in the cache; {REMEDY}"))


def _results_fault(database: Database, connection: Connection, number: int, derived: Summary) -> Fault | None:
    if results.derived(number, derived) != results.stored(connection, number):
        return Fault(None, "the results that the log gives", f"others in the cache; {REMEDY}")
    if derived.status == "finished" and not results.has_position(database, connection, number):
        return Fault(None, "a position in the order of finished games", f"none; {REMEDY}")
    return None


def _club_cache_faults(connection: Connection, stream: Stream[Club]) -> tuple[Fault, ...]:
    """A void game that has gone from the database is for its receipt to report."""
    voided = dict(filter(lambda void: lookup.with_id(connection, void[0]), stream.state.voided.items()))
    expected = ("the void games that the club's log gives", "the tallies and ratings that the games give")
    are_wrong = (voided != club.cached_voids(connection), not snapshots.is_faithful(connection, stream))
    return tuple(map(lambda what: Fault(None, what, f"others in the cache; {REMEDY}"), compress(expected, are_wrong)))
