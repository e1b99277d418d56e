"""Gatherings in the database. The addition that starts a game is stored with that game, or not at all."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from itertools import chain
from typing import Any

from msgspec.structs import replace

from gamestore.core import cycle
from gamestore.core.decider import Decision
from gamestore.core.records import Tail
from gamestore.core.stream import Addition, Change, Stream, StreamRef
from gamestore.errors import ConflictError, DamagedError, InputError, LimitError, NotFoundError
from gamestore.gathering import in_play
from gamestore.gathering.decisions import NoteEnd, Unseat
from gamestore.gathering.events import GameEnded, GameStarted, SeatHandedOver, SeatWonBack
from gamestore.gathering.links import LINKS, LinkReissued
from gamestore.gathering.returning import Reclaim, Reissue, coming_back
from gamestore.gathering.rules import GATHERING
from gamestore.gathering.state import Chair, Gathering
from gamestore.gathering.views import latest_plan
from gamestore.play.creation import ID
from gamestore.play.game_stream import GameStream
from gamestore.play.names import HOST
from gamestore.sequences import find, places
from gamestore.store import lookup, summaries
from gamestore.store.writer import Writer

UNSTARTED_HOURS = 24
MOST_EVENTS = 2_000  # a gathering is read whole for each request
SPARE_EVENTS = 100


class Gatherings:
    """An event store for the cycle, which adds to the writer's."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    def find(self, gathering_id: str) -> Stream[Gathering]:
        """Only its whole id opens one."""
        stream = self._writer.load_stream(GATHERING.empty(gathering_id)) if ID.fullmatch(gathering_id) else None
        if stream is None or stream.state.opened is None:
            raise NotFoundError("There is no such table on this server; check that the link is whole.")
        return self.caught_up(stream)

    def is_open(self, gathering_id: str) -> bool:
        return self._writer.load_stream(GATHERING.empty(gathering_id)).state.opened is not None

    def caught_up(self, stream: Stream[Gathering]) -> Stream[Gathering]:
        latest = self._writer.catch_up(stream).after
        if _has_expired(latest, self.now()):
            raise NotFoundError(f"This table has expired: no game began within {UNSTARTED_HOURS} hours. Open another.")
        return latest

    def unnoted_end(self, state: Gathering) -> NoteEnd | None:
        if state.playing is None:
            return None
        with self._writer.database.connection() as connection:
            ref = lookup.with_id(connection, state.playing.game)
            game = summaries.stored(connection, ref.key) if ref else None
        if game is None or game.status not in ("finished", "abandoned"):
            return None
        return NoteEnd(game.id, GameEnded(game.scores, game.winners))

    def with_end_foreseen(self, stream: Stream[Gathering]) -> Stream[Gathering]:
        """As it is about to be, if its game has just ended. So a look need neither write nor be out of date."""
        end = self.unnoted_end(stream.state)
        return cycle.decide(stream, end, self.now()).change.after if end else stream

    def execute(self, stream: Stream[Gathering], decision: Decision[Gathering]) -> Change[Gathering]:
        """At its limit a table can still be left, and its game finished."""
        most = MOST_EVENTS + (SPARE_EVENTS if isinstance(decision, Reclaim | Reissue) else 0)
        if stream.last.seq >= most and not isinstance(decision, NoteEnd | Unseat):
            raise LimitError(f"This table has reached its limit of {MOST_EVENTS:,} changes; open another.")
        return cycle.execute(self, stream, decision)

    def reissue(self, game: StreamRef, seat: int, digest: bytes) -> None:
        """At a table, the new token holds the chair too, and so the games to come."""
        with self._writer.database.connection() as connection:
            gathering_id = in_play.gathering_of(connection, game.id)
        if gathering_id:
            self.execute(self.find(gathering_id), Reissue(game.id, seat, digest.hex()))
            return
        links = self._writer.load_stream(LINKS.empty(game.id))
        addition = cycle.decide(links, lambda _: (LinkReissued(seat),), self.now())
        self._writer.set_tokens(game, {seat: digest}, along=(addition,))

    def now(self) -> str:
        return self._writer.now()

    def read_after(self, ref: StreamRef, version: int) -> Tail | None:
        return self._writer.read_after(ref, version)

    def append(self, additions: Sequence[Addition[Any]]) -> None:
        (addition,) = additions
        if any(map(lambda event: isinstance(event, GameStarted), addition.change.events)):
            self._start(addition)
        elif (rounds := addition.change.after.state.rounds) and find(_is_handover, addition.change.events):
            self._hand_over(addition, self._writer.load(self._writer.find_public(rounds[-1].game)).stream)
        else:
            self._writer.append(additions)

    def _hand_over(self, addition: Addition[Gathering], game: GameStream) -> None:
        """The chair, the latest game's token and that game's own events change together."""
        state = addition.change.after.state
        chair = state.person(state.handovers[-1].chair)
        seat = state.rounds[-1].seat_of(chair.digest) if chair else None
        if not (chair and seat):
            self._writer.append((addition,))
            return
        in_game = cycle.decide(game, partial(coming_back, seat, state.who_let_in(chair.id)), self.now())
        try:
            self._writer.set_tokens(game.ref, dict(_token(seat, chair)), along=(addition, in_game))
        except ConflictError:
            missed = self._writer.catch_up(game)
            if not missed.events:
                raise
            self._hand_over(addition, missed.after)

    def _start(self, addition: Addition[Gathering]) -> None:
        """The secrets that hold the chairs become the game's tokens, so nobody needs a new link."""
        state = addition.change.after.state
        plan, started = latest_plan(state), state.rounds[-1]
        digests = dict(chain.from_iterable(map(_token, places(started.chairs), started.chairs)))
        digests[HOST] = _as_bytes(state.terms.host_digest)
        with self._writer.database.connection() as connection:
            is_taken = plan.name and not plan.unlisted and lookup.named(connection, plan.name, public=True)
        plan = replace(plan, name=None) if is_taken else plan
        try:
            self._writer.create(plan, digests=digests, public=True, along=(addition,))
        except InputError as error:
            if self.read_after(addition.change.before.ref, addition.change.before.last.seq):
                raise ConflictError("Another server started this game first; try again.") from error
            raise


def _is_handover(event: object) -> bool:
    return isinstance(event, SeatHandedOver | SeatWonBack)


def _token(seat: int, chair: Chair) -> tuple[tuple[int, bytes], ...]:
    return ((seat, _as_bytes(chair.digest)),) if chair.digest else ()


def _as_bytes(digest: str) -> bytes:
    try:
        return bytes.fromhex(digest)
    except ValueError as error:
        raise DamagedError("This table is damaged: a stored digest is not hex digits. Open another.") from error


def _has_expired(stream: Stream[Gathering], now: str) -> bool:
    """It follows from the log and the clock, so no server has to sweep for it."""
    earliest = datetime.fromisoformat(now) - timedelta(hours=UNSTARTED_HOURS)
    # As text, since the audit holds a stored time to its form but not to the calendar.
    return not stream.state.rounds and stream.created_at < f"{earliest:%Y-%m-%dT%H:%M:%S}"
