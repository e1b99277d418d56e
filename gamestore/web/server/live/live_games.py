"""The games in memory: opening them, following other processes' moves, and letting idle ones go."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Concatenate, ParamSpec, TypeVar

from more_itertools import chunked
from msgspec import Struct
from sqlalchemy import Connection

from gamestore.core.stream import StreamRef
from gamestore.errors import DamagedError, GamestoreError, UnsupportedError
from gamestore.play.game_stream import GameChange, is_imported
from gamestore.play.replay import latest
from gamestore.sequences import each
from gamestore.store import lookup, tokens, wakeups
from gamestore.store.event_log import Key
from gamestore.store.subscription import MOST_PARAMETERS, Versions
from gamestore.store.writer import Writer
from gamestore.web.server.live.group_commit import GroupCommit
from gamestore.web.server.live.live_game import GRACE_SECONDS, RECENT_EVENTS, LiveGame, Services
from gamestore.web.server.live.live_presence import SHARE_SECONDS, Presence
from gamestore.web.server.tasks import Background, Threads, logger, repeat_until
from gamestore.web.server.workers import Workers

T = TypeVar("T")
P = ParamSpec("P")

SWEEP_SECONDS = 2.0
IDLE_SECONDS = 60
REFUSAL_SECONDS = 10


class _Opened(Struct, frozen=True):
    recent: GameChange
    is_driven: bool


class LiveGames:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.reading = Threads("reader", 4)
        self.scanning = Threads("scanner", 1)  # for reads of many rows, which must not hold up the others
        self.workers = Workers()
        self.commits = GroupCommit(writer)
        self.presence = Presence(writer, self.reading, self.commits.thread)
        self.started_at = time.time()
        self._auditing = Threads("auditor", 4)  # the audit of a long game must not hold up the reads of others
        self._background = Background()
        self._services = Services(writer, self.commits, self.reading, self.workers, self._background, self.started_at)
        self._by_number: dict[Key, LiveGame] = {}
        self._numbers: dict[str, int] = {}
        self._opening: dict[int, asyncio.Future[_Opened]] = {}
        self._unreadable: set[int] = set()  # due, but damaged or unsupported

    def start(self) -> None:
        self._background.start(self.commits.run())
        self.every(SWEEP_SECONDS, self._sweep)
        self.every(SWEEP_SECONDS, self._wake_overdue)
        self.every(SHARE_SECONDS, self.presence.share)

    async def close(self) -> None:
        await self._background.close()
        self.workers.close()
        each(Threads.close, (self.reading, self.scanning, self._auditing, self.commits.thread))

    async def find(self, reference: str) -> LiveGame:
        """By anything that the command line takes as GAME, but an unlisted game only by its whole id."""
        live_game = self._by_number.get(self._numbers.get(reference, 0))
        if live_game is None:
            live_game = await self._open(await self.reading.run(self.writer.find_public, reference))
        live_game.used_at = time.monotonic()
        return live_game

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

    async def _open(self, ref: StreamRef) -> LiveGame:
        """This is the game's one audit, however many ask for it at once."""
        if ref.key in self._by_number:
            return self._by_number[ref.key]
        if ref.key not in self._opening:
            self._opening[ref.key] = self._auditing.run(self._audited, ref)
            self._opening[ref.key].add_done_callback(partial(self._forget_opening, ref.key))
        opened = await asyncio.shield(self._opening[ref.key])
        if ref.key not in self._by_number:
            self._by_number[ref.key] = LiveGame(opened.recent, self._services, opened.is_driven)
            self._numbers[ref.id] = ref.key
        return self._by_number[ref.key]

    def _audited(self, ref: StreamRef) -> _Opened:
        """A copy of a game must not play on by itself, unless its players have been given links to it here."""
        recent = latest(self.writer.load(ref), RECENT_EVENTS)
        with self.writer.database.connection() as connection:
            return _Opened(recent, is_driven=not is_imported(ref) or bool(tokens.current(connection, (ref.key,))))

    def _forget_opening(self, number: int, opening: asyncio.Future[_Opened]) -> None:
        """A failed audit stands for a while, or each request for that game would cost another."""
        has_failed = not opening.cancelled() and isinstance(opening.exception(), DamagedError | UnsupportedError)
        if has_failed:
            asyncio.get_running_loop().call_later(REFUSAL_SECONDS, self._opening.pop, number)
        else:
            del self._opening[number]

    def every(self, seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
        async def once() -> None:
            try:
                await chore()
            except Exception as error:  # no failure may end a chore for good
                logger.warning("%s", error, exc_info=not isinstance(error, GamestoreError))
                await asyncio.sleep(SWEEP_SECONDS)
            await asyncio.sleep(seconds)

        self._background.start(repeat_until(once))

    def followed(self) -> tuple[Key, ...]:
        """Only for listeners' sake. Bots and timers catch up when they act, as any writer does."""
        live_games = tuple(self._by_number.values())
        return tuple(map(_number, filter(lambda game: game.listeners and not game.stream.state.ended, live_games)))

    def heard(self, versions: Versions) -> None:
        known = filter(None, map(self._by_number.get, versions))
        behind = filter(lambda game: versions[_number(game)] > game.stream.last.seq, known)
        each(self._background.start, map(self._catch_up, behind))

    async def _catch_up(self, live_game: LiveGame) -> None:
        with suppress(GamestoreError):  # the next move or poll meets it again, and tells someone
            await self.commits.catch_up(live_game)

    async def _sweep(self) -> None:
        idle_since = time.monotonic() - IDLE_SECONDS
        live_games = tuple(self._by_number.values())
        each(self._evict, filter(lambda game: not game.is_busy and game.used_at < idle_since, live_games))
        await self.expel_revoked(live_games)

    async def _wake_overdue(self) -> None:
        """Take on each game whose bots or timer should have acted by now: its server may have died."""
        lengths = await self.query(wakeups.due, time.time() - GRACE_SECONDS)
        self.heard(lengths)
        asleep = list(lengths.keys() - self._by_number.keys() - self._unreadable)

        async def wake_one() -> bool:
            await self._wake(int(asleep.pop()))
            return not asleep

        if asleep:
            await repeat_until(wake_one)  # one by one, so that a start with many of them holds up no request

    async def _wake(self, number: int) -> None:
        (ref,) = await self.query(lookup.between, range(number, number + 1))
        try:
            await self._open(ref)
        except (DamagedError, UnsupportedError):
            self._unreadable.add(number)

    def _evict(self, live_game: LiveGame) -> None:
        del self._by_number[_number(live_game)], self._numbers[live_game.stream.ref.id]

    async def _in_parts(self, ask: Callable[[Connection, list[int]], T], numbers: Iterable[int]) -> list[T]:
        return await asyncio.gather(*map(lambda part: self.query(ask, part), chunked(numbers, MOST_PARAMETERS)))


def _number(live_game: LiveGame) -> int:
    return live_game.stream.ref.key
