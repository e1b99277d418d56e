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
from gamestore.store.subscription import Versions, subscribe
from gamestore.store.writer import Writer
from gamestore.web.page.html_export import STATIC
from gamestore.web.protocol.messages import API
from gamestore.web.server.health import check_health
from gamestore.web.server.limits import LARGEST_BODY, LARGEST_HEAD, LARGEST_MESSAGE, Limits
from gamestore.web.server.live.live_games import LiveGames
from gamestore.web.server.live.live_gatherings import LiveGatherings
from gamestore.web.server.middleware import Guard, refusal
from gamestore.web.server.routes import gathering, history, league, openapi, play, study
from gamestore.web.server.routes.routing import UNCACHED, Server, route
from gamestore.web.server.settings import Settings
from gamestore.web.server.sockets.direct_socket import DirectSocket
from gamestore.web.server.sockets.game_socket import live
from gamestore.web.server.sockets.gathering_socket import live_table
from gamestore.web.server.static_files import PageFiles
from gamestore.web.server.uvicorn_patches import BoundedHttp, bound, is_our_concern

OPERATIONS = (
    *history.OPERATIONS,
    *play.OPERATIONS,
    *gathering.OPERATIONS,
    *league.OPERATIONS,
    *study.OPERATIONS,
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
        gatherings, soon = server.gatherings, asyncio.get_running_loop().call_soon_threadsafe

        def heard(versions: Versions) -> None:
            games.heard(versions)
            gatherings.heard(versions)

        games.start()
        games.every(0, gatherings.note_ends)
        with (
            subscribe(
                writer.database, lambda: games.followed() + gatherings.followed(), lambda news: soon(heard, news)
            ),
            suppress(asyncio.CancelledError),  # a second Ctrl-C
        ):
            yield
        await games.close()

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
