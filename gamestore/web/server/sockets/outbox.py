"""What waits to be sent on one WebSocket."""

import asyncio
from collections.abc import Callable

from aiohttp import web
from websockets.frames import Frame, Opcode

from gamestore.web.server.limits import MOST_UNSENT


class Outbox:
    """Putting a message in never waits, so a slow client holds up nobody. Nothing leaves until it is opened.

    Messages that are put in together, such as a move's push and its acknowledgement, share one write to the
    transport. aiohttp's `send_frame` would take a task and a system call for each.
    """

    def __init__(self, request: web.Request, socket: web.WebSocketResponse, overflowed: Callable[[], None]) -> None:
        self._transport = request.transport
        self._socket = socket
        self._overflowed = overflowed
        self._soon = asyncio.get_running_loop().call_soon
        self._waiting = bytearray()
        self._room = MOST_UNSENT
        self._is_open = False

    def open(self, greeting: bytes) -> None:
        self._waiting[:0] = _frame(greeting)
        self._room += len(greeting)  # a long one must not count against a slow client
        self._is_open = True
        self._flush()

    def put(self, message: bytes) -> None:
        if self._is_open and not self._waiting:
            self._soon(self._flush)
        self._waiting += _frame(message)
        if len(self._waiting) > self._room:
            self._overflowed()

    def _flush(self) -> None:
        frames, self._waiting = self._waiting, bytearray()
        if self._transport and not (self._transport.is_closing() or self._socket.closed):
            self._transport.write(frames)
            if self._transport.get_write_buffer_size() > self._room:
                self._overflowed()


def _frame(message: bytes) -> bytes:
    return Frame(Opcode.TEXT, message).serialize(mask=False)
