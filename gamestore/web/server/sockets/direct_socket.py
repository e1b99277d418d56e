"""A WebSocket that is read and written by plain calls, where ASGI would await each message in and out.

It reaches into uvicorn, so only one minor version is allowed. The server's benchmark is 20% to 22% faster for it.
"""

from collections.abc import Callable, Iterable
from struct import pack

from starlette.types import Message
from starlette.websockets import WebSocket
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.protocol import State

from gamestore.sequences import each

WHOLE_TEXT = 0x81


class DirectSocket(WebSocketsSansIOProtocol):
    @staticmethod
    def under(socket: WebSocket) -> "DirectSocket":
        direct: DirectSocket = socket.state.direct
        return direct

    async def run_asgi(self) -> None:
        self.scope["state"]["direct"] = self
        await super().run_asgi()

    def write(self, messages: Iterable[bytes]) -> None:
        """As text, in one system call. It never waits."""
        if self.conn.state is State.OPEN and not self.transport.is_closing():
            self.transport.write(b"".join(map(_text_frame, messages)))

    def deliver_to(self, arrived: Callable[[Message], None]) -> None:
        """From now on, whatever ASGI's `receive` would give goes to `arrived`."""
        self.queue.put_nowait = arrived  # type: ignore[method-assign, assignment]
        # Untrue, on purpose. Uvicorn then never pauses after a message, and resumes reading when it closes.
        self.read_paused = True
        self.transport.resume_reading()
        each(lambda _: arrived(dict(self.queue.get_nowait())), range(self.queue.qsize()))


def _text_frame(message: bytes) -> bytes:
    """RFC 6455, section 5.2: unmasked, with the length in the shortest of three forms."""
    length = len(message)
    if length < 126:
        return pack("!BB", WHOLE_TEXT, length) + message
    if length < 2**16:
        return pack("!BBH", WHOLE_TEXT, 126, length) + message
    return pack("!BBQ", WHOLE_TEXT, 127, length) + message
