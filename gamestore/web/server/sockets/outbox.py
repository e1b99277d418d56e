"""What waits to be sent on one WebSocket."""

from collections.abc import Callable

from gamestore.web.server.limits import MOST_UNSENT
from gamestore.web.server.sockets.direct_socket import DirectSocket


class Outbox:
    """Putting a message in never waits, so a slow client holds up nobody. Nothing leaves until it is opened.

    Messages that are put in together, such as a move's push and its acknowledgement, leave together.
    """

    def __init__(self, socket: DirectSocket, overflowed: Callable[[], None]) -> None:
        self._socket = socket
        self._overflowed = overflowed
        self._waiting: list[bytes] = []
        self._room = MOST_UNSENT
        self._is_open = False

    def open(self, greeting: bytes) -> None:
        self._waiting.insert(0, greeting)
        self._room += len(greeting)  # a long one must not count against a slow client
        self._is_open = True
        self._flush()

    def put(self, message: bytes) -> None:
        is_flush_coming = self._is_open and self._waiting
        if not is_flush_coming:  # before it is opened, a flush only checks the backlog
            self._socket.loop.call_soon(self._flush)
        self._waiting.append(message)

    def close(self) -> None:
        self._flush()
        self._is_open = False

    def _flush(self) -> None:
        if self._backlog() > self._room:
            self._overflowed()
        if self._is_open and self._waiting:
            self._socket.write(self._waiting)
            self._waiting.clear()

    def _backlog(self) -> int:
        return self._socket.transport.get_write_buffer_size() if self._is_open else sum(map(len, self._waiting))
