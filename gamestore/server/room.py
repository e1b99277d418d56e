"""One game in the server's memory: who is listening, and the bots and the timer that keep it moving."""

import asyncio
import time
from contextlib import suppress
from functools import partial
from typing import Protocol

from msgspec import Struct

from gamestore.bots import bots_to_move, still_open, think
from gamestore.errors import GamestoreError, StaleError
from gamestore.history.decisions import Decision, Timeout
from gamestore.history.names import is_bot
from gamestore.history.referee import moves, question_id, waiting_for
from gamestore.history.replay import steps
from gamestore.history.table import Change, Table
from gamestore.sequences import each
from gamestore.server.pushes import News
from gamestore.server.tasks import Background, Threads, repeat
from gamestore.server.writer import Writer

# Whoever wrote a move runs the bots after it. Another process steps in only if that does not happen.
GRACE_SECONDS = 1.0
RETRY_SECONDS = 1.0


class Listener(Protocol):
    digest: bytes | None

    def tell(self, shared: News) -> None: ...
    def revoke(self) -> None: ...


class Services(Struct, frozen=True):
    writer: Writer
    thinking: Threads
    background: Background


class Room:
    def __init__(self, table: Table, services: Services) -> None:
        self.table = table
        self.listeners: set[Listener] = set()
        self.used_at = time.monotonic()
        self._services = services
        self._bots: asyncio.Task[None] | None = None
        self._bots_wait = False
        self._timers: dict[Timeout, asyncio.Task[None]] = {}
        self._deadlines: dict[Timeout, float] = {}
        self._keep_moving()

    @property
    def is_busy(self) -> bool:
        return bool(self.listeners or self._timers or self._has_bots)

    @property
    def seconds_left(self) -> float | None:
        return round(max(min(self._deadlines.values()) - time.monotonic(), 0), 1) if self._deadlines else None

    @property
    def _has_bots(self) -> bool:
        """Whether they are running. If their task failed, the next change starts another."""
        return self._bots is not None and not self._bots.done()

    def changed(self, change: Change, is_ours: bool) -> None:
        self.table, self.used_at, self._bots_wait = change.after, time.monotonic(), not is_ours
        self._keep_moving()
        if self.listeners:
            shared = News(self.table, steps(change), self.seconds_left)
            each(lambda listener: listener.tell(shared), tuple(self.listeners))

    def _keep_moving(self) -> None:
        created = self.table.position.created
        if not self._has_bots and any(map(is_bot, created.seats)) and bots_to_move(self.table.position, {}):
            self._bots = self._services.background.start(repeat(self._move_bots))
        if created.turn_seconds:
            self._set_timers(created.turn_seconds)

    async def _move_bots(self) -> bool:
        if self._bots_wait:
            self._bots_wait = False
            await asyncio.sleep(GRACE_SECONDS)
        table = self.table
        if not bots_to_move(table.position, {}):
            self._bots = None
            return False
        chosen = await self._services.thinking.run(think, table, {})
        await self._is_unstored(partial(still_open, table.position, chosen))
        return True

    def _set_timers(self, seconds: int) -> None:
        timed = set(_timed_questions(self.table))
        each(self._stop_timer, self._timers.keys() - timed)
        each(partial(self._start_timer, seconds), timed - self._timers.keys())

    def _start_timer(self, seconds: int, timeout: Timeout) -> None:
        async def expire() -> None:
            await asyncio.sleep(seconds)
            await repeat(partial(self._is_unstored, timeout))

        self._deadlines[timeout] = time.monotonic() + seconds
        self._timers[timeout] = self._services.background.start(expire())

    def _stop_timer(self, timeout: Timeout) -> None:
        del self._deadlines[timeout]
        self._timers.pop(timeout).cancel()

    async def _is_unstored(self, decide: Decision) -> bool:
        """Submit the server's own decision. True, after a pause, if the database could not take it."""
        try:
            with suppress(StaleError):
                await self._services.writer.submit(self, decide)
        except GamestoreError:
            await asyncio.sleep(RETRY_SECONDS)
            return True
        return False


def _timed_questions(table: Table) -> tuple[Timeout, ...]:
    """The clock starts when the first person sits down, so a game does not play itself before anyone comes."""
    position = table.position
    players = position.created.seats
    if position.words.count(None) == len(players) - sum(map(is_bot, players)):
        return ()
    waiting = filter(lambda seat: not is_bot(players[seat - 1]), waiting_for(position))
    return tuple(map(lambda seat: Timeout(seat, question_id(position, moves(position, seat)[0])), waiting))
