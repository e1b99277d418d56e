"""A game in memory: an audited log as a value, which goes round the same cycle as a stored one."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from html import escape
from itertools import starmap
from typing import Any, Self

from msgspec import to_builtins
from msgspec.structs import astuple

from gamestore.contract import plugins
from gamestore.core.cycle import EventStore, execute
from gamestore.core.memory import MemoryStore
from gamestore.core.records import Record
from gamestore.errors import InputError
from gamestore.game import OptionValue, Viewer
from gamestore.library.arguments import checked, decks_from, whole
from gamestore.library.shared_records import SharedRecords
from gamestore.library.view import LogLine, View, view_of
from gamestore.play import moving, referee
from gamestore.play.audit import AuditedLog, audit
from gamestore.play.copies import history
from gamestore.play.creation import Plan
from gamestore.play.decisions import check_seat
from gamestore.play.effects import fresh_opening, now
from gamestore.play.game_stream import GameChange, GameStream, first_addition, game_ref, is_imported
from gamestore.play.position import Status
from gamestore.play.replay import stream_at
from gamestore.play.views.screens import description
from gamestore.play.views.visibility import OWNER, disclosed, viewer_of
from gamestore.text import shortened


class Playthrough:
    """One game, as far as it has come. It never changes: `play` and `at` give new ones.

    Get one from `start` or `Store.load`. Two are equal when they have the same set-up, deals and moves, whatever
    their ids, names and times.
    """

    def __init__(self, log: AuditedLog) -> None:
        self._log = log

    @property
    def id(self) -> str:
        """Sixteen hex digits, which `play` and `at` keep."""
        return self._log.ref.id

    @property
    def name(self) -> str:
        """What commands call the game once it is saved."""
        return self._log.ref.name

    @property
    def kind(self) -> str:
        """Which game it is, such as `take5`."""
        return self._log.position.game.name

    @property
    def seats(self) -> tuple[str, ...]:
        """Who plays. Seat 1 is `seats[0]`."""
        return self._log.position.created.seats

    @property
    def status(self) -> Status:
        """`playing`, `finished` or `abandoned`."""
        return self._log.position.status

    @property
    def turn(self) -> int:
        """How many turns are complete."""
        return self._log.position.outcome.turns

    @property
    def scores(self) -> tuple[int, ...]:
        """In the order of the seats."""
        return self._log.position.outcome.scores

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won. None have until the game is finished."""
        return self._log.position.winners

    @property
    def events(self) -> tuple[LogLine, ...]:
        """What `log --json` prints: each event's `seq`, `at`, `type` and `data`, without what is still hidden."""
        told = disclosed(self._log, self._viewer(None))
        return tuple(map(LogLine, map(to_builtins, told)))

    @property
    def waiting_for(self) -> tuple[int, ...]:
        """The seats that `play` takes an answer from."""
        return referee.waiting_for(self._resumed.position)

    def moves(self, seat: int) -> tuple[str, ...]:
        """The seat's legal answers. There are none if it is not waited for."""
        seat, position = whole("seat", seat), self._resumed.position
        check_seat(position, seat)
        return tuple(map(lambda move: move.answer, referee.moves(position, seat)))

    def view(self, seat: int | None = None) -> View:
        """What one seat may know, or without a seat what everyone may."""
        return view_of(self._log.stream, self._viewer(seat))

    def play(self, seat: int, answer: str | int) -> "Playthrough":
        """The game after this answer, and after the built-in bots have moved. An illegal one raises `MoveError`."""
        seat, typed = whole("seat", seat), str(answer)
        return Playthrough(_in_memory(self._resumed, lambda store, stream: moving.move(store, stream, seat, typed)))

    def at(self, turn: int) -> "Playthrough":
        """The game when this turn had just ended. Turn 0 is the first deal."""
        then = stream_at(self._log, whole("turn", turn))
        return Playthrough(AuditedLog(self._log.records[: then.last.seq], then))

    def resume(self) -> "Playthrough":
        """After `at`, the game run on to its next question: cards that are due are dealt, and built-in bots move.

        `waiting_for`, `moves` and `play` look that far ahead by themselves.
        """
        return Playthrough(self._resumed)

    def __eq__(self, other: object) -> bool:
        return history(self._log) == history(other._log) if isinstance(other, Playthrough) else NotImplemented

    def __hash__(self) -> int:
        return hash(history(self._log))

    def __repr__(self) -> str:
        scores = ", ".join(map("{} {}".format, self._log.position.names, self.scores))
        return f"<{self._log.position.game.wording.title} {self.name!r}, {self.status}, turn {self.turn}: {scores}>"

    def __str__(self) -> str:
        return "\n".join(description(self._log.stream, self._viewer(None)))

    def _repr_html_(self) -> str:
        # The classes keep a notebook from reading a name between dollar signs as mathematics.
        return f'<pre class="tex2jax_ignore mathjax_ignore">{escape(str(self))}</pre>'

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the records and no state, like a database."""
        ref = self._log.ref
        return _unpickled, ((ref.key, ref.id, ref.name, is_imported(ref)), tuple(map(astuple, self._log.records)))

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    @cached_property
    def _resumed(self) -> AuditedLog:
        return _in_memory(self._log, lambda store, stream: moving.with_bots(store, _what_is_due(store, stream)))

    def _viewer(self, seat: int | None) -> Viewer:
        return viewer_of(self._log.position, OWNER, None if seat is None else whole("seat", seat))


def start(
    kind: str,
    *,
    seats: Sequence[str] | None = None,
    name: str | None = None,
    seed: int | None = None,
    deck: Iterable[str | int] | None = None,
    league: str | None = None,
    no_hints: bool = False,
    unlisted: bool = False,
    **options: OptionValue,
) -> Playthrough:
    """Start a game in memory, and run it to the first choice that is not a built-in bot's.

    The arguments are the set-up of `gamestore new`, and `options` are the game's own, such as `rules="official"`.
    """
    plugins.install_and_warn()
    if "players" in options:
        raise InputError("A game has as many players as `seats`; give those, as in seats=['ann', 'bo', 'bot:greedy'].")
    plan = checked(
        Plan,
        game=kind,
        name=name,
        seats=seats,
        options=options,
        seed=seed,
        decks=decks_from(deck),
        league=league,
        no_hints=no_hints,
        unlisted=unlisted,
    )
    new = first_addition(fresh_opening(plan), (), now())
    position = new.change.after.state
    moving.check_bot_names(position.game, position.created.seats, "give your own bot a name that is unlike these")
    return Playthrough(AuditedLog(new.records, new.change.after)).resume()


def log_of(game: Playthrough) -> AuditedLog:
    """Audited afresh, since anyone can build a `Playthrough`. A log never stops with events due, as `at` does."""
    if not isinstance(game, Playthrough):
        raise InputError(f"That takes a game from 'start' or 'load', not {shortened(repr(game), 70)}.")
    whole_log = _in_memory(game._log, _what_is_due)
    return audit(whole_log.records).or_raise(game.name)


def _what_is_due(store: EventStore, stream: GameStream) -> GameChange:
    return execute(store, stream, lambda _position: ())


def _in_memory(log: AuditedLog, action: Callable[[EventStore, GameStream], GameChange]) -> AuditedLog:
    store = MemoryStore(now, after=log.stream.last.seq)
    after = action(store, log.stream).after
    later = store.read(log.ref)
    return AuditedLog(SharedRecords(log.records, later), after) if later else log


def _unpickled(ref: tuple[Any, ...], rows: Sequence[tuple[Any, ...]]) -> Playthrough:
    """Pickles name this function, so it stays here."""
    plugins.install_and_warn()
    number, game_id, name, imported, *_ = ref
    known_as = game_ref(game_id, name, number, imported)
    found = audit(tuple(starmap(Record, rows)), known_as)
    if found.log and len(found.log.records) == len(rows):  # after `at`, the only fault is that more is due
        return Playthrough(found.log)
    return Playthrough(found.or_raise(known_as.name))
