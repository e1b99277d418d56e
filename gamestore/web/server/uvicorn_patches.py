"""What the application needs of its sockets that ASGI does not offer."""

import asyncio
import logging
import socket

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

from gamestore.errors import ServerError
from gamestore.text import printable
from gamestore.web.server.limits import LARGEST_HEAD, PATIENCE_SECONDS, UNREAD_SECONDS
from gamestore.web.server.settings import Settings


class BoundedHttp(H11Protocol):
    """Uvicorn by itself would wait for a request's headers for ever.

    Its other parser, httptools, drops the body of a request that offers `Upgrade: h2c`, as Java's client does.
    """

    _patience: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_head()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._await_head()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def send_400_response(self, msg: str) -> None:
        if self.cycle:
            self.cycle.disconnected = True  # or a request with a malformed body would be answered twice
        if self.conn.our_state not in (h11.IDLE, h11.SEND_RESPONSE):
            self.transport.close()
        elif self.conn.our_state is h11.IDLE and len(self.conn.trailing_data[0]) > LARGEST_HEAD:
            super().send_400_response(f"A request's headers may have {LARGEST_HEAD:,} bytes.")
        else:
            super().send_400_response(msg)

    def _await_head(self) -> None:
        self._stop_waiting()
        if not self.transport.is_closing():
            self._patience = self.loop.call_later(PATIENCE_SECONDS, self._close_unless_busy)

    def _stop_waiting(self) -> None:
        if self._patience:
            self._patience.cancel()

    def _close_unless_busy(self) -> None:
        if self.conn.our_state in (h11.IDLE, h11.DONE):  # a reply is owed in any other state, and for a WebSocket
            self.transport.close()


def bound(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except (OSError, ValueError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        place = f"{printable(settings.host)} port {settings.port}"
        raise ServerError(f"The server cannot listen on {place} ({cause}); try another --host or --port.") from error
    # Connections inherit it. Only uvloop would set it for us, and without it each reply waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # or a dropped client that never reads would keep its socket
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNREAD_SECONDS * 1000)
    return listener


def is_our_concern(record: logging.LogRecord) -> bool:
    """Uvicorn logs each malformed request, some with a traceback, so a client could fill the log."""
    return not str(record.msg).startswith(("Invalid HTTP request", "Invalid UTF-8", "Unsupported upgrade"))
