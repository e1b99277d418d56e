"""Auditing the streams that are not games: the journal, the corrections and the gatherings."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection

from gamestore.core.audit import Fault, audit_stream, is_chained
from gamestore.core.projection import faults_in
from gamestore.core.records import Record
from gamestore.core.stream import Stream, StreamRef
from gamestore.errors import StoreError
from gamestore.history import journal_audit
from gamestore.history.audit_report import AuditReport, stream_report
from gamestore.history.auditor import Receipts
from gamestore.league.rules import NO_CORRECTIONS
from gamestore.sequences import indexed
from gamestore.store import event_log, lookup
from gamestore.store.journal import NEW_JOURNAL
from gamestore.store.projections import Features
from gamestore.store.repository import Repository

# Every database has these two, and they have receipts. No game's id can be theirs.
_WITH_RECEIPTS: tuple[Stream[Any], ...] = (NO_CORRECTIONS, NEW_JOURNAL)
WITH_RECEIPTS = indexed(lambda stream: stream.ref.id, _WITH_RECEIPTS)


def examine_stream(repository: Repository, receipts: Receipts, empty: Stream[Any]) -> AuditReport:
    """`empty` is the stream before its first event."""
    found = AuditReport.unreadable(empty.ref.id, empty.ref.name, Fault(None, "readable events", "none"))
    try:
        with repository.database.reading() as connection:
            records = event_log.read(connection, empty.ref)
            checked = audit_stream(empty, records)
            found = stream_report(checked, records, receipts.get(empty.ref.id, ()), empty.ref.id in WITH_RECEIPTS)
            faults = () if checked.fault else _store_faults(connection, repository.features, checked.valid, records)
    except StoreError as error:
        faults = (Fault(None, "readable caches", f"this: {error}"),)
    return replace(found.with_faults(faults), category=empty.ref.category)


def examine_others(repository: Repository) -> Iterable[AuditReport]:
    """Every stream that has no receipt."""
    try:
        with repository.database.connection() as connection:
            names = set(lookup.other_streams(connection)) - set(map(lambda one: one.ref.name, _WITH_RECEIPTS))
        return tuple(map(partial(_examine_named, repository), sorted(names)))
    except StoreError as error:
        return (AuditReport.unreadable("", "the other streams", Fault(None, "readable events", f"this: {error}")),)


def _examine_named(repository: Repository, name: str) -> AuditReport:
    if empty := repository.features.stream_named(name):
        return examine_stream(repository, {}, empty)
    ref = StreamRef(name.partition("-")[0], "", name)
    if is_chained(repository.read(ref)):
        return AuditReport.unsupported(ref, "it is a kind of stream from a newer release; upgrade gamestore.")
    return AuditReport.unreadable("", name, Fault(None, "an unbroken chain", "a broken one"))


def _store_faults(
    connection: Connection, features: Features, stream: Stream[Any], records: Sequence[Record]
) -> tuple[Fault, ...]:
    journaller = features.journallers.get(stream.ref.name)
    unopened = journal_audit.entry_faults(connection, records) if stream.ref == NEW_JOURNAL.ref else ()
    unnoted = tuple(journal_audit.stream_faults(connection, journaller, stream.ref.id, records)) if journaller else ()
    return unopened or unnoted or faults_in(features.projections, connection, stream)
