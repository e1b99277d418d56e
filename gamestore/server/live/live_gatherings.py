"""Gatherings on a server. There is no cache: each request and each socket reads its own."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gamestore.core.decider import Decision
from gamestore.core.stream import Change, Stream
from gamestore.errors import DamagedError, DeniedError, StaleError, UnsupportedError
from gamestore.gameplay.decisions import abandon
from gamestore.gathering.absence import NOT_KEPT_WAITING, GiveUp, lacks_a_player, way_on
from gamestore.gathering.state import Gathering
from gamestore.gatherings import Gatherings
from gamestore.protocol.gatherings import Table
from gamestore.sequences import each
from gamestore.server.live.live_game import LiveGame
from gamestore.server.live.live_games import LiveGames
from gamestore.store import notifications


class LiveGatherings:
    def __init__(self, games: LiveGames) -> None:
        self._games = games
        self._database = games.writer.database
        self._stored = Gatherings(games.writer)
        self._reading = games.reading
        self._writing = games.commits.thread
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

    async def is_open(self, gathering_id: str) -> bool:
        return await self._reading.run(self._stored.is_open, gathering_id)

    async def caught_up(self, stream: Stream[Gathering]) -> Stream[Gathering]:
        return await self._with_end_noted(await self._reading.run(self._stored.caught_up, stream))

    async def execute(self, stream: Stream[Gathering], decision: Decision[Gathering]) -> Change[Gathering]:
        change = await self._writing.run(self._stored.execute, stream, decision)
        if change.events:
            self._wake(stream.ref.name)
        return change

    async def shown(self, stream: Stream[Gathering], address: str, asker: str | None) -> Table:
        game = await self._game_of(stream.state) if stream.state.chair_of(asker) else None
        return Table.of(
            stream, address, asker, way_on(stream, game.stream if game else None, asker, self._stored.now())
        )

    async def go_on(self, stream: Stream[Gathering], asker: str | None) -> Stream[Gathering]:
        """After a crash between its steps, the game is abandoned and the table can go on in the usual way."""
        if stream.state.chair_of(asker) is None:
            raise DeniedError("Only someone with a seat at this table can go on without others.")
        game = await self._game_of(stream.state)
        seen = await self._games.commits.catch_up(game) if game else None
        decision = way_on(stream, seen, asker, self._stored.now())
        if decision is None:
            raise StaleError(NOT_KEPT_WAITING)
        if game and seen:
            await self._games.commits.execute(game, GiveUp(seen.state))
        return (await self.execute(await self.caught_up(stream), decision)).after

    async def without_a_hopeless_game(self, stream: Stream[Gathering]) -> Stream[Gathering]:
        game = await self._game_of(stream.state)
        if game:
            await self._games.commits.execute(
                game, lambda position: abandon(position) if lacks_a_player(stream.state, position) else ()
            )
        return await self._with_end_noted(stream)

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

    async def _game_of(self, state: Gathering) -> LiveGame | None:
        with suppress(DamagedError, UnsupportedError):  # the table itself can still be shown
            return await self._games.find(state.playing.game) if state.playing else None
        return None

    def _wake(self, name: str) -> None:
        each(asyncio.Event.set, self._followers.get(name, ()))

    async def _with_end_noted(self, stream: Stream[Gathering]) -> Stream[Gathering]:
        end = await self._reading.run(self._stored.unnoted_end, stream.state) if stream.state.playing else None
        return (await self.execute(stream, end)).after if end else stream
