"""Listening on a port, and running the application until it is stopped."""

import asyncio
import gc
import logging
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec

from aiohttp import web
from aiohttp.http import HttpProcessingError

from gamestore.errors import ServerError
from gamestore.store.writer import Writer
from gamestore.text import printable
from gamestore.web.server.app import application
from gamestore.web.server.limits import LONGEST_HEADER, PATIENCE_SECONDS, UNREAD_SECONDS
from gamestore.web.server.settings import Settings
from gamestore.web.server.tasks import logger

# uvloop has no build for Windows.
new_event_loop: Callable[[], asyncio.AbstractEventLoop] = (
    import_module("uvloop").new_event_loop if find_spec("uvloop") else asyncio.new_event_loop
)

# The first is more than one commit's short-lived objects. The others keep old garbage from piling up for hours.
GC_THRESHOLDS = (25_000, 1, 1)
SPARE_FILES = 1024  # for HTTP, the database and the workers, beyond the WebSockets
BACKLOG = 2048


def serve(writer: Writer, settings: Settings, listening: Callable[[int], None]) -> None:
    """Run until stopped. `listening` is given the port."""
    app, terminated = application(writer, settings), asyncio.Event()
    app.on_shutdown.append(_yield_to_ctrl_c)
    with bound(settings) as listener:
        _allow_open_files(settings.max_connections + SPARE_FILES)
        # The writer needs the interpreter back after each statement, and must not wait 5 ms each time.
        sys.setswitchinterval(0.0005)
        gc.freeze()
        gc.set_threshold(*GC_THRESHOLDS)
        listening(listener.getsockname()[1])
        with asyncio.Runner(loop_factory=new_event_loop) as runner:
            soon = runner.get_loop().call_soon_threadsafe
            signal.signal(signal.SIGTERM, lambda _signal, _frame: soon(terminated.set))
            runner.run(run_until(terminated, app, listener))
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.raise_signal(signal.SIGTERM)  # so that whoever sent it sees the usual status


async def run_until(stopped: asyncio.Event, app: web.Application, listener: socket.socket) -> None:
    http_logger = logger.getChild("http")
    http_logger.addFilter(_is_our_concern)
    runner = web.AppRunner(
        app,
        handler_cancellation=True,  # a client that leaves stops the work that it asked for
        keepalive_timeout=PATIENCE_SECONDS,
        lingering_time=0.5,  # for the rest of a body that has been refused
        shutdown_timeout=1,  # which aiohttp waits twice
        max_line_size=LONGEST_HEADER,
        max_field_size=LONGEST_HEADER,
        auto_decompress=False,
        logger=http_logger,
        access_log=None,
    )
    await runner.setup()
    try:
        await web.SockSite(runner, listener, backlog=BACKLOG).start()
        await stopped.wait()
    finally:
        await runner.cleanup()


def bound(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=BACKLOG)
    except (OSError, ValueError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        place = f"{printable(settings.host)} port {settings.port}"
        raise ServerError(f"The server cannot listen on {place} ({cause}); try another --host or --port.") from error
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # or a dropped client that never reads would keep its socket
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNREAD_SECONDS * 1000)
    return listener


async def _yield_to_ctrl_c(_app: web.Application) -> None:
    """A stop waits for unfinished requests and busy threads, and another Ctrl-C should simply end that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _is_our_concern(record: logging.LogRecord) -> bool:
    """A malformed request is not, or a client could fill the log."""
    _kind, error, _traceback = record.exc_info or (None, None, None)
    return not isinstance(error, HttpProcessingError | web.RequestPayloadError)


def _allow_open_files(wanted: int) -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
