"""Making a season's proof from a database."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from msgspec.structs import replace
from sqlalchemy import Connection, select

from gamestore.core.audit import audit_stream
from gamestore.core.records import Record
from gamestore.errors import StoreError
from gamestore.league import finished_games
from gamestore.league.leagues import BY_POINTS, known_league
from gamestore.league.proof import Entry, SeasonProof
from gamestore.league.rules import NO_CORRECTIONS
from gamestore.league.standings import SINGLE_POOL, StandingsRow, standings
from gamestore.league.told_corrections import notes_touching
from gamestore.league.totals import totalled
from gamestore.play.names import name_key
from gamestore.store import event_log, journal, signing
from gamestore.store.facts import Ending
from gamestore.store.journal import NEW_JOURNAL
from gamestore.store.repository import Repository
from gamestore.store.schema import journal_facts

SUBJECT = select(journal_facts.c.subject)


def proof_of(repository: Repository, typed: str) -> SeasonProof:
    """From one snapshot, so that a game which ends meanwhile is in all of it or in none."""
    with suppress(StoreError):  # a database that can only be read gives a proof with no signature
        signing.ensure_key(repository.database)
    with repository.database.reading() as connection:
        league = known_league(connection, typed) or typed
        records = event_log.read(connection, NEW_JOURNAL.ref)
        audit_stream(NEW_JOURNAL, records).or_raise()
        shown, signer = _shown(connection, league, len(records)), signing.signer(connection)

        def entry(record: Record) -> Entry:
            if record.seq not in shown:
                return Entry.of(record)
            kept = connection.execute(select(journal_facts).where(journal_facts.c.seq == record.seq)).one()
            return replace(Entry.of(record), salt=kept.salt, facts=kept.facts)

        return SeasonProof(
            season=1,
            league=league,
            key=journal.key_of(connection, league) or "",
            signer=str(signer or ""),
            head=str(signing.signed_head(connection)) if signer and records else "",
            standings=_table(connection, league),
            journal=tuple(map(entry, records)),
        )


def logs_of(repository: Repository, proof: SeasonProof) -> Iterator[tuple[Record, ...]]:
    """Of every game that has ended, one at a time. An unlisted game's is among them, and holds its id."""

    def log(seq: int) -> tuple[Record, ...]:
        with repository.database.connection() as connection:
            game_id = connection.scalar(SUBJECT.where(journal_facts.c.seq == seq))
        ref = repository.with_id(str(game_id))
        return repository.read(ref) if ref else ()

    return filter(None, map(log, proof.endings))


def _shown(connection: Connection, league: str, entries: int) -> frozenset[int]:
    """The league's own entries, and the renames that touch its players."""
    notes = journal.notes_between(connection, 0, entries)
    own = tuple(filter(lambda note: name_key(note.facts.league or "") == name_key(league), notes))
    names = chain.from_iterable(map(lambda note: note.facts.seats if isinstance(note.facts, Ending) else (), own))
    return frozenset(map(lambda note: note.seq, chain(own, notes_touching(connection, league, set(names)))))


def _table(connection: Connection, league: str) -> tuple[StandingsRow, ...]:
    corrections = event_log.audited(connection, NO_CORRECTIONS).or_raise().state
    with finished_games.in_order(connection, league=league) as games:
        pooled = map(lambda game: replace(game, pool=SINGLE_POOL), games)
        return standings(corrections, (), totalled(corrections, pooled), BY_POINTS)
