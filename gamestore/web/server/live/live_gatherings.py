"""Gatherings on a server. There is no cache: each request and each socket reads its own."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from gamestore.core.decider import Decision
from gamestore.core.stream import Change, Stream
from gamestore.errors import DamagedError, DeniedError, NotFoundError, StaleError, StoreError, UnsupportedError
from gamestore.gathering import in_play
from gamestore.gathering.absence import Scene
from gamestore.gathering.going_on import NOBODY_HAS_GONE, CallOff, GiveUp, may_go_on, may_stand_in_for
from gamestore.gathering.returning import Reclaim, unless_sitting_out
from gamestore.gathering.state import Chair, Gathering
from gamestore.gathering.storing import Gatherings
from gamestore.league.abandoned import note_who_abandoned
from gamestore.play.position import Position
from gamestore.play.stand_ins import StandIn
from gamestore.sequences import each
from gamestore.store.event_log import Key
from gamestore.store.journal import NEW_JOURNAL
from gamestore.store.subscription import Versions
from gamestore.store.wakeups import last_event_time
from gamestore.web.protocol.gatherings import Table
from gamestore.web.server.live.live_game import LiveGame
from gamestore.web.server.live.live_games import LiveGames
from gamestore.web.server.live.live_presence import Visitor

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
        has_new_token = len(change.after.state.handovers) > len(stream.state.handovers)
        if has_new_token and (game := await self._game_of(change.after.state)):
            await self._follow_new_token(game)
        return change

    async def scene(self, stream: Stream[Gathering], asker: str | None) -> Scene:
        """To ask for it is to be seen."""
        state, presence = stream.state, self._games.presence
        game = await self._game_of(state)
        position = (await self._games.commits.catch_up(game)).state if game else None
        seen_at = await presence.last_seen(state.digests, game.stream.ref.id if game else None)
        now, unknown = time.time(), dict.fromkeys(state.digests, last_event_time(stream))
        if asker and asker in state.digests:
            presence.saw(Visitor(asker))
            seen_at[asker] = now + 1
        waited_since = game.waited_since if game else {}
        return Scene(state, position, now, unknown | seen_at, waited_since, self._games.started_at)

    async def shown(self, stream: Stream[Gathering], address: str, asker: str | None) -> Table:
        stream = await self._reading.run(self._stored.with_end_foreseen, stream) if stream.state.playing else stream
        return Table.of(await self.scene(stream, asker), stream.last.seq, address, asker)

    async def go_on(self, stream: Stream[Gathering], asker: str | None) -> Stream[Gathering]:
        """After a crash between its steps, the game is abandoned and the table can go on in the usual way."""
        own = _seated(stream.state, asker, "go on without others")
        scene = await self.scene(stream, asker)
        decision = may_go_on(scene, asker)
        if decision is None:
            raise StaleError(NOBODY_HAS_GONE)
        if scene.position:
            await self._abandon(stream, GiveUp(scene.position), own.name)
        return (await self.execute(await self.find(stream.ref.id), decision)).after

    async def stand_in(self, stream: Stream[Gathering], asker: str | None) -> Stream[Gathering]:
        own = _seated(stream.state, asker, "have a bot play on")
        gone = may_stand_in_for(await self.scene(stream, asker), asker)
        if not gone:
            raise StaleError(NOBODY_HAS_GONE)
        seats = filter(None, map(lambda chair: stream.state.seat_of(chair.digest), gone))
        await self._in_game(stream, StandIn(tuple(seats), own.name))
        return stream

    async def take_back(self, stream: Stream[Gathering], asker: str | None) -> Stream[Gathering]:
        if stream.state.place_of(asker) is None:
            raise DeniedError("This secret has no seat to take back; ask to come back, or sit down.")
        stream = (await self.execute(stream, Reclaim(asker))).after
        if seat := stream.state.seat_of(asker):
            await self._in_game(stream, partial(unless_sitting_out, seat))
        return stream

    async def reissue(self, game: LiveGame, seat: int, digest: bytes) -> None:
        await self._writing.run(self._stored.reissue, game.stream.ref, seat, digest)
        await self._follow_new_token(game)

    async def without_a_hopeless_game(self, stream: Stream[Gathering], by: str) -> Stream[Gathering]:
        with suppress(StaleError):
            await self._abandon(stream, CallOff(stream.state), by)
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

    async def _follow_new_token(self, game: LiveGame) -> None:
        await self._games.expel_revoked((game,))
        await self._games.commits.catch_up(game)

    async def _in_game(self, stream: Stream[Gathering], decision: Decision[Position]) -> None:
        """The table shows who holds each seat, so its followers hear of this too."""
        if game := await self._game_of(stream.state):
            await self._games.commits.execute(game, decision)
            each(asyncio.Event.set, self._followers.get(stream.ref.name, {}))

    async def _abandon(self, stream: Stream[Gathering], decision: Decision[Position], by: str) -> None:
        if game := await self._game_of(stream.state):
            after = await self._games.commits.execute(game, decision)
            await self._writing.run(note_who_abandoned, self._games.writer, after, by)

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


def _seated(state: Gathering, asker: str | None, action: str) -> Chair:
    own = state.chair_of(asker)
    if own is None:
        raise DeniedError(f"Only someone with a seat at this table can {action}.")
    return own
