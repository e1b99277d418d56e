"""Holding the journal, its facts and the logs that it names to each other."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice, starmap, zip_longest

from more_itertools import unique_justseen
from msgspec.structs import asdict, replace
from sqlalchemy import Connection, select

from gamestore.core.audit import Fault
from gamestore.core.journal import entry
from gamestore.core.records import Record, canonical
from gamestore.core.stream import StreamRef
from gamestore.play.audit import AuditedLog
from gamestore.play.views.summary import summarise
from gamestore.sequences import find
from gamestore.store import journal, summaries
from gamestore.store.facts import CorrectionMade, Ending, Facts, Import, Transfer
from gamestore.store.journal import Note
from gamestore.store.projections import Journaller
from gamestore.store.schema import games, journal_facts
from gamestore.text import printable

MOST_FAULTS = 20
RESTORE = "restore a backup, since reindex cannot mend that"
CUT_SHORT = f"that the journal has been cut short; {RESTORE}"
PUT_BACK = "import its log from a backup, then run 'gamestore reindex'"

OPENINGS = (
    select(journal_facts, games.c.number)
    .outerjoin(games, games.c.id == journal_facts.c.subject)
    .order_by(journal_facts.c.seq)
)


def entry_faults(connection: Connection, entries: Sequence[Record]) -> tuple[Fault, ...]:
    """Each entry must be opened by its facts, and the game that it tells of must be here."""
    key_of = cache(partial(journal.key_of, connection))

    def fault(record: Record | None, opening: Sequence[object] | None) -> Fault | None:
        if record is None:
            return Fault(len(entries) + 1, "an entry for the facts that are kept", CUT_SHORT)
        seq, subject, salt, text, game_number = opening or (None,) * 5
        facts = journal.decoded(str(text)) if seq == record.seq else None
        if facts is None:
            return Fault(record.seq, "the facts that open this entry", "none")
        sealed = entry(
            journal.kind_of(type(facts)), record.seq, str(text), str(salt), facts.league and key_of(facts.league)
        )
        if (sealed.type, canonical(sealed)) != (record.type, record.data):
            return Fault(record.seq, "the facts and the league's key that this entry was made with", "others")
        if game_number is None and not isinstance(facts, CorrectionMade):
            played = f" ({_spoken(facts.seats)}, on {facts.day})" if isinstance(facts, Ending) else ""
            missing = printable(f"that it is missing{played}; {PUT_BACK}")
            return Fault(record.seq, f"the game {printable(str(subject))}", missing)
        return None

    with connection.execute(OPENINGS) as openings:
        faults = tuple(
            islice(unique_justseen(filter(None, starmap(fault, zip_longest(entries, openings)))), MOST_FAULTS)
        )
    lost = None if faults else journal.game_cut_off(connection)
    return (Fault(len(entries) + 1, f"an entry for the game {lost}", CUT_SHORT),) if lost else faults


def game_fault(connection: Connection, log: AuditedLog) -> Fault | None:
    """An abandoned game decides no result, so it may lack an entry, as when an older server has ended it."""
    notes = journal.notes_on(connection, log.ref.id)
    if log.position.status == "finished" and not (log.position.created.simulated or journal.ending_in(notes)):
        return Fault(None, "an entry in the journal for its result", f"none; {RESTORE}")
    return find(bool, map(lambda note: _difference(note, _as_logged(log, note.facts)), notes))


def unsupported_game_fault(connection: Connection, ref: StreamRef, records: Sequence[Record]) -> Fault | None:
    """Its log cannot be read here, but its last hash and its cached summary can be held to its entry."""
    ended, cached = journal.ending_in(journal.notes_on(connection, ref.id)), summaries.stored(connection, ref.key)
    if ended is None or not isinstance(ended.facts, Ending):
        return None
    is_cached = cached is not None and cached.status != "unsupported"  # as a reindex leaves it, if its row was lost
    head = records[-1].hash
    logged = Ending.of(cached, head, ended.facts.day) if cached and is_cached else replace(ended.facts, head=head.hex())
    return _difference(ended, logged)


def stream_faults(
    connection: Connection, journaller: Journaller, subject: str, records: Sequence[Record]
) -> Iterator[Fault]:
    """For a stream whose every event has an entry."""

    def fault(record: Record | None, note: Note | None) -> Fault | None:
        if note is None:
            return Fault(record.seq if record else None, "an entry in the journal for this event", f"none; {RESTORE}")
        if record is None:
            made = f" ({note.facts.action}, on {note.facts.at[:10]})" if isinstance(note.facts, CorrectionMade) else ""
            expected = printable(f"the correction in the journal's entry {note.seq}{made}")
            return Fault(len(records) + 1, expected, f"that it has been deleted; {RESTORE}")
        return _difference(note, journaller(connection, record, note.seq))

    return islice(filter(None, starmap(fault, zip_longest(records, journal.notes_on(connection, subject)))), 1)


def _as_logged(log: AuditedLog, noted: Facts) -> Facts:
    if isinstance(noted, Import | Transfer):
        reached = log.records[: max(noted.events, 1)][-1]
        return type(noted)(events=reached.seq, head=reached.hash.hex(), source=noted.source)
    return Ending.of(summarise(log.stream), log.stream.last.hash, noted.day if isinstance(noted, Ending) else "")


def _difference(note: Note, logged: Facts) -> Fault | None:
    if note.facts == logged:
        return None
    ours, theirs = asdict(note.facts), asdict(logged)
    field = find(lambda name: ours[name] != theirs.get(name), ours) or "league"
    expected = f"{field} {_spoken(ours[field])}, as in the journal's entry {note.seq}"
    return Fault(None, printable(expected), printable(_spoken(theirs.get(field))))


def _spoken(value: object) -> str:
    if isinstance(value, dict):
        return _spoken(tuple(starmap("{} {}".format, value.items())))
    if isinstance(value, tuple):
        return ", ".join(map(str, value)) or "none"
    return "none" if value is None else str(value)
