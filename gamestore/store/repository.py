"""Reading streams. Nothing here writes, and nothing here holds up a writer."""

from gamestore.core.audit import audit_stream
from gamestore.core.decider import State
from gamestore.core.records import Record, Tail
from gamestore.core.stream import Stream, StreamRef
from gamestore.play.audit import Audit, AuditedLog, audit, audit_again
from gamestore.store import event_log, lookup
from gamestore.store.migrate import ensure_current
from gamestore.store.projections import Features
from gamestore.store.sql.database import Database


class Repository:
    def __init__(self, location: str | None, features: Features) -> None:
        self.features = features
        self.database = Database(location)
        try:
            ensure_current(self.database, features)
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

    def audit(self, ref: StreamRef, events: int | None = None) -> Audit:
        """With `events`, the game as it was when it had that many."""
        return audit(self.read(ref)[:events], ref)

    def load(self, ref: StreamRef, events: int | None = None) -> AuditedLog:
        """A game is audited whenever it is opened, so nothing is shown from, or added to, a damaged log."""
        return self.audit(ref, events).or_raise(ref.name)

    def reload(self, ref: StreamRef, head: Record) -> AuditedLog:
        """A game that this process, or its parent, has open at `head`."""
        return audit_again(self.read(ref)[: head.seq], ref, head).or_raise(ref.name)

    def load_stream(self, empty: Stream[State]) -> Stream[State]:
        """One that was never written to comes back empty."""
        return audit_stream(empty, self.read(empty.ref)).or_raise()

    def read(self, ref: StreamRef) -> tuple[Record, ...]:
        with self.database.connection() as connection:
            return event_log.read(connection, ref)

    def read_after(self, ref: StreamRef, version: int) -> Tail | None:
        with self.database.connection() as connection:
            return event_log.read_after(connection, ref, version)
