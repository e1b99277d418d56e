"""The one writer: the event store that the cycle appends to, for the terminal, the bots and the server alike."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection

from gamestore import effects
from gamestore.core import cycle
from gamestore.core.decider import Decision, Events, State
from gamestore.core.stream import GAME, Change, Draft, Stream, StreamRef
from gamestore.errors import ConflictError, InputError
from gamestore.gameplay.audit import AuditedLog
from gamestore.gameplay.creation import Plan
from gamestore.gameplay.game_stream import GameChange, GameDraft, GameStream, first_draft
from gamestore.gameplay.names import spare_name
from gamestore.gameplay.reporting import Report
from gamestore.projections.summary import summarise
from gamestore.sequences import each
from gamestore.store import categories, event_log, lookup, maintenance, tokens
from gamestore.store.caches import reviews, summaries, wakeups
from gamestore.store.repository import Repository
from gamestore.text import printable, quoted


class Writer(Repository):
    def now(self) -> str:
        return effects.now()

    def execute(self, stream: Stream[State], decision: Decision[State]) -> Change[State]:
        """The change starts at `stream`, so it holds any other writer's events too."""
        return cycle.execute(self, stream, decision)

    def catch_up(self, stream: Stream[State]) -> Change[State]:
        return cycle.catch_up(self, stream)

    def append(self, drafts: Sequence[Draft[Any]]) -> tuple[Change[Any], ...]:
        """Make these durable together, or store none of them. A new game's change comes back with its number."""
        if not any(map(lambda draft: draft.records, drafts)):
            return tuple(map(lambda draft: draft.change, drafts))
        with self.database.writing() as connection:
            return self._append(connection, drafts)

    def create(
        self,
        plan: Plan,
        events: Events = (),
        digests: Mapping[int, bytes] | None = None,
        *,
        public: bool = False,
        along: Sequence[Draft[Any]] = (),
    ) -> GameChange:
        """Store a new game, run up to its first choice, in one transaction with the drafts that come `along`.

        A fork brings `events`, and a served game its tokens. For the `public`, only listed games' names can clash.
        """
        new = first_draft(effects.fresh_opening(plan), events, self.now())
        ref = new.change.after.ref
        with self.database.writing() as connection:
            self.database.advisory_lock(connection, "naming")
            if (public and plan.unlisted) or lookup.named(connection, ref.name, public) is None:
                *_, change = self._append(connection, (*along, new))
                if digests:
                    tokens.put(connection, change.after.ref.number, digests)
                return change
        if plan.name is not None:
            raise _name_taken(ref.name)
        longer = replace(plan, id=ref.id, name=spare_name(plan.game, ref.id))  # two ids start alike
        return self.create(longer, events, digests, public=public, along=along)

    def create_reported(self, report: Report, public: bool = False) -> GameStream:
        """Store a game that is played with real cards. The same report, sent again, gives the stored game."""
        with self.database.connection() as connection:
            ref = lookup.with_id(connection, printable(report.plan.id or ""))
        if ref is None:
            return self.create(report.plan, report.events(self.now()), public=public).after
        stored = self.load(ref).stream
        report.check_is_repeat(stored.state)
        return stored

    def import_log(self, imported: AuditedLog, keeps_name: bool = False) -> tuple[StreamRef, int]:
        """Store an audited log, or the part of it that is new here. Gives the number of events added.

        If its name is taken, it gets a spare one, or with `keeps_name` is refused.
        """
        with self.database.writing() as connection:
            self.database.advisory_lock(connection, "naming")
            ref = lookup.with_id(connection, imported.ref.id) or self._add_imported(connection, imported, keeps_name)
            stored = event_log.read(self.database, connection, ref)
            if any(map(lambda ours, theirs: ours != theirs, stored, imported.records)):
                raise InputError(f"The game {ref.id} is here already, with a different history; use another database.")
            added = imported.records[len(stored) :]
            if added:
                event_log.mark_imported(connection, ref.number)
                event_log.append(self.database, connection, {ref: added})
                flagged = replace(imported.stream, ref=replace(ref, imported=True))
                summaries.record(self.database, connection, ref.number, summarise(flagged))
                wakeups.record(self.database, connection, flagged)
        return ref, len(added)

    def reindex(self) -> int:
        return maintenance.rebuild_caches(self.database)

    def keep_reviews(self, kept: Sequence[reviews.KeptReview]) -> None:
        with self.database.writing() as connection:
            each(partial(reviews.put, connection), kept)

    def set_tokens(self, ref: StreamRef, digests: Mapping[int, bytes]) -> None:
        with self.database.writing() as connection:
            tokens.put(connection, ref.number, digests)

    def _append(self, connection: Connection, drafts: Sequence[Draft[Any]]) -> tuple[Change[Any], ...]:
        numbered = tuple(map(partial(self._numbered, connection), drafts))
        changed = tuple(filter(lambda draft: draft.records, numbered))
        records = dict(map(lambda draft: (draft.change.after.ref, draft.records), changed))
        if len(records) < len(changed):
            raise ConflictError("Two changes to one stream cannot share a commit; try again.")
        event_log.append(self.database, connection, records)
        each(partial(categories.project, self.database, connection), changed)
        return tuple(map(lambda draft: draft.change, numbered))

    def _numbered(self, connection: Connection, draft: GameDraft) -> GameDraft:
        """A new game gets its row in the games table."""
        change, ref = draft.change, draft.change.after.ref
        if ref.number or ref.category != GAME:
            return draft
        unlisted = change.after.state.created.unlisted
        ref = replace(ref, number=event_log.add_game(self.database, connection, ref, unlisted))
        numbered = Change(replace(change.before, ref=ref), change.events, replace(change.after, ref=ref))
        return Draft(numbered, draft.records)

    def _add_imported(self, connection: Connection, imported: AuditedLog, keeps_name: bool) -> StreamRef:
        ref, unlisted = imported.ref, imported.position.created.unlisted
        name = spare_name(ref.name, ref.id) if lookup.named(connection, ref.name) else ref.name
        if keeps_name and name != ref.name:
            raise _name_taken(ref.name)
        local = replace(ref, name=name, imported=True)
        return replace(local, number=event_log.add_game(self.database, connection, local, unlisted))


def _name_taken(name: str) -> InputError:
    return InputError(f"There is already a game called {quoted(name)}; choose another name.")
