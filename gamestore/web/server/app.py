"""The application: every route, and what starts and stops with it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial

from aiohttp import web
from msgspec import json

from gamestore.errors import GamestoreError, UnwritableError
from gamestore.store.signing import ensure_key
from gamestore.store.subscription import Versions, subscribe
from gamestore.store.writer import Writer
from gamestore.web.protocol.messages import API
from gamestore.web.server.health import check_health
from gamestore.web.server.limits import LARGEST_BODY, Limits
from gamestore.web.server.live.live_games import LiveGames
from gamestore.web.server.live.live_gatherings import LiveGatherings
from gamestore.web.server.middleware import add_headers, guard, refusal
from gamestore.web.server.routes import gathering, history, league, openapi, play, receipts, study, transfer
from gamestore.web.server.routes.routing import UNCACHED, Server, route
from gamestore.web.server.settings import Settings
from gamestore.web.server.sockets.game_socket import live
from gamestore.web.server.sockets.gathering_socket import live_table
from gamestore.web.server.sockets.lifetime import socket_route
from gamestore.web.server.static_files import page_routes

OPERATIONS = (
    *history.OPERATIONS,
    *receipts.OPERATIONS,
    *play.OPERATIONS,
    *gathering.OPERATIONS,
    *league.OPERATIONS,
    *transfer.OPERATIONS,
    *study.OPERATIONS,
)
PAGES = ("/", "/g/{game}", "/g/{game}/replay", "/t/{table}", "/standings", "/record", "/record/{game}")


def application(writer: Writer, settings: Settings) -> web.Application:
    with suppress(UnwritableError):  # such a database can still be shown
        ensure_key(writer.database)  # now, so that no GET writes
    games = LiveGames(writer)
    server = Server(settings, Limits(settings), games, LiveGatherings(games), asyncio.Event())
    described = json.encode(openapi.document(OPERATIONS))

    async def lifespan(_app: web.Application) -> AsyncIterator[None]:
        gatherings, soon = server.gatherings, asyncio.get_running_loop().call_soon_threadsafe

        def heard(versions: Versions) -> None:
            games.heard(versions)
            gatherings.heard(versions)

        games.start()
        games.every(0, gatherings.note_ends)
        with subscribe(
            writer.database, lambda: games.followed() + gatherings.followed(), lambda news: soon(heard, news)
        ):
            yield
        await games.close()

    async def stop(_app: web.Application) -> None:
        server.stopping.set()

    async def health(_request: web.Request) -> web.Response:
        try:
            await check_health(server.live_games)
        except GamestoreError as error:
            return refusal(error)
        return web.Response(body=b'{"status":"ok"}', headers=UNCACHED, content_type="application/json")

    async def description(_request: web.Request) -> web.Response:
        return web.Response(body=described, content_type="application/json")

    without_last_slash = web.normalize_path_middleware(
        append_slash=False, remove_slash=True, merge_slashes=False, redirect_class=web.HTTPTemporaryRedirect
    )
    app = web.Application(
        middlewares=(guard(settings, server.limits), without_last_slash), client_max_size=LARGEST_BODY
    )
    app.add_routes(
        (
            *map(partial(route, server), OPERATIONS),
            socket_route(server, "/games/{game}/live", live),
            socket_route(server, "/tables/{table}/live", live_table),
            web.get(API + "/openapi.json", description),
            web.get("/health", health),
            *page_routes(PAGES),
        )
    )
    app.cleanup_ctx.append(lifespan)
    app.on_shutdown.append(stop)
    app.on_response_prepare.append(add_headers)
    return app
