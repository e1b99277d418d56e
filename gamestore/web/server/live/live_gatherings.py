"""Gatherings on a server. There is no cache: each request and each socket reads its own."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gamestore.core.decider import Decision
from gamestore.core.stream import Change, Stream
from gamestore.errors import DamagedError, DeniedError, NotFoundError, StaleError, StoreError, UnsupportedError
from gamestore.gathering import in_play
from gamestore.gathering.absence import NOT_KEPT_WAITING, GiveUp, lacks_a_player, may_go_on
from gamestore.gathering.state import Gathering
from gamestore.gathering.storing import Gatherings
from gamestore.play.decisions import abandon
from gamestore.sequences import each
from gamestore.store.event_log import Key
from gamestore.store.journal import NEW_JOURNAL
from gamestore.store.subscription import Versions
from gamestore.web.protocol.gatherings import Table
from gamestore.web.server.live.live_game import LiveGame
from gamestore.web.server.live.live_games import LiveGames

JOURNAL_KEY = NEW_JOURNAL.ref.name


class LiveGatherings:
    def __init__(self, games: LiveGames) -> None:
        self._games = games
        self._stored = Gatherings(games.writer)
        self._reading = games.reading
        self._writing = games.commits.thread
        self._followers: dict[Key, dict[asyncio.Event, int]] = {}  # by stream, with the version that each has heard of
        self._journal_version = -1
        self._journal_grew = asyncio.Event()

    def followed(self) -> tuple[Key, ...]:
        return JOURNAL_KEY, *self._followers

    def heard(self, versions: Versions) -> None:
        each(lambda name: self._wake(name, versions[name]), versions.keys() & self._followers.keys())
        if versions.get(JOURNAL_KEY, -1) > self._journal_version:
            self._journal_version = versions[JOURNAL_KEY]
            self._journal_grew.set()

    async def note_ends(self) -> None:
        """A game knows nothing of its gathering, so the gathering hears of its end from the journal."""
        await self._journal_grew.wait()
        self._journal_grew.clear()
        try:
            await asyncio.gather(*map(self._note_end, await self._games.query(in_play.with_ended_games)))
        except StoreError:
            self._journal_version = -1  # so that it is tried again when the journal is next heard of

    async def look_up(self, gathering_id: str) -> Stream[Gathering]:
        """This only reads."""
        return await self._reading.run(self._stored.find, gathering_id)

    async def find(self, gathering_id: str) -> Stream[Gathering]:
        """For a request that will change it, and may be quicker than the subscription."""
        return await self._with_end_noted(await self.look_up(gathering_id))

    async def is_open(self, gathering_id: str) -> bool:
        return await self._reading.run(self._stored.is_open, gathering_id)

    async def caught_up(self, stream: Stream[Gathering]) -> Stream[Gathering]:
        return await self._reading.run(self._stored.caught_up, stream)

    async def execute(self, stream: Stream[Gathering], decision: Decision[Gathering]) -> Change[Gathering]:
        change = await self._writing.run(self._stored.execute, stream, decision)
        if change.events:
            self._wake(stream.ref.name, change.after.last.seq)
        return change

    async def shown(self, stream: Stream[Gathering], address: str, asker: str | None) -> Table:
        stream = await self._reading.run(self._stored.with_end_foreseen, stream) if stream.state.playing else stream
        game = await self._game_of(stream.state) if stream.state.chair_of(asker) else None
        return Table.of(
            stream, address, asker, may_go_on(stream, game.stream if game else None, asker, self._stored.now())
        )

    async def go_on(self, stream: Stream[Gathering], asker: str | None) -> Stream[Gathering]:
        """After a crash between its steps, the game is abandoned and the table can go on in the usual way."""
        if stream.state.chair_of(asker) is None:
            raise DeniedError("Only someone with a seat at this table can go on without others.")
        game = await self._game_of(stream.state)
        seen = await self._games.commits.catch_up(game) if game else None
        decision = may_go_on(stream, seen, asker, self._stored.now())
        if decision is None:
            raise StaleError(NOT_KEPT_WAITING)
        if game and seen:
            await self._games.commits.execute(game, GiveUp(seen.state))
        return (await self.execute(await self.find(stream.ref.id), decision)).after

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
        self._followers.setdefault(name, {})[grown] = stream.last.seq
        try:
            yield grown
        finally:
            del self._followers[name][grown]
            if not self._followers[name]:
                del self._followers[name]

    async def _game_of(self, state: Gathering) -> LiveGame | None:
        with suppress(DamagedError, UnsupportedError):  # the table itself can still be shown
            return await self._games.find(state.playing.game) if state.playing else None
        return None

    def _wake(self, name: Key, version: int) -> None:
        followers = self._followers.get(name, {})
        behind = tuple(filter(lambda follower: followers[follower] < version, followers))
        followers.update(dict.fromkeys(behind, version))
        each(asyncio.Event.set, behind)

    async def _note_end(self, gathering_id: str) -> None:
        with suppress(DamagedError, NotFoundError):  # one damaged table must not hold up the others
            await self.find(gathering_id)

    async def _with_end_noted(self, stream: Stream[Gathering]) -> Stream[Gathering]:
        end = await self._reading.run(self._stored.unnoted_end, stream.state) if stream.state.playing else None
        return (await self.execute(stream, end)).after if end else stream
