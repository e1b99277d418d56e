"""The part of an upgrade that needs the rules, and so cannot be in a revision."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from more_itertools import chunked
from sqlalchemy import Connection, inspect

from gamestore.core.stream import StreamRef
from gamestore.play import effects
from gamestore.play.audit import audit
from gamestore.play.game_stream import is_imported
from gamestore.play.views.summary import summarise
from gamestore.sequences import each
from gamestore.store import event_log, journal, lookup, summaries
from gamestore.store.facts import Ending, Facts, Import
from gamestore.store.projections import Features
from gamestore.store.rebuilding import rebuild

OLD_ORDER = "order_before_the_journal"  # the table that revision 3 leaves for us
ENTRIES_A_WRITE = 500


def complete_upgrade(connection: Connection, features: Features, revision_before: int) -> None:
    if inspect(connection).has_table(OLD_ORDER):
        _start_journal(connection, features)
    if outdated := tuple(filter(lambda projection: projection.version > revision_before, features.projections)):
        rebuild(connection, features, outdated)


def _start_journal(connection: Connection, features: Features) -> None:
    """Games keep the order that they had, so no rating moves."""
    positions = dict(map(tuple, connection.exec_driver_sql(f"SELECT game_number, position FROM {OLD_ORDER}")))
    connection.exec_driver_sql(f"DROP TABLE {OLD_ORDER}")
    refs = sorted(lookup.every(connection), key=lambda ref: (ref.key not in positions, positions.get(ref.key, 0)))
    facts_of = partial(_game_facts, connection, inspect(connection).has_table("summaries"))
    _note(connection, chain.from_iterable(map(facts_of, refs)))
    _note(connection, chain.from_iterable(map(partial(_stream_facts, connection, features), features.journallers)))


def _note(connection: Connection, noted: Iterable[tuple[str, Facts]]) -> None:
    def append(some: list[tuple[str, Facts]]) -> None:
        event_log.append(
            connection, {journal.NEW_JOURNAL.ref: journal.addition(connection, some, effects.now()).records}
        )

    each(append, chunked(noted, ENTRIES_A_WRITE))


def _game_facts(connection: Connection, has_summaries: bool, ref: StreamRef) -> Iterator[tuple[str, Facts]]:
    """A game whose log cannot be audited here goes on counting as its cached summary has it."""
    records = event_log.read(connection, ref)
    checked = audit(records, ref)
    head = records[-1].hash if records and isinstance(records[-1].hash, bytes) else b""
    cached = summaries.stored(connection, ref.key) if has_summaries else None
    game = summarise(checked.log.stream) if checked.log and not checked.fault else cached
    if is_imported(ref):
        yield ref.id, Import(events=len(records), head=head.hex(), source="before the journal")
    if game and game.status in ("finished", "abandoned") and "simulated" not in game.labels:
        yield ref.id, Ending.of(game, head, effects.local_day(game.updated_at))


def _stream_facts(connection: Connection, features: Features, name: str) -> Iterator[tuple[str, Facts]]:
    empty = features.stream_named(name)
    assert empty
    valid = event_log.read(connection, empty.ref)[: event_log.audited(connection, empty).valid.last.seq]
    return map(lambda record: (empty.ref.id, features.journallers[name](connection, record, None)), valid)
