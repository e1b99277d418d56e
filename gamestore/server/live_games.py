"""The games in memory: loading them, following other processes' moves, and letting idle ones go."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from itertools import chain
from typing import Concatenate, ParamSpec, TypeVar

from more_itertools import chunked
from sqlalchemy import Connection

from gamestore.core.stream import StreamRef
from gamestore.errors import DamagedError, GamestoreError, UnsupportedError
from gamestore.gameplay.game_stream import GameStream
from gamestore.sequences import each
from gamestore.server.group_commit import GroupCommit
from gamestore.server.limits import MOST_QUEUED
from gamestore.server.live_game import LiveGame, Services
from gamestore.server.tasks import Background, RationedThreads, Threads, logger, repeat_until
from gamestore.store import lookup, notifications, tokens
from gamestore.writer import Writer

T = TypeVar("T")
P = ParamSpec("P")

POLL_SECONDS = 0.2  # SQLite cannot notify. On PostgreSQL, the sweep covers any notification that was lost.
SWEEP_SECONDS = 2.0
IDLE_SECONDS = 60
MOST_PARAMETERS = 900


class LiveGames:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.reading = Threads("reader", 3)
        self.studying = RationedThreads("replay", 1, MOST_QUEUED)
        self.reviewing = RationedThreads("review", 1, MOST_QUEUED)
        self.thinking = Threads("bots", 2)
        self.commits = GroupCommit(writer)
        self._waking = Threads("waking", 1)  # a start with many unfinished games must not hold up requests
        self._background = Background()
        self._by_number: dict[int, LiveGame] = {}
        self._numbers: dict[str, int] = {}
        self._lengths_at_sweep: Mapping[int, int] | None = None
        self._dormant: dict[int, int] = {}  # games that needed nothing from us at this length
        self._listener: notifications.Listener | None = None

    def start(self) -> None:
        self._background.start(self.commits.run())
        self._every(SWEEP_SECONDS, self._sweep)
        self._every(SWEEP_SECONDS, self._wake_stalled)
        if self.writer.database.is_sqlite:
            self._every(POLL_SECONDS, self._poll)
        else:
            soon = asyncio.get_running_loop().call_soon_threadsafe
            self._listener = notifications.Listener(self.writer.database, lambda *heard: soon(self._grown, *heard))

    async def close(self) -> None:
        if self._listener:
            self._listener.close()
        await self._background.close()
        pools = (self.reading, self.studying, self.reviewing, self.thinking, self._waking, self.commits.thread)
        each(Threads.close, pools)

    async def find(self, reference: str) -> LiveGame:
        """By anything that the command line takes as GAME, but an unlisted game only by its whole id."""
        live_game = self._by_number.get(self._numbers.get(reference, 0))
        if live_game is None:
            live_game = await self._open(await self.reading.run(self.writer.find_public, reference), self.reading)
        live_game.used_at = time.monotonic()
        return live_game

    def admit(self, stream: GameStream) -> LiveGame:
        ref = stream.ref
        if ref.number not in self._by_number:
            self._by_number[ref.number] = LiveGame(stream, Services(self.commits, self.thinking, self._background))
            self._numbers[ref.id] = ref.number
        return self._by_number[ref.number]

    def query(self, ask: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
        def connected() -> T:
            with self.writer.database.connection() as connection:
                return ask(connection, *args, **kwargs)

        return self.reading.run(connected)

    async def expel_revoked(self, live_games: Iterable[LiveGame]) -> None:
        """Close the connections of links that have been replaced."""
        occupied = tuple(filter(lambda live_game: live_game.listeners, live_games))
        listeners = tuple(chain.from_iterable(map(lambda live_game: live_game.listeners, occupied)))
        valid = {None, *chain(*await self._in_parts(tokens.current, map(_number, occupied)))}
        replaced = filter(lambda listener: listener.digest not in valid, listeners)
        each(lambda listener: listener.revoke(), replaced)

    async def _open(self, ref: StreamRef, threads: Threads) -> LiveGame:
        return self._by_number.get(ref.number) or self.admit((await threads.run(self.writer.load, ref)).stream)

    def _every(self, seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
        async def once() -> None:
            try:
                await chore()
            except Exception as error:  # no failure may end a chore for good
                logger.warning("%s", error, exc_info=not isinstance(error, GamestoreError))
                await asyncio.sleep(SWEEP_SECONDS)
            await asyncio.sleep(seconds)

        self._background.start(repeat_until(once))

    async def _poll(self) -> None:
        followed = filter(
            lambda live_game: live_game.is_busy and not live_game.stream.state.ended, self._by_number.values()
        )
        lengths = await self._lengths(map(_number, followed))
        each(lambda number: self._grown(number, lengths[number]), lengths)

    def _grown(self, number: int, length: int) -> None:
        live_game = self._by_number.get(number)
        if live_game and length > live_game.stream.last.seq:
            self._background.start(self._catch_up(live_game))

    async def _catch_up(self, live_game: LiveGame) -> None:
        with suppress(GamestoreError):  # the next move or poll meets it again, and tells someone
            await self.commits.catch_up(live_game)

    async def _sweep(self) -> None:
        idle_since = time.monotonic() - IDLE_SECONDS
        live_games = tuple(self._by_number.values())
        each(
            self._evict, filter(lambda live_game: not live_game.is_busy and live_game.used_at < idle_since, live_games)
        )
        await self._poll()
        await self.expel_revoked(live_games)

    async def _wake_stalled(self) -> None:
        """Look at each served game that has stood still: its bots or timer may have died with their server."""
        served = await self.query(lookup.served)
        before, lengths = self._lengths_at_sweep, await self._lengths(map(lambda ref: ref.number, served))
        self._lengths_at_sweep = lengths

        def is_stalled(ref: StreamRef) -> bool:
            length = lengths[ref.number]
            return self._dormant.get(ref.number) != length and (before is None or before.get(ref.number) == length)

        stalled = tuple(filter(is_stalled, served))
        self._dormant = dict(filter(lambda seen: seen in lengths.items(), self._dormant.items()))
        await asyncio.gather(*map(lambda ref: self._wake(ref, lengths[ref.number]), stalled))

    async def _wake(self, ref: StreamRef, length: int) -> None:
        with suppress(DamagedError, UnsupportedError):
            live_game = await self._open(ref, self._waking)
            if length > live_game.stream.last.seq:
                await self.commits.catch_up(live_game)
        self._dormant[ref.number] = length

    def _evict(self, live_game: LiveGame) -> None:
        del self._by_number[_number(live_game)], self._numbers[live_game.stream.ref.id]

    async def _lengths(self, numbers: Iterable[int]) -> dict[int, int]:
        return dict(chain(*map(dict.items, await self._in_parts(lookup.lengths, numbers))))

    async def _in_parts(self, ask: Callable[[Connection, list[int]], T], numbers: Iterable[int]) -> list[T]:
        return await asyncio.gather(*map(lambda part: self.query(ask, part), chunked(numbers, MOST_PARAMETERS)))


def _number(live_game: LiveGame) -> int:
    return live_game.stream.ref.number
