"""Auditing stored games: each log, the caches made from it, and any receipts for it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import repeat
from math import isclose

from more_itertools import first
from msgspec import Struct
from msgspec.structs import asdict, replace
from sqlalchemy import Connection

from gamestore.errors import StoreError
from gamestore.history.audit import Fault, Log, audit
from gamestore.history.receipts import Receipt
from gamestore.history.records import Record
from gamestore.history.summary import Summary, summary
from gamestore.history.table import Entry, spare_name
from gamestore.history.verdict import Verdict, verdict
from gamestore.parallel import in_parallel
from gamestore.store import catalogue, log, results, summaries
from gamestore.store.reader import Reader
from gamestore.text import printable

GAMES_A_JOB = 200
REMEDY = "if the log is whole, 'gamestore reindex' mends that"

Receipts = Mapping[str, Sequence[Receipt]]  # by game id


class Examined(Struct, frozen=True):
    log: Log | None
    verdict: Verdict


def examine(reader: Reader, receipts: Receipts, entry: Entry) -> Examined:
    checked = None
    try:
        # One snapshot for the log and its caches, and only for as long as this one game takes.
        with reader.database.reading() as connection:
            checked = audit(log.read(reader.database, connection, entry.number), entry)
            faults = _store_faults(connection, checked.log) if checked.log and not checked.fault else ()
    except StoreError as error:
        if checked is None:
            fault = Fault(None, "a readable log", f"this: {error}")
            return Examined(None, Verdict.unreadable(entry.id, entry.name, fault))
        faults = (Fault(None, "readable caches", f"this: {error}"),)
    return Examined(checked.log, verdict(checked, entry, receipts.get(entry.id, ()), faults))


def examine_records(records: Sequence[Record], receipts: Receipts, source: str) -> Examined:
    """A log from outside any database."""
    checked = audit(records)
    entry = checked.log.table.entry if checked.log else Entry(0, "", source)
    return Examined(checked.log, verdict(checked, entry, receipts.get(entry.id, ())))


def jobs(reader: Reader) -> tuple[range, ...]:
    """All the games, in parts that a worker can take."""
    with reader.database.connection() as connection:
        return catalogue.parts(connection, GAMES_A_JOB)


def examine_all(reader: Reader, receipts: Receipts, parts: Sequence[range]) -> Iterator[tuple[Verdict, ...]]:
    """The verdicts for each part, from all cores."""
    located = partial(_examine_part, reader.database.location)
    return in_parallel(located, tuple(map(partial(_with_receipts, reader, receipts), parts)))


def missing(reader: Reader, receipts: Receipts) -> tuple[Verdict, ...]:
    """The games that have a receipt but are not here."""
    with reader.database.connection() as connection:
        gone = filter(lambda game_id: catalogue.with_id(connection, game_id) is None, receipts)
        return tuple(map(Verdict.missing, gone))


def orphans(reader: Reader) -> tuple[Verdict, ...]:
    try:
        with reader.database.connection() as connection:
            numbers = catalogue.orphans(connection)
    except StoreError as error:  # this reads every page, and a bad one must not cost the games their verdicts
        return (Verdict.unreadable("", "the events table", Fault(None, "readable events", f"this: {error}")),)
    fault = Fault(None, "an entry in the games table for these events", "none")
    return tuple(map(lambda number: Verdict.unreadable("", f"game number {number}", fault), numbers))


class _Part(Struct, frozen=True):
    numbers: range
    receipts: Receipts


def _with_receipts(reader: Reader, receipts: Receipts, numbers: range) -> _Part:
    ids = map(lambda entry: entry.id, _entries(reader, numbers)) if receipts else ()
    return _Part(numbers, dict(map(lambda game_id: (game_id, receipts.get(game_id, ())), ids)))


def _examine_part(location: str, part: _Part) -> tuple[Verdict, ...]:
    with closing(Reader(location)) as reader:
        examined = map(examine, repeat(reader), repeat(part.receipts), _entries(reader, part.numbers))
        return tuple(map(lambda game: game.verdict, examined))


def _entries(reader: Reader, numbers: range) -> tuple[Entry, ...]:
    with reader.database.connection() as connection:
        return catalogue.between(connection, numbers)


def _store_faults(connection: Connection, sound: Log) -> tuple[Fault, ...]:
    entry, created = sound.table.entry, sound.opening.created
    names = (created.name, spare_name(created.name, created.id)) if entry.imported else (created.name,)
    if entry.id != created.id or entry.name not in names:
        found = f"{entry.name} ({entry.id})"
        return (Fault(1, f"the games table to say {created.name} ({created.id})", found),)
    derived = summary(sound.table)
    fault = _summary_fault(derived, summaries.stored(connection, entry.number))
    return tuple(filter(None, (fault or _results_fault(connection, entry.number, derived),)))


def _summary_fault(derived: Summary, cached: Summary | None) -> Fault | None:
    if cached is None:
        return Fault(None, "a cached summary", f"none that is usable; {REMEDY}")
    ours, theirs = asdict(derived), asdict(cached)
    field = first(filter(lambda name: ours[name] != theirs[name], ("events", *ours)), None)
    if field is None:
        return None
    return Fault(None, f"{field} {ours[field]}, as in the log", printable(f"{theirs[field]} in the cache; {REMEDY}"))


def _results_fault(connection: Connection, number: int, derived: Summary) -> Fault | None:
    ours, theirs = results.derived(connection, number, derived), results.stored(connection, number)
    if len(ours) == len(theirs) and all(map(_same_result, ours, theirs)):
        return None
    return Fault(None, "the results and ratings that the log gives", f"others in the cache; {REMEDY}")


def _same_result(ours: results.Result, theirs: results.Result) -> bool:
    """Another machine's arithmetic may differ in a rating's last digits."""

    def close(one: object, other: object) -> bool:
        return isclose(one, other) if isinstance(one, float) and isinstance(other, float) else one == other

    rating_agrees = close(ours.mu, theirs.mu) and close(ours.sigma, theirs.sigma)
    return rating_agrees and ours == replace(theirs, mu=ours.mu, sigma=ours.sigma)
