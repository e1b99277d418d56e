"""The application, and running it."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from itertools import chain
from operator import attrgetter

import uvicorn
from msgspec import json
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Match, Mount, Route, WebSocketRoute
from starlette.types import ASGIApp
from starlette.websockets import WebSocketClose

from gamestore.errors import GamestoreError, InputError, NotFoundError
from gamestore.page.html_export import STATIC
from gamestore.protocol.messages import API
from gamestore.server.health import check_health
from gamestore.server.limits import LARGEST_BODY, LARGEST_HEAD, LARGEST_MESSAGE, Limits
from gamestore.server.live.live_games import LiveGames
from gamestore.server.live.live_gatherings import LiveGatherings
from gamestore.server.middleware import Guard, refusal
from gamestore.server.routes import club_routes, gathering_routes, openapi, read_routes, sheet_routes, write_routes
from gamestore.server.routes.routing import UNCACHED, Server, route
from gamestore.server.settings import Settings
from gamestore.server.sockets.direct_socket import DirectSocket
from gamestore.server.sockets.game_socket import live
from gamestore.server.sockets.gathering_socket import live_table
from gamestore.server.static_files import PageFiles
from gamestore.server.uvicorn_patches import BoundedHttp, bound, is_our_concern
from gamestore.writer import Writer

OPERATIONS = (
    *read_routes.OPERATIONS,
    *write_routes.OPERATIONS,
    *gathering_routes.OPERATIONS,
    *sheet_routes.OPERATIONS,
    *club_routes.OPERATIONS,
)
PAGES = ("/", "/g/{game}", "/g/{game}/replay", "/t/{table}", "/standings", "/record", "/record/{game}")
# The first is more than one commit's short-lived objects. The others keep old garbage from piling up for hours.
GC_THRESHOLDS = (25_000, 1, 1)
SPARE_CONNECTIONS = 512  # for HTTP, beyond the WebSockets


def application(writer: Writer, settings: Settings) -> ASGIApp:
    games = LiveGames(writer)
    server = Server(settings, Limits(settings), games, LiveGatherings(games))
    described = json.encode(openapi.document(OPERATIONS))

    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[None]:
        server.live_games.start()
        server.gatherings.start()
        with suppress(asyncio.CancelledError):  # a second Ctrl-C
            yield
        server.gatherings.close()
        await server.live_games.close()

    async def health(_request: Request) -> Response:
        try:
            await check_health(server.live_games)
        except GamestoreError as error:
            return refusal(error)
        return Response(b'{"status":"ok"}', headers=UNCACHED, media_type="application/json")

    routes = [
        *map(partial(route, server), OPERATIONS),
        WebSocketRoute(API + "/games/{game}/live", partial(live, server)),
        WebSocketRoute(API + "/tables/{table}/live", partial(live_table, server)),
        WebSocketRoute("/{elsewhere:path}", WebSocketClose()),
        Route(API + "/openapi.json", Response(described, media_type="application/json"), methods=["GET"]),
        Route("/health", health),
        *map(
            lambda path: Route(path, _page),
            PAGES,
        ),
        Mount("/static", PageFiles(directory=STATIC)),
    ]
    handlers = {HTTPException: _http_refusal}
    app = Starlette(routes=routes, lifespan=lifespan, exception_handlers=handlers, max_body_size=LARGEST_BODY)
    return Guard(app, settings, server.limits)


def configured(app: ASGIApp, settings: Settings) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        http=BoundedHttp,
        h11_max_incomplete_event_size=LARGEST_HEAD,
        ws=DirectSocket,
        ws_max_size=LARGEST_MESSAGE,
        ws_per_message_deflate=False,
        limit_concurrency=settings.max_connections + SPARE_CONNECTIONS,
        timeout_graceful_shutdown=2,
        log_level=logging.WARNING,
        access_log=False,
        server_header=False,
    )
    logging.getLogger("uvicorn.error").addFilter(is_our_concern)
    return uvicorn.Server(config)


def serve(writer: Writer, settings: Settings, listening: Callable[[int], None]) -> None:
    """Run until stopped. `listening` is given the port."""
    server = configured(application(writer, settings), settings)
    with bound(settings) as listener:
        _allow_open_files(settings.max_connections + 2 * SPARE_CONNECTIONS)
        # The writer needs the interpreter back after each statement, and must not wait 5 ms each time.
        sys.setswitchinterval(0.0005)
        gc.freeze()
        gc.set_threshold(*GC_THRESHOLDS)
        listening(listener.getsockname()[1])
        try:
            server.run([listener])
        finally:  # Python now waits for any busy thread, and another Ctrl-C should simply end that
            signal.signal(signal.SIGINT, signal.SIG_DFL)


async def _page(_request: Request) -> Response:
    return FileResponse(STATIC / "index.html", media_type="text/html")


async def _http_refusal(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    is_a_person = "text/html" in request.headers.get("accept", "") and not request.url.path.startswith(API)
    if error.status_code == 404 and is_a_person:  # the page says so in a person's words
        return FileResponse(STATIC / "index.html", 404, media_type="text/html")
    kind = NotFoundError if error.status_code == 404 else InputError
    response = refusal(kind(f"{error.detail}; {API}/openapi.json lists what this server takes."), error.status_code)
    if error.status_code == 405:
        response.headers["allow"] = ", ".join(_methods_for(request))
    return response


def _methods_for(request: Request) -> list[str]:
    """Starlette would name only those of the first route with this path."""
    routes = filter(
        lambda one: isinstance(one, Route) and one.matches(request.scope)[0] != Match.NONE, request.app.routes
    )
    return sorted(set(chain.from_iterable(map(attrgetter("methods"), routes)))) or ["GET", "HEAD"]


def _allow_open_files(wanted: int) -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
