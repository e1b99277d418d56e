"""What the application needs of its sockets that ASGI does not offer."""

import asyncio
import logging
import socket
from collections.abc import Iterable

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.protocol import State

from gamestore.errors import ServerError
from gamestore.sequences import each
from gamestore.server.limits import LARGEST_HEAD, PATIENCE_SECONDS, UNREAD_SECONDS
from gamestore.server.settings import Settings
from gamestore.text import printable


class BoundedHttp(HttpToolsProtocol):
    """Uvicorn by itself would wait for a request's headers for ever, and keep any amount of them."""

    _patience: asyncio.TimerHandle | None = None  # set while headers are awaited
    _head_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_head()

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        super().data_received(data)
        if self._patience and self._head_bytes > LARGEST_HEAD and not self.transport.is_closing():
            self.send_400_response(f"A request's headers may have {LARGEST_HEAD:,} bytes.")

    def on_headers_complete(self) -> None:
        self._stop_waiting()
        super().on_headers_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if self.cycle.response_complete and not self.transport.is_closing():
            self._await_head()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def _await_head(self) -> None:
        self._stop_waiting()
        self._patience, self._head_bytes = self.loop.call_later(PATIENCE_SECONDS, self.transport.close), 0

    def _stop_waiting(self) -> None:
        if self._patience:
            self._patience.cancel()
            self._patience = None


class PushSocket(WebSocketsSansIOProtocol):
    """Can be written to without waiting. ASGI's `send` must be awaited, which costs a task for every push."""

    async def run_asgi(self) -> None:
        self.scope["state"]["outlet"] = self
        await super().run_asgi()

    @property
    def unsent_bytes(self) -> int:
        return self.transport.get_write_buffer_size()

    def push(self, messages: Iterable[bytes]) -> None:
        if self.conn.state is State.OPEN and not self.transport.is_closing():
            each(self.conn.send_text, messages)
            self.transport.write(b"".join(self.conn.data_to_send()))


def bound(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except (OSError, ValueError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        place = f"{printable(settings.host)} port {settings.port}"
        raise ServerError(f"The server cannot listen on {place} ({cause}); try another --host or --port.") from error
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # or a dropped client that never reads would keep its socket
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNREAD_SECONDS * 1000)
    return listener


def is_our_concern(record: logging.LogRecord) -> bool:
    """Uvicorn logs each malformed request, some with a traceback, so a client could fill the log."""
    return not str(record.msg).startswith(("Invalid HTTP request", "Invalid UTF-8", "Unsupported upgrade"))
