"""How much one client may ask of the server."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from gamestore.errors import GamestoreError, LimitError
from gamestore.web.protocol.links import is_loopback
from gamestore.web.server.settings import Settings

LONGEST_HEADER = 64_000
LARGEST_BODY = 64_000
LARGEST_UPLOAD = 140_000_000  # the largest import, in base64
UPLOAD_SECONDS = 600
LARGEST_MESSAGE = 4_000
BURST_SECONDS = 10
MESSAGES_A_SECOND = 50  # on one WebSocket
CONNECTIONS_AN_ADDRESS = 256
PATIENCE_SECONDS = 10  # for a request's headers, its body, or a WebSocket's hello
PING_SECONDS = 20  # so that a proxy does not take a game's WebSocket for idle
SILENT_SECONDS = 40 / 1.5  # aiohttp then pings a WebSocket, and waits half as long again: 40 s in all
HEALTH_SECONDS = 4  # for the database to answer /health
UNREAD_SECONDS = 60  # for a client to take any of what it is sent
MOST_UNSENT = 1_000_000  # bytes waiting for a slow client before it is dropped
MOST_STUDIES = 8  # reviews and reads of long logs that run at once, or one for each core if that is more
MOST_STUDIES_A_SUBJECT = 2  # of those, for one address and one game
MOST_QUEUED = 32  # studies, running or waiting; and searches that wait before a hint
MOST_QUEUED_AN_ADDRESS = 16
SEATS_A_TABLE = 3  # in an address's quotas, which grow with --rate
HOUR = 3600
MOST_ADDRESSES = 50_000


class Allowance:
    """A token bucket."""

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._left = rate * BURST_SECONDS
        self._counted_at = time.monotonic()

    def spend(self, cost: float = 1) -> None:
        now, full = time.monotonic(), self._rate * BURST_SECONDS
        self._left = min(full, self._left + (now - self._counted_at) * self._rate)
        self._counted_at = now
        if self._left < min(cost, full):
            raise LimitError(f"Too many requests: the limit is {self._rate:g} a second. Wait a moment.")
        self._left -= cost


class HourlyQuota:
    """How many of something each address may make. All counts start again each hour."""

    def __init__(self, most: int, what: str) -> None:
        self._most = most
        self._what = what
        self._taken: Counter[str] = Counter()
        self._renewed_at = time.monotonic()

    @contextmanager
    def taking(self, address: str) -> Iterator[None]:
        """What is refused does not count."""
        if time.monotonic() - self._renewed_at > HOUR or len(self._taken) > MOST_ADDRESSES:
            self._taken, self._renewed_at = Counter(), time.monotonic()
        taken = self._taken
        if taken[address] >= self._most:
            raise LimitError(f"One address may {self._what.format(self._most)} an hour; try again later.")
        taken[address] += 1
        try:
            yield
        except GamestoreError:
            taken[address] -= 1
            raise


class Limits:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.tables = HourlyQuota(settings.rate, "open {:,} tables")
        self.seats = HourlyQuota(SEATS_A_TABLE * settings.rate, "take {:,} seats")
        self._allowances: dict[str, Allowance] = {}
        self._sockets: Counter[str] = Counter()

    def spend(self, address: str, cost: float = 1) -> None:
        if len(self._allowances) > MOST_ADDRESSES:
            self._allowances.clear()
        self._allowances.setdefault(address, Allowance(self._settings.rate)).spend(cost)

    @contextmanager
    def socket(self, address: str) -> Iterator[None]:
        if self._sockets.total() >= self._settings.max_connections:
            raise LimitError(f"The server is at its limit of {self._settings.max_connections} connections; try later.")
        if self._sockets[address] >= CONNECTIONS_AN_ADDRESS and not is_loopback(address):
            raise LimitError(f"One address may have {CONNECTIONS_AN_ADDRESS} connections; close some.")
        self._sockets[address] += 1
        try:
            yield
        finally:
            self._sockets -= Counter((address,))
