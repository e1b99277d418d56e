"""What waits to be sent on one WebSocket."""

import asyncio
from collections import deque
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect


class Outbox:
    """Putting a message in never waits, so a slow client holds up nobody. Nothing leaves until it is opened."""

    def __init__(self, socket: WebSocket) -> None:
        self.unsent_bytes = 0
        self._socket = socket
        self._waiting: deque[bytes] = deque()
        self._is_open = False
        self._sending: asyncio.Task[None] | None = None

    def open(self, greeting: bytes) -> None:
        self._waiting.appendleft(greeting)
        self.unsent_bytes += len(greeting)
        self._is_open = True
        self._go_on()

    def put(self, message: bytes) -> None:
        self._waiting.append(message)
        self.unsent_bytes += len(message)
        self._go_on()

    def close(self) -> None:
        self._is_open = False
        if self._sending:
            self._sending.cancel()

    def _go_on(self) -> None:
        if self._is_open and self._waiting and not self._sending:
            self._sending = asyncio.create_task(self._send(self._waiting.popleft()))

    async def _send(self, message: bytes) -> None:
        # Starlette raises RuntimeError for a send after the other side has closed. Whoever reads will hear of that.
        with suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.send_text(message.decode())
            self.unsent_bytes -= len(message)
            self._sending = None
            self._go_on()
