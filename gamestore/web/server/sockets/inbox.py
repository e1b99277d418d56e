"""What one WebSocket has sent, and not yet had answered."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

from starlette.types import Message

from gamestore.web.server.sockets.direct_socket import DirectSocket


class Inbox:
    """Messages are answered one at a time, in order. While any wait, the socket is not read."""

    def __init__(self, socket: DirectSocket, answer: Callable[[Message], Awaitable[None]]) -> None:
        self._socket = socket
        self._answer = answer
        self._waiting: deque[Message] = deque()
        self._answering: asyncio.Task[None] | None = None
        self._failure: asyncio.Future[Exception] = socket.loop.create_future()

    async def run(self) -> None:
        """Until an answer raises, as the answer to a disconnection does."""
        self._socket.deliver_to(self._arrived)
        try:
            raise await self._failure
        finally:
            if self._answering:
                self._answering.cancel()

    def _arrived(self, message: Message) -> None:
        if self._failure.done():
            return
        if self._answering:
            self._waiting.append(message)
            self._socket.transport.pause_reading()
        else:
            self._start(message)

    def _start(self, message: Message) -> None:
        self._answering = self._socket.loop.create_task(self._answer_and_go_on(message))

    async def _answer_and_go_on(self, message: Message) -> None:
        try:
            await self._answer(message)
        except Exception as error:
            if not self._failure.done():
                self._failure.set_result(error)
            return
        self._answering = None
        if self._waiting:
            self._start(self._waiting.popleft())
            if not self._waiting:
                self._socket.transport.resume_reading()
