"""One game in the server's memory: who is listening, and the bots and the timer that keep it moving."""

import asyncio
import time
from contextlib import suppress
from functools import partial
from typing import Protocol

from msgspec import Struct

from gamestore.bots.turns import bots_to_move, lineup, think
from gamestore.core.decider import Decision
from gamestore.errors import GamestoreError, StaleError
from gamestore.gameplay.decisions import Timeout
from gamestore.gameplay.game_stream import GameChange, GameStream
from gamestore.gameplay.names import is_bot
from gamestore.gameplay.position import Position
from gamestore.gameplay.referee import moves, question_id, waiting_for
from gamestore.gameplay.replay import transitions
from gamestore.protocol.updates import Update
from gamestore.sequences import each
from gamestore.server.group_commit import GroupCommit
from gamestore.server.tasks import Background, Threads, logger, repeat_until

# Whoever wrote a move runs the bots after it. Another process steps in only if that does not happen.
GRACE_SECONDS = 1.0
RETRY_SECONDS = 1.0


class Listener(Protocol):
    digest: bytes | None

    def tell(self, shared: Update) -> None: ...
    def revoke(self) -> None: ...


class Services(Struct, frozen=True):
    commits: GroupCommit
    thinking: Threads
    background: Background


class LiveGame:
    def __init__(self, stream: GameStream, services: Services) -> None:
        self.stream = stream
        self.listeners: set[Listener] = set()
        self.used_at = time.monotonic()
        self._services = services
        self._lineup = lineup(stream.state)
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

    def changed(self, change: GameChange, is_ours: bool) -> None:
        self.stream, self.used_at, self._bots_wait = change.after, time.monotonic(), not is_ours
        self._keep_moving()
        if self.listeners:
            shared = Update(self.stream, transitions(change), self.seconds_left)
            each(partial(_tell, shared), tuple(self.listeners))

    def _keep_moving(self) -> None:
        created = self.stream.state.created
        if not self._has_bots and bots_to_move(self.stream.state, self._lineup):
            self._bots = self._services.background.start(repeat_until(self._move_bots))
        if created.turn_seconds:
            self._set_timers(created.turn_seconds)

    async def _move_bots(self) -> bool:
        """True once no bot is waited for."""
        if self._bots_wait:
            self._bots_wait = False
            await asyncio.sleep(GRACE_SECONDS)
        if not bots_to_move(self.stream.state, self._lineup):
            self._bots = None
            return True
        await self._try_to_execute(await self._services.thinking.run(think, self.stream, self._lineup))
        return False

    def _set_timers(self, seconds: int) -> None:
        timed = set(_timed_questions(self.stream))
        each(self._stop_timer, self._timers.keys() - timed)
        each(partial(self._start_timer, seconds), timed - self._timers.keys())

    def _start_timer(self, seconds: int, timeout: Timeout) -> None:
        async def expire() -> None:
            await asyncio.sleep(seconds)
            await repeat_until(partial(self._try_to_execute, timeout))

        self._deadlines[timeout] = time.monotonic() + seconds
        self._timers[timeout] = self._services.background.start(expire())

    def _stop_timer(self, timeout: Timeout) -> None:
        del self._deadlines[timeout]
        self._timers.pop(timeout).cancel()

    async def _try_to_execute(self, decision: Decision[Position]) -> bool:
        """For the server's own decisions. False, after a pause, if the database could not take it."""
        try:
            with suppress(StaleError):
                await self._services.commits.execute(self, decision)
        except GamestoreError:
            await asyncio.sleep(RETRY_SECONDS)
            return False
        return True


def _tell(update: Update, listener: Listener) -> None:
    try:
        listener.tell(update)
    except Exception:  # the other listeners must still hear
        logger.exception("A listener failed.")


def _timed_questions(stream: GameStream) -> tuple[Timeout, ...]:
    """The clock starts when the first person sits down, so a game does not play itself before anyone comes."""
    position = stream.state
    players = position.created.seats
    if position.words.count(None) == len(players) - sum(map(is_bot, players)):
        return ()
    waiting = filter(lambda seat: not is_bot(players[seat - 1]), waiting_for(position))
    return tuple(map(lambda seat: Timeout(seat, question_id(position, moves(position, seat)[0])), waiting))
