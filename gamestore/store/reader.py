"""Reading games. Nothing here writes, and nothing here holds up a writer."""

from msgspec import DecodeError
from msgspec.structs import replace

from gamestore.errors import DamagedError, NotFoundError
from gamestore.history.audit import Audit, Log, audit
from gamestore.history.position import fold
from gamestore.history.records import decoding
from gamestore.history.summary import Filter, Summary
from gamestore.history.table import Change, Entry, Table, unchanged
from gamestore.store import catalogue, log, summaries
from gamestore.store.database import Database
from gamestore.store.migrate import ensure_current


class Reader:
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

    def find(self, reference: str) -> Entry:
        with self.database.connection() as connection:
            return catalogue.find(connection, reference)

    def latest_unfinished(self) -> Entry:
        with self.database.connection() as connection:
            found = catalogue.unfinished(connection, limit=1)
        if not found:
            raise NotFoundError("There is no unfinished game; start one with 'gamestore play take5'.")
        return found[0]

    def newest(self, wanted: Filter) -> tuple[Summary | summaries.Unreadable, ...]:
        with self.database.connection() as connection:
            return summaries.newest(connection, wanted)

    def audit(self, entry: Entry, events: int | None = None) -> Audit:
        """With `events`, the game as it was when it had that many."""
        with self.database.connection() as connection:
            records = log.read(self.database, connection, entry.number)
        return audit(records[:events], entry)

    def load(self, entry: Entry, events: int | None = None) -> Log:
        """A game is audited whenever it is opened, so nothing is shown from, or added to, a damaged log."""
        return self.audit(entry, events).sound(entry.name)

    def catch_up(self, table: Table) -> Change:
        """Fold in whatever has been appended since this table was read."""
        with self.database.connection() as connection:
            tail = log.read_after(self.database, connection, table.entry.number, table.last.seq)
        if tail is None:
            return unchanged(table)
        try:
            events = tuple(decoding(table.position.game, tail.types, tail.data))
            return Change(table, events, replace(table, position=fold(table.position, events), last=tail.last))
        except (DecodeError, LookupError, ValueError, OverflowError) as error:
            raise DamagedError(f"{table.entry.name} is damaged; 'gamestore audit' says where.") from error
