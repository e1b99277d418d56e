"""What waits to be sent on one WebSocket."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from aiohttp import WSMsgType, web

from gamestore.sequences import each
from gamestore.web.server.limits import MOST_UNSENT


class Outbox:
    """Putting a message in never waits, so a slow client holds up nobody. Nothing leaves until it is opened."""

    def __init__(self, request: web.Request, socket: web.WebSocketResponse, overflowed: Callable[[], None]) -> None:
        self._transport = request.transport
        self._socket = socket
        self._overflowed = overflowed
        self._start = asyncio.get_running_loop().create_task
        self._early: list[bytes] | None = []  # None once it is open
        self._room = MOST_UNSENT

    def open(self, greeting: bytes) -> None:
        early, self._early = self._early or (), None
        self._room += len(greeting)  # a long one must not count against a slow client
        each(self.put, (greeting, *early))

    def put(self, message: bytes) -> None:
        if self._early is None:
            self._start(self._send(message))  # tasks start in order, and each writes before it first waits
            backlog = self._transport.get_write_buffer_size() if self._transport else 0
        else:
            self._early.append(message)
            backlog = sum(map(len, self._early))
        if backlog > self._room:
            self._overflowed()

    async def _send(self, message: bytes) -> None:
        with suppress(ConnectionError):  # whoever reads the socket finds that out too
            await self._socket.send_frame(message, WSMsgType.TEXT)
