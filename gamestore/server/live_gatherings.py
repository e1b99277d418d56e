"""Gatherings on a server. There is no cache: each request and each socket reads its own."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from gamestore.core.decider import Decision
from gamestore.core.stream import Change, Stream
from gamestore.gathering.state import Gathering
from gamestore.gatherings import Gatherings
from gamestore.sequences import each
from gamestore.server.tasks import Threads
from gamestore.store import notifications
from gamestore.writer import Writer


class LiveGatherings:
    def __init__(self, writer: Writer, reading: Threads, writing: Threads) -> None:
        self._database = writer.database
        self._stored = Gatherings(writer)
        self._reading = reading
        self._writing = writing
        self._followers: dict[str, set[asyncio.Event]] = {}  # by the stream's name
        self._listener: notifications.Listener | None = None

    def start(self) -> None:
        if not self._database.is_sqlite:
            soon = asyncio.get_running_loop().call_soon_threadsafe
            self._listener = notifications.Listener(self._database, other_grown=lambda name: soon(self._wake, name))

    def close(self) -> None:
        if self._listener:
            self._listener.close()

    async def find(self, gathering_id: str) -> Stream[Gathering]:
        return await self._with_end_noted(await self._reading.run(self._stored.find, gathering_id))

    async def caught_up(self, stream: Stream[Gathering]) -> Stream[Gathering]:
        return await self._with_end_noted(await self._reading.run(self._stored.caught_up, stream))

    async def execute(self, stream: Stream[Gathering], decision: Decision[Gathering]) -> Change[Gathering]:
        change = await self._writing.run(self._stored.execute, stream, decision)
        if change.events:
            self._wake(stream.ref.name)
        return change

    @contextmanager
    def following(self, stream: Stream[Gathering]) -> Iterator[asyncio.Event]:
        """An event that is set whenever the stream has grown."""
        grown, name = asyncio.Event(), stream.ref.name
        self._followers.setdefault(name, set()).add(grown)
        try:
            yield grown
        finally:
            self._followers[name].remove(grown)
            if not self._followers[name]:
                del self._followers[name]

    def _wake(self, name: str) -> None:
        each(asyncio.Event.set, self._followers.get(name, ()))

    async def _with_end_noted(self, stream: Stream[Gathering]) -> Stream[Gathering]:
        end = await self._reading.run(self._stored.unnoted_end, stream.state) if stream.state.playing else None
        return (await self.execute(stream, end)).after if end else stream
