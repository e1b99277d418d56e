"""One game in the server's memory: who is listening, and the bots and the timer that keep it moving."""

import asyncio
import time
from contextlib import suppress
from functools import partial
from typing import Protocol, TypeGuard

from msgspec import Struct

from gamestore.core.decider import Decision
from gamestore.core.event import Event
from gamestore.core.stream import Change
from gamestore.errors import GamestoreError, ServerError, StaleError, StoreError
from gamestore.game import Move
from gamestore.play.bots import bots_to_move, lineup, still_open
from gamestore.play.decisions import Timeout, bot_move
from gamestore.play.events import TimedOut
from gamestore.play.game_stream import GameChange
from gamestore.play.names import BOT
from gamestore.play.position import Position
from gamestore.play.referee import waiting_for
from gamestore.play.replay import transitions
from gamestore.play.timers import timed_questions
from gamestore.sequences import each, keyed
from gamestore.store.wakeups import last_event_time
from gamestore.store.writer import Writer
from gamestore.web.protocol.updates import Update
from gamestore.web.server.live.group_commit import GroupCommit
from gamestore.web.server.tasks import Background, Threads, logger, repeat_until
from gamestore.web.server.workers import Workers

# Whoever wrote a move runs the bots after it. Another process steps in only if that does not happen.
GRACE_SECONDS = 1.0
RETRY_SECONDS = 1.0
RECENT_EVENTS = 500
QUICK_BOTS = ("random", "greedy")  # these must not search, and any other gets a worker process


class Listener(Protocol):
    digest: bytes | None

    def tell(self, shared: Update) -> None: ...
    def revoke(self) -> None: ...


class Services(Struct, frozen=True):
    writer: Writer
    commits: GroupCommit
    reading: Threads
    workers: Workers
    background: Background
    started_at: float


class LiveGame:
    def __init__(self, recent: GameChange, services: Services, is_driven: bool) -> None:
        """`recent` ends at the present. Unless it `is_driven`, its bots and timer wait until someone moves here."""
        self.stream = recent.after
        self.listeners: set[Listener] = set()
        self.used_at = time.monotonic()
        self._services = services
        self._is_driven = is_driven
        self._older_mark, self._newer_mark = recent.before, recent.after
        self._lineup = lineup(self.stream.state)
        self._bots: asyncio.Task[None] | None = None
        self._bots_wait = False
        self._timers: dict[Timeout, asyncio.TimerHandle] = {}
        self._unanswered_since = dict.fromkeys(waiting_for(self.stream.state), last_event_time(self.stream))
        # A timer does not count the time before this server started, when perhaps nobody could move.
        self._keep_moving(max(time.time() - max(last_event_time(self.stream), services.started_at), 0))

    @property
    def is_busy(self) -> bool:
        return bool(self.listeners or self._timers or self._has_bots)

    @property
    def seconds_left(self) -> float | None:
        if not self._timers:
            return None
        deadline = min(map(lambda timer: timer.when(), self._timers.values()))
        return round(max(deadline - asyncio.get_running_loop().time(), 0), 1)

    @property
    def waited_since(self) -> dict[int, float]:
        """When each seat that is waited for was first asked, since its own last move."""
        return keyed(self._asked_at, waiting_for(self.stream.state))

    @property
    def _has_bots(self) -> bool:
        """Whether they are running. If their task failed, the next change starts another."""
        return self._bots is not None and not self._bots.done()

    def changed(self, change: GameChange, is_ours: bool) -> None:
        self.stream, self.used_at, self._bots_wait = change.after, time.monotonic(), not is_ours
        self._is_driven |= is_ours
        if change.after.state.attendance:
            self._note_answers(change)
        if self.stream.last.seq - self._newer_mark.last.seq >= RECENT_EVENTS:
            self._older_mark, self._newer_mark = self._newer_mark, self.stream
        self._keep_moving()
        if self.listeners:
            shared = Update(self.stream, transitions(change), self.seconds_left)
            each(partial(_tell, shared), tuple(self.listeners))

    def recent(self) -> asyncio.Future[GameChange]:
        """The last `RECENT_EVENTS` or more, up to this moment. It costs the same in a game of any length."""
        mark, now = self._older_mark, self.stream

        def read() -> GameChange:
            return Change(mark, self._services.writer.catch_up(mark).events[: now.last.seq - mark.last.seq], now)

        return self._services.reading.run(read)

    def _asked_at(self, seat: int) -> float:
        return self._unanswered_since.get(seat) or last_event_time(self.stream)

    def _note_answers(self, change: GameChange) -> None:
        """A move by the timer is no answer, or nobody could go from a game with a short one."""
        moved = set(map(lambda move: move.seat, filter(_is_move, change.events)))
        timed_out = set(map(lambda timeout: timeout.seat, filter(_is_timeout, change.events)))
        each(self._unanswered_since.pop, self._unanswered_since.keys() & (moved - timed_out))
        self._unanswered_since = dict.fromkeys(waiting_for(change.after.state), time.time()) | self._unanswered_since

    def _keep_moving(self, seconds_gone: float = 0) -> None:
        if not self._is_driven:
            return
        position = self.stream.state
        if not self._has_bots and bots_to_move(position, self._lineup):
            self._bots = self._services.background.start(repeat_until(self._move_bots))
        if position.created.turn_seconds:
            timed = set(timed_questions(position))
            each(lambda answered: self._timers.pop(answered).cancel(), self._timers.keys() - timed)
            each(partial(self._start_timer, position.created.turn_seconds - seconds_gone), timed - self._timers.keys())

    async def _move_bots(self) -> bool:
        """True once no bot is waited for."""
        if self._bots_wait:
            self._bots_wait = False
            await asyncio.sleep(GRACE_SECONDS)
        position = self.stream.state
        seats = bots_to_move(position, self._lineup)
        if not (seats and self._is_driven):
            self._bots = None
            return True
        one_at_a_time = asyncio.Lock()

        async def choose(seat: int) -> Move:
            async with one_at_a_time:
                return await self._choose(position, seat)

        try:
            chosen = await asyncio.gather(*map(choose, seats))
        except ServerError as error:  # a worker was killed
            logger.warning("%s", error)
            await asyncio.sleep(RETRY_SECONDS)
        else:
            await self._try_to_execute(partial(still_open, position, tuple(chosen)))
        return False

    async def _choose(self, position: Position, seat: int) -> Move:
        bot = position.holder(seat).removeprefix(BOT)
        if bot in QUICK_BOTS:
            return bot_move(position, seat, bot)
        return await self._services.workers.search(bot_move, position, seat, bot)

    def _start_timer(self, seconds: float, timeout: Timeout) -> None:
        def run_out() -> None:
            self._services.background.start(repeat_until(partial(self._try_to_execute, timeout)))

        self._timers[timeout] = asyncio.get_running_loop().call_later(max(seconds, 0.001), run_out)

    async def _try_to_execute(self, decision: Decision[Position]) -> bool:
        """For the server's own decisions. False, after a pause, if the database could not take it."""
        try:
            with suppress(StaleError):
                await self._services.commits.execute(self, decision)
        except StoreError:
            await asyncio.sleep(RETRY_SECONDS)
            return False
        except GamestoreError as error:  # such as damage, which another try would not mend
            logger.warning("%s", error)
            self._is_driven = False
            each(lambda timer: timer.cancel(), self._timers.values())
            self._timers.clear()
        return True


def _is_move(event: Event) -> TypeGuard[Move]:
    return isinstance(event, Move)


def _is_timeout(event: Event) -> TypeGuard[TimedOut]:
    return isinstance(event, TimedOut)


def _tell(update: Update, listener: Listener) -> None:
    try:
        listener.tell(update)
    except Exception:  # the other listeners must still hear
        logger.exception("A listener failed.")
