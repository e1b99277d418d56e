"""The database's journal: its public entries are a stream, and the facts that open them are kept beside it."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, starmap
from typing import NamedTuple, get_args

from msgspec import json
from msgspec.structs import replace
from sqlalchemy import Connection, Exists, bindparam, exists, insert, select

from gamestore.core.cycle import decide
from gamestore.core.journal import JOURNAL, JournalEntry, entry, journal_of
from gamestore.core.records import UNREADABLE, Record, canonical
from gamestore.core.stream import Addition, Stream
from gamestore.play import effects
from gamestore.play.names import name_key
from gamestore.sequences import find
from gamestore.store import event_log
from gamestore.store.facts import Ending, Facts, Import, Transfer
from gamestore.store.schema import endings, games, journal_facts, league_keys, stream_events, summaries
from gamestore.store.sql import statements
from gamestore.text import printable


class Note(NamedTuple):
    """An entry, opened."""

    seq: int
    subject: str  # the id of the stream that it tells of
    facts: Facts


def kind_of(facts: type[Facts]) -> str:
    return str(facts.__struct_config__.tag)


ENTRIES_A_PAGE = 2_000
CATEGORY = journal_of(*map(kind_of, get_args(Facts)))
NEW_JOURNAL = CATEGORY.empty(JOURNAL)

NOTES = select(journal_facts.c.seq, journal_facts.c.subject, journal_facts.c.facts).order_by(journal_facts.c.seq)
NOTES_ON = NOTES.where(journal_facts.c.subject == bindparam("subject"))
NOTES_BETWEEN = NOTES.where(journal_facts.c.seq > bindparam("after"), journal_facts.c.seq <= bindparam("last"))
ADD_FACTS, ADD_KEY = insert(journal_facts), insert(league_keys)
KEY = select(league_keys.c.secret).where(league_keys.c.league == bindparam("league"))


def _has_entry(facts: type[Facts]) -> Exists:
    """For a row of `games`. The type is in a subquery, since with a join SQLite reads the whole journal for each."""
    its_entry = stream_events.c.stream == NEW_JOURNAL.ref.name, stream_events.c.seq == journal_facts.c.seq
    entry_type = select(stream_events.c.type).where(*its_entry).scalar_subquery()
    return exists().where(journal_facts.c.subject == games.c.id, entry_type == kind_of(facts))


HAS_IMPORT = _has_entry(Import)
CUT_OFF = (
    select(games.c.id)
    .join_from(games, endings)
    .join(summaries, summaries.c.game_number == games.c.number)
    .where(summaries.c.status == "finished", ~summaries.c.simulated)
    .where(~_has_entry(Ending))
    .order_by(endings.c.position)
    .limit(1)
)

_decode = json.Decoder(Facts).decode


def head(connection: Connection) -> Stream[None]:
    return replace(NEW_JOURNAL, last=event_log.last(connection, NEW_JOURNAL.ref))


def addition(connection: Connection, noted: Sequence[tuple[str, Facts]], now: str) -> Addition[None]:
    """Store these subjects' facts, and give their entries to append in the same transaction.

    The lock makes entries commit in their order. They are timed to the day, since when a game ended says something.
    """
    statements.lock(connection, JOURNAL)
    journal = head(connection)
    entries = tuple(map(partial(_sealed, connection), count(journal.last.seq + 1), noted))
    return decide(journal, lambda _: entries, f"{now[:10]}T00:00:00.000Z")


def entries_after(connection: Connection, seq: int) -> tuple[Record, ...]:
    """The public part, a page at a time."""
    wanted = stream_events.c.stream == NEW_JOURNAL.ref.name, stream_events.c.seq > seq
    page = select(*stream_events.c[1:]).where(*wanted).order_by(stream_events.c.seq).limit(ENTRIES_A_PAGE)
    return tuple(starmap(Record, connection.execute(page)))


def notes_on(connection: Connection, subject: str) -> tuple[Note, ...]:
    return tuple(filter(None, starmap(_note, statements.rows(connection, NOTES_ON, subject))))


def notes_between(connection: Connection, after: int, last: int) -> Iterator[Note]:
    """Whatever cannot be read is left for the audit to report."""
    return filter(None, starmap(_note, statements.rows(connection, NOTES_BETWEEN, after, last)))


def ending_in(notes: Sequence[Note]) -> Note | None:
    return find(lambda note: isinstance(note.facts, Ending), notes)


def has_import(notes: Sequence[Note]) -> bool:
    return any(map(lambda note: isinstance(note.facts, Import), notes))


def came_from_elsewhere(notes: Sequence[Note]) -> bool:
    return any(map(lambda note: isinstance(note.facts, Import | Transfer), notes))


def game_cut_off(connection: Connection) -> str | None:
    """The id of the first game that counts in the standings, though the journal has lost its entry."""
    found = connection.scalar(CUT_OFF)
    return None if found is None else printable(str(found))


def key_of(connection: Connection, league: str) -> str | None:
    found = statements.rows(connection, KEY, name_key(league))
    return str(found[0][0]) if found else None


def decoded(facts: str) -> Facts | None:
    try:
        opened: Facts = _decode(facts)
    except UNREADABLE:
        return None
    return opened


def _sealed(connection: Connection, seq: int, noted: tuple[str, Facts]) -> JournalEntry:
    subject, facts = noted
    text, salt = canonical(facts), effects.fresh_secret()
    statements.insert(connection, ADD_FACTS, ((seq, subject, salt, text),))
    key = facts.league and (key_of(connection, facts.league) or _new_key(connection, facts.league))
    return entry(kind_of(type(facts)), seq, text, salt, key)


def _new_key(connection: Connection, league: str) -> str:
    key = effects.fresh_secret()
    statements.insert(connection, ADD_KEY, ((name_key(league), key),))
    return key


def _note(seq: int, subject: object, text: str) -> Note | None:
    facts = decoded(text)
    return None if facts is None else Note(seq, str(subject), facts)
