"""The games in memory: loading them, following other processes' moves, and letting idle ones go."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from itertools import chain
from typing import Concatenate, ParamSpec, TypeVar

from more_itertools import chunked
from sqlalchemy import Connection

from gamestore.errors import DamagedError, GamestoreError
from gamestore.history.table import Entry, Table
from gamestore.host import Host
from gamestore.sequences import each
from gamestore.server.limits import MOST_QUEUED
from gamestore.server.room import Room, Services
from gamestore.server.tasks import Background, RationedThreads, Threads, logger, repeat
from gamestore.server.writer import Writer
from gamestore.store import catalogue, notifications, tokens

T = TypeVar("T")
P = ParamSpec("P")

POLL_SECONDS = 0.2  # SQLite cannot notify. On PostgreSQL, the sweep covers any notification that was lost.
SWEEP_SECONDS = 2.0
IDLE_SECONDS = 60
MOST_PARAMETERS = 900


class Rooms:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.reading = Threads("reader", 3)
        self.studying = RationedThreads("replay", 1, MOST_QUEUED)
        self.reviewing = RationedThreads("review", 1, MOST_QUEUED)
        self.thinking = Threads("bots", 2)
        self.writer = Writer(host)
        self._waking = Threads("waking", 1)  # a start with many unfinished games must not hold up requests
        self._background = Background()
        self._by_number: dict[int, Room] = {}
        self._numbers: dict[str, int] = {}
        self._lengths_at_sweep: Mapping[int, int] | None = None
        self._dormant: dict[int, int] = {}  # games that needed nothing from us at this length
        self._listener: notifications.Listener | None = None

    def start(self) -> None:
        self._background.start(self.writer.run())
        self._every(SWEEP_SECONDS, self._sweep)
        self._every(SWEEP_SECONDS, self._wake_stalled)
        if self.host.database.is_sqlite:
            self._every(POLL_SECONDS, self._poll)
        else:
            soon = asyncio.get_running_loop().call_soon_threadsafe
            self._listener = notifications.Listener(self.host.database, lambda *heard: soon(self._grown, *heard))

    async def close(self) -> None:
        if self._listener:
            self._listener.close()
        await self._background.close()
        pools = (self.reading, self.studying, self.reviewing, self.thinking, self._waking, self.writer.thread)
        each(Threads.close, pools)

    async def find(self, reference: str) -> Room:
        """By anything that the command line takes as GAME."""
        room = self._by_number.get(self._numbers.get(reference, 0))
        room = room or await self._open(await self.reading.run(self.host.find, reference), self.reading)
        room.used_at = time.monotonic()
        return room

    def admit(self, table: Table) -> Room:
        entry = table.entry
        if entry.number not in self._by_number:
            self._by_number[entry.number] = Room(table, Services(self.writer, self.thinking, self._background))
            self._numbers[entry.id] = entry.number
        return self._by_number[entry.number]

    def query(self, ask: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
        def connected() -> T:
            with self.host.database.connection() as connection:
                return ask(connection, *args, **kwargs)

        return self.reading.run(connected)

    async def expel_revoked(self, rooms: Iterable[Room]) -> None:
        """Close the connections of links that have been replaced."""
        occupied = tuple(filter(lambda room: room.listeners, rooms))
        listeners = tuple(chain.from_iterable(map(lambda room: room.listeners, occupied)))
        valid = {None, *chain(*await self._in_parts(tokens.current, map(_number, occupied)))}
        replaced = filter(lambda listener: listener.digest not in valid, listeners)
        each(lambda listener: listener.revoke(), replaced)

    async def _open(self, entry: Entry, threads: Threads) -> Room:
        return self._by_number.get(entry.number) or self.admit((await threads.run(self.host.load, entry)).table)

    def _every(self, seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
        async def once() -> bool:
            try:
                await chore()
            except Exception as error:  # no failure may end a chore for good
                logger.warning("%s", error, exc_info=not isinstance(error, GamestoreError))
                await asyncio.sleep(SWEEP_SECONDS)
            await asyncio.sleep(seconds)
            return True

        self._background.start(repeat(once))

    async def _poll(self) -> None:
        followed = filter(lambda room: room.is_busy and not room.table.ended, self._by_number.values())
        lengths = await self._lengths(map(_number, followed))
        each(lambda number: self._grown(number, lengths[number]), lengths)

    def _grown(self, number: int, length: int) -> None:
        room = self._by_number.get(number)
        if room and length > room.table.last.seq:
            self._background.start(self._catch_up(room))

    async def _catch_up(self, room: Room) -> None:
        with suppress(GamestoreError):  # the next move or poll meets it again, and tells someone
            await self.writer.submit(room, None)

    async def _sweep(self) -> None:
        idle_since = time.monotonic() - IDLE_SECONDS
        rooms = tuple(self._by_number.values())
        each(self._evict, filter(lambda room: not room.is_busy and room.used_at < idle_since, rooms))
        await self._poll()
        await self.expel_revoked(rooms)

    async def _wake_stalled(self) -> None:
        """Look at each served game that has stood still: its bots or timer may have died with their server."""
        served = await self.query(catalogue.served)
        before, lengths = self._lengths_at_sweep, await self._lengths(map(lambda entry: entry.number, served))
        self._lengths_at_sweep = lengths

        def is_stalled(entry: Entry) -> bool:
            length = lengths[entry.number]
            return self._dormant.get(entry.number) != length and (before is None or before.get(entry.number) == length)

        stalled = tuple(filter(is_stalled, served))
        self._dormant = dict(filter(lambda seen: seen in lengths.items(), self._dormant.items()))
        await asyncio.gather(*map(lambda entry: self._wake(entry, lengths[entry.number]), stalled))

    async def _wake(self, entry: Entry, length: int) -> None:
        with suppress(DamagedError):
            room = await self._open(entry, self._waking)
            if length > room.table.last.seq:
                await self.writer.submit(room, None)
        self._dormant[entry.number] = length

    def _evict(self, room: Room) -> None:
        del self._by_number[_number(room)], self._numbers[room.table.entry.id]

    async def _lengths(self, numbers: Iterable[int]) -> dict[int, int]:
        return dict(chain(*map(dict.items, await self._in_parts(catalogue.lengths, numbers))))

    async def _in_parts(self, ask: Callable[[Connection, list[int]], T], numbers: Iterable[int]) -> list[T]:
        return await asyncio.gather(*map(lambda part: self.query(ask, part), chunked(numbers, MOST_PARAMETERS)))


def _number(room: Room) -> int:
    return room.table.entry.number
