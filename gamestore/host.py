"""The one writer. The terminal, the bots and the server all change a game through here."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import chain

from more_itertools import first, repeatfunc, sliced
from msgspec.structs import replace
from sqlalchemy import Connection

from gamestore.errors import ConflictError, InputError
from gamestore.game import Event
from gamestore.history.audit import Log
from gamestore.history.decisions import Decision
from gamestore.history.opening import Opening, Plan, opening
from gamestore.history.records import timestamp
from gamestore.history.summary import summary
from gamestore.history.table import Change, Draft, Entry, Table, draft, first_draft, spare_name, unchanged
from gamestore.store import catalogue, log, summaries, tokens, upkeep
from gamestore.store.reader import Reader
from gamestore.text import quoted


def now() -> str:
    return timestamp(datetime.now(UTC))


def fresh_opening(plan: Plan) -> Opening:
    return opening(plan, game_id=secrets.token_hex(8), fresh_secret=secrets.token_hex(32))


class Host(Reader):
    def create(self, plan: Plan, events: tuple[Event, ...] = (), digests: Mapping[int, bytes] | None = None) -> Change:
        """Store a new game, run up to its first choice. A fork brings `events`, and a served game its tokens."""
        new = first_draft(fresh_opening(plan), events, now())
        name = new.change.after.entry.name
        with self.database.writing() as connection:
            self.database.take_turn(connection, "naming")
            if catalogue.named(connection, name) is None:
                change = self._add(connection, new)
                if digests:
                    tokens.put(connection, change.after.entry.number, digests)
                return change
        if plan.name is None:
            return self.create(plan, events, digests)  # two ids that start alike
        raise InputError(f"There is already a game called {quoted(name)}; choose another name.")

    def add(self, drafts: Sequence[Draft]) -> tuple[Change, ...]:
        """Store games that were played in memory, all in one transaction."""
        with self.database.writing() as connection:
            return tuple(map(partial(self._add, connection), drafts))

    def act(self, table: Table, decide: Decision) -> Change:
        """Append a decision and all that follows from it. If another writer was first, decide again.

        The change starts at `table`, so it holds the other writer's events too.
        """
        missed = unchanged(table)

        def attempt() -> Change | None:
            nonlocal missed
            ready = draft(missed.after, decide(missed.after.position), now())
            try:
                self.commit((ready,))
            except ConflictError:
                newer = self.catch_up(missed.after)
                if not newer.events:
                    raise
                missed = missed.then(newer)
                return None
            return missed.then(ready.change)

        return first(filter(None, repeatfunc(attempt)))

    def commit(self, drafts: Sequence[Draft]) -> None:
        """Make these durable together, or raise `ConflictError` and store none of them."""
        changed = tuple(filter(lambda ready: ready.records, drafts))
        records = dict(map(lambda ready: (_number(ready), ready.records), changed))
        latest = dict(map(lambda ready: (_number(ready), summary(ready.change.after)), changed))
        if len(records) < len(changed):
            raise ConflictError("Two changes to one game cannot share a commit; try again.")
        if changed:
            with self.database.writing() as connection:
                log.append(self.database, connection, records)
                summaries.refresh(self.database, connection, latest)

    def commit_each(self, drafts: Sequence[Draft]) -> tuple[bool, ...]:
        """Group commit. False for each that another writer got to first."""
        try:
            self.commit(drafts)
        except ConflictError:
            return (False,) if len(drafts) == 1 else tuple(chain(*map(self.commit_each, sliced(drafts, 1))))
        return (True,) * len(drafts)

    def adopt(self, imported: Log) -> tuple[Entry, int]:
        """Store an audited log, or the part of it that is new here. Gives the number of events added."""
        table = imported.table
        with self.database.writing() as connection:
            self.database.take_turn(connection, "naming")
            known = catalogue.with_id(connection, table.entry.id)
            entry = known or self._add_imported(connection, table.entry)
            stored = log.read(self.database, connection, entry.number)
            if any(map(lambda ours, theirs: ours != theirs, stored, imported.records)):
                raise InputError(f"The game {entry.id} is here already, with a different history; use another --db.")
            added = imported.records[len(stored) :]
            if added:
                log.mark_imported(connection, entry.number)
                log.append(self.database, connection, {entry.number: added})
                flagged = replace(table, entry=replace(entry, imported=True))
                summaries.record(self.database, connection, entry.number, summary(flagged))
        return entry, len(added)

    def reindex(self) -> int:
        return upkeep.rebuild_caches(self.database)

    def set_tokens(self, entry: Entry, digests: Mapping[int, bytes]) -> None:
        with self.database.writing() as connection:
            tokens.put(connection, entry.number, digests)

    def _add(self, connection: Connection, new: Draft) -> Change:
        change = new.change
        entry = replace(change.after.entry, number=log.add_game(self.database, connection, change.after.entry))
        log.append(self.database, connection, {entry.number: new.records})
        summaries.add(self.database, connection, entry.number, summary(change.after))
        return Change(replace(change.before, entry=entry), change.events, replace(change.after, entry=entry))

    def _add_imported(self, connection: Connection, entry: Entry) -> Entry:
        name = spare_name(entry.name, entry.id) if catalogue.named(connection, entry.name) else entry.name
        local = replace(entry, name=name, imported=True)
        return replace(local, number=log.add_game(self.database, connection, local))


def _number(ready: Draft) -> int:
    return ready.change.after.entry.number
