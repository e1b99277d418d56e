"""The one writer: the event store that the cycle appends to, for the terminal, the bots and the server alike."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, repeat
from operator import ne
from typing import Any, NamedTuple

from more_itertools import duplicates_everseen, first
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from gamestore.core import cycle
from gamestore.core.decider import Decision, Events, State
from gamestore.core.journal import JOURNAL
from gamestore.core.projection import project
from gamestore.core.stream import Addition, Change, Stream, StreamRef, unchanged
from gamestore.errors import ConflictError, InputError
from gamestore.play import effects
from gamestore.play.audit import AuditedLog
from gamestore.play.creation import Plan
from gamestore.play.game_stream import GAME, IMPORTED, GameAddition, GameChange, GameStream, first_addition, game_ref
from gamestore.play.names import spare_name
from gamestore.play.views.summary import summarise
from gamestore.sequences import each
from gamestore.store import event_log, journal, lookup, tokens
from gamestore.store.facts import Ending, Facts, Import, Transfer
from gamestore.store.migrate import check_still_current
from gamestore.store.rebuilding import rebuild
from gamestore.store.repository import Repository
from gamestore.store.sql import statements
from gamestore.text import printable, quoted


class Origin(NamedTuple):
    """Where a log came from."""

    source: str
    ending: Ending | None = None  # as its league's proof has it

    @property
    def kind(self) -> type[Import | Transfer]:
        """What was only an import there is no more than that here."""
        return Transfer if self.ending and IMPORTED not in self.ending.labels else Import


class _Noted(Struct, frozen=True):
    """An addition, and what the journal is to say of it."""

    addition: Addition[Any]
    facts: tuple[Facts, ...] = ()

    def by_subject(self) -> Iterator[tuple[str, Facts]]:
        return zip(repeat(self.addition.change.after.ref.id), self.facts)


class Writer(Repository):
    def now(self) -> str:
        return effects.now()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self.database.writing() as connection:
            check_still_current(connection)
            yield connection

    def execute(self, stream: Stream[State], decision: Decision[State]) -> Change[State]:
        """The change starts at `stream`, so it holds any other writer's events too."""
        return cycle.execute(self, stream, decision)

    def catch_up(self, stream: Stream[State]) -> Change[State]:
        return cycle.catch_up(self, stream)

    def append(self, additions: Sequence[Addition[Any]]) -> tuple[Change[Any], ...]:
        """Make these durable together, or store none of them. A new game's change comes back with its number."""
        if not any(map(lambda addition: addition.records, additions)):
            return tuple(map(lambda addition: addition.change, additions))
        with self.writing() as connection:
            return self._append(connection, additions)

    def create(
        self,
        plan: Plan,
        events: Events = (),
        digests: Mapping[int, bytes] | None = None,
        *,
        public: bool = False,
        along: Sequence[Addition[Any]] = (),
    ) -> GameChange:
        """Store a new game, run up to its first choice, in one transaction with the additions that come `along`.

        A fork brings `events`, and a served game its tokens. For the `public`, only listed games' names can clash.
        """
        new = first_addition(effects.fresh_opening(plan), events, self.now())
        ref = new.change.after.ref
        with self.writing() as connection:
            statements.lock(connection, "naming")
            if (public and plan.unlisted) or lookup.named(connection, ref.name, public) is None:
                *_, change = self._append(connection, (*along, new))
                if digests:
                    tokens.put(connection, change.after.ref.key, digests)
                return change
        if plan.name is not None:
            raise _name_taken(ref.name)
        longer = replace(plan, id=ref.id, name=spare_name(plan.game, ref.id))  # two ids start alike
        return self.create(longer, events, digests, public=public, along=along)

    def create_once(
        self, plan: Plan, events: Events = (), digests: Mapping[int, bytes] | None = None, *, public: bool = False
    ) -> GameStream:
        """For a plan that has an id. Sent again, even to two servers at once, it gives the game that it made."""
        try:
            return self.create(plan, events, digests, public=public).after
        except (ConflictError, InputError):
            ref = self.with_id(printable(plan.id or ""))
            if ref is None:
                raise
        return self.load(ref).stream

    def create_together(
        self, games: Sequence[GameAddition], then: Sequence[Addition[Any]] = (), public: bool = False
    ) -> tuple[GameStream, ...]:
        """Store new games in one transaction, and `then` additions whose entries in the journal may name theirs."""
        with self.writing() as connection:
            statements.lock(connection, "naming")
            check_names_are_free(connection, games, public)
            changes = self._append(connection, games)
            if then:
                self._append(connection, then)
        return tuple(map(lambda change: change.after, changes))

    def import_log(self, log: AuditedLog, source: str, keeps_name: bool = False) -> tuple[StreamRef, int]:
        """Store an audited log, or the part of it that is new here. Gives the number of events added.

        If its name is taken, it gets a spare one, or with `keeps_name` is refused.
        """
        with self.importing() as connection:
            return self.add_log(connection, log, Origin(source), keeps_name)

    @contextmanager
    def importing(self) -> Iterator[Connection]:
        """A transaction for `add_log` and `add`. No game is made, ended or corrected while it lasts."""
        with self.writing() as connection:
            each(partial(statements.lock, connection), ("naming", JOURNAL))
            yield connection

    def add_log(
        self, connection: Connection, log: AuditedLog, origin: Origin, keeps_name: bool = False
    ) -> tuple[StreamRef, int]:
        ref = lookup.with_id(connection, log.ref.id) or _free_ref(connection, log.ref, keeps_name)
        stored = event_log.read(connection, ref) if ref.key else ()
        if any(map(ne, stored, log.records)):
            raise InputError(f"The game {ref.id} is here already, with a different history; use another database.")
        added = Addition(unchanged(replace(log.stream, ref=ref)), tuple(log.records[len(stored) :]))
        (change,) = self._append(connection, (added,), origin)
        return change.after.ref, len(added.records)

    def add(self, connection: Connection, addition: Addition[State]) -> Stream[State]:
        self._append(connection, (addition,))
        return addition.change.after

    def reindex(self) -> int:
        """Gives the number of games."""
        with self.writing() as connection:
            rebuild(connection, self.features, self.features.projections)
            return len(lookup.every(connection))

    def set_tokens(self, ref: StreamRef, digests: Mapping[int, bytes], along: Sequence[Addition[Any]] = ()) -> None:
        """In one transaction with the additions that come `along`, which tell of it."""
        with self.writing() as connection:
            if along:
                self._append(connection, along)
            tokens.put(connection, ref.key, digests)

    def _append(
        self, connection: Connection, additions: Sequence[Addition[Any]], origin: Origin | None = None
    ) -> tuple[Change[Any], ...]:
        """The events, what the journal says of them, and the projections. An import has an `origin`."""
        noted = tuple(map(partial(self._noted, connection, origin), additions))
        facts = tuple(chain.from_iterable(map(_Noted.by_subject, noted)))
        entries = (journal.addition(connection, facts, self.now()),) if facts else ()
        numbered = tuple(map(lambda one: one.addition, noted))
        changed = (*filter(lambda addition: addition.records, numbered), *entries)
        records = dict(map(lambda addition: (addition.change.after.ref, addition.records), changed))
        if len(records) < len(changed):
            raise ConflictError("Two changes to one stream cannot share a commit; try again.")
        event_log.append(connection, records)
        # Games first, which is the order in which a reindex locks the tables.
        each(partial(self._project, connection), sorted(changed, key=lambda one: one.change.after.ref.category != GAME))
        return tuple(map(lambda addition: addition.change, numbered))

    def _noted(self, connection: Connection, origin: Origin | None, addition: Addition[Any]) -> _Noted:
        ref = addition.change.after.ref
        if ref.category == GAME and addition.records:
            return _noted_game(connection, addition, origin)
        journaller = self.features.journallers.get(ref.name) if ref.category != GAME else None
        return _Noted(
            addition, tuple(map(journaller, repeat(connection), addition.records, repeat(None))) if journaller else ()
        )

    def _project(self, connection: Connection, addition: Addition[Any]) -> None:
        project(self.features.projections, connection, addition.change.after, since=addition.records[0].seq - 1)


def check_names_are_free(connection: Connection, games: Sequence[GameAddition], public: bool) -> None:
    """For the `public`, only listed games' names can clash."""
    openings = map(lambda new: new.change.after.state.created, games)
    may_clash = filter(lambda opening: not (public and opening.unlisted), openings)
    names = tuple(map(lambda opening: opening.name, may_clash))
    taken = filter(lambda name: lookup.named(connection, name, public), names)
    if clash := first(chain(taken, duplicates_everseen(names)), None):
        raise _name_taken(clash)


def _noted_game(connection: Connection, addition: GameAddition, origin: Origin | None) -> _Noted:
    """A new game gets its number. An import and an ending get an entry, but a move does not, or writers would queue."""
    game, created = addition.change.after, addition.change.after.state.created
    if game.ref.key and not (origin or game.state.ended):
        return _Noted(addition)
    notes = journal.notes_on(connection, game.ref.id)
    is_news = journal.ending_in(notes) is None  # or it is a lost game, which an import is putting back
    number = game.ref.key or event_log.add_game(connection, game.ref, created.unlisted)
    arrival = origin.kind(events=game.last.seq, head=game.last.hash.hex(), source=origin.source) if origin else None
    is_imported = journal.has_import(notes) or (is_news and isinstance(arrival, Import))
    ref = game_ref(game.ref.id, game.ref.name, number, is_imported)
    change = Change(replace(addition.change.before, ref=ref), addition.change.events, replace(game, ref=ref))
    day = origin.ending.day if origin and origin.ending else effects.local_day(game.last.at)
    has_ended = game.state.ended and not created.simulated
    ending = Ending.of(summarise(change.after), game.last.hash, day) if has_ended else None
    return _Noted(Addition(change, addition.records), tuple(filter(None, (arrival, ending))) if is_news else ())


def _free_ref(connection: Connection, ref: StreamRef, keeps_name: bool) -> StreamRef:
    is_taken = lookup.named(connection, ref.name) is not None
    if is_taken and keeps_name:
        raise _name_taken(ref.name)
    return game_ref(ref.id, spare_name(ref.name, ref.id) if is_taken else ref.name)


def _name_taken(name: str) -> InputError:
    return InputError(f"There is already a game called {quoted(name)}; choose another name.")
