"""Who has a socket open or has just made a request, on this server or any other."""

import secrets
import time
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple

from gamestore.errors import StoreError
from gamestore.gathering import in_play, presence
from gamestore.sequences import keyed
from gamestore.store.writer import Writer
from gamestore.web.server.tasks import Threads

SHARE_SECONDS = 2.0
LEASE_SECONDS = 3 * SHARE_SECONDS  # so the sockets of a server that was killed soon count for nothing


class Visitor(NamedTuple):
    digest: str
    game: str | None = None  # None at a table


class Presence:
    def __init__(self, writer: Writer, reading: Threads, writing: Threads) -> None:
        self._writer, self._reading, self._writing = writer, reading, writing
        self._server = secrets.token_hex(8)
        self._sockets: Counter[Visitor] = Counter()
        self._unshared: dict[Visitor, float] = {}

    def saw(self, visitor: Visitor) -> None:
        self._unshared[visitor] = time.time()

    @contextmanager
    def connected(self, visitor: Visitor) -> Iterator[None]:
        self._sockets[visitor] += 1
        try:
            yield
        finally:
            self._sockets[visitor] -= 1
            if not self._sockets[visitor]:
                del self._sockets[visitor]
            self.saw(visitor)

    async def last_seen(self, digests: Collection[str], game: str | None) -> dict[str, float]:
        """Without those of whom nothing is known."""
        here = keyed(lambda digest: max(self._seen(Visitor(digest)), self._seen(Visitor(digest, game))), digests)
        shared = await self._reading.run(self._read, digests)
        return keyed(lambda digest: max(here[digest], shared.get(digest, 0)), {*filter(here.get, here), *shared})

    async def share(self) -> None:
        """Tell the other servers, in one transaction however many have been seen."""
        unshared = dict(self._unshared)
        seen = keyed(self._seen, {*self._sockets, *unshared})
        with suppress(StoreError):  # the next time tells of them too
            tables_games = await self._reading.run(self._tables_games) if seen else frozenset()
            at_tables = filter(lambda visitor: visitor.game is None or visitor.game in tables_games, seen)
            earliest_first = sorted(at_tables, key=lambda visitor: seen[visitor])
            if latest := dict(map(lambda visitor: (visitor.digest, seen[visitor]), earliest_first)):
                await self._writing.run(self._write, latest)
            self._unshared = dict(filter(lambda item: item[1] != unshared.get(item[0]), self._unshared.items()))

    def _seen(self, visitor: Visitor) -> float:
        return time.time() + LEASE_SECONDS if visitor in self._sockets else self._unshared.get(visitor, 0)

    def _tables_games(self) -> frozenset[str]:
        with self._writer.database.connection() as connection:
            return in_play.every_game(connection)

    def _read(self, digests: Collection[str]) -> dict[str, float]:
        with self._writer.database.connection() as connection:
            return presence.last_seen(connection, digests)

    def _write(self, seen_at: Mapping[str, float]) -> None:
        with self._writer.writing() as connection:
            presence.note(connection, self._server, seen_at)
