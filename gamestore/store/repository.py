"""Reading streams. Nothing here writes, and nothing here holds up a writer."""

from contextlib import suppress

from more_itertools import first

from gamestore.club.rules import NEW_CLUB, Club
from gamestore.core.audit import StreamAudit, audit_stream
from gamestore.core.decider import State
from gamestore.core.records import Record, Tail
from gamestore.core.stream import Stream, StreamRef
from gamestore.errors import NotFoundError, StoreError
from gamestore.gameplay.audit import Audit, AuditedLog, audit, audit_again
from gamestore.projections.summary import Filter, Summary
from gamestore.store import club, event_log, lookup
from gamestore.store.caches import summaries
from gamestore.store.database import Database
from gamestore.store.migrate import ensure_current


class Repository:
    def __init__(self, location: str | None) -> None:
        """Open a database, creating and migrating it if need be."""
        self.database = Database(location)
        try:
            ensure_current(self.database)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.database.close()

    def find(self, reference: str) -> StreamRef:
        with self.database.connection() as connection:
            return lookup.find(connection, reference)

    def find_public(self, reference: str) -> StreamRef:
        """As a server does for anyone: an unlisted game is found only by its whole id."""
        with self.database.connection() as connection:
            return lookup.find(connection, reference, public=True)

    def with_id(self, game_id: str) -> StreamRef | None:
        with self.database.connection() as connection:
            return lookup.with_id(connection, game_id)

    def named(self, name: str) -> StreamRef | None:
        with self.database.connection() as connection:
            return lookup.named(connection, name)

    def latest_unfinished(self) -> StreamRef:
        """Of those that can be played here."""
        unfinished = self.newest(Filter(status="playing", simulated=True))
        game = first(filter(lambda listed: listed.status == "playing" and not listed.played_on, unfinished), None)
        if game is None:
            raise NotFoundError("There is no unfinished game; start one with 'gamestore play take5'.")
        return self.find(game.id)

    def newest(self, wanted: Filter) -> tuple[Summary, ...]:
        with self.database.connection() as connection:
            return summaries.newest(self.database, connection, wanted)

    def listed(self, wanted: Filter) -> tuple[Summary, ...]:
        """The newest that a server shows to anyone."""
        with self.database.connection() as connection:
            return summaries.newest(self.database, connection, wanted, public=True)

    def audit(self, ref: StreamRef, events: int | None = None) -> Audit:
        """With `events`, the game as it was when it had that many."""
        return audit(self.read(ref)[:events], ref)

    def load(self, ref: StreamRef, events: int | None = None) -> AuditedLog:
        """A game is audited whenever it is opened, so nothing is shown from, or added to, a damaged log."""
        return self.audit(ref, events).or_raise(ref.name)

    def reload(self, ref: StreamRef, head: Record) -> AuditedLog:
        """A game that this process, or its parent, has open at `head`."""
        return audit_again(self.read(ref)[: head.seq], ref, head).or_raise(ref.name)

    def audit_stream(self, empty: Stream[State]) -> StreamAudit[State]:
        """Any stream that is not a game, from `Category.empty`."""
        return audit_stream(empty, self.read(empty.ref))

    def load_stream(self, empty: Stream[State]) -> Stream[State]:
        """One that was never written to comes back empty."""
        return self.audit_stream(empty).or_raise()

    def club(self) -> Club:
        return self.load_stream(NEW_CLUB).state

    def void_reason(self, ref: StreamRef) -> str | None:
        """None unless the game is void. A log can be shown even when the caches are lost."""
        with suppress(StoreError), self.database.connection() as connection:
            return club.void_reason(connection, ref.number)
        return None

    def read(self, ref: StreamRef) -> tuple[Record, ...]:
        with self.database.connection() as connection:
            return event_log.read(self.database, connection, ref)

    def read_after(self, ref: StreamRef, version: int) -> Tail | None:
        with self.database.connection() as connection:
            return event_log.read_after(self.database, connection, ref, version)
