"""What an HTTP operation is. One table of them gives both the routes and the OpenAPI document."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import Any, Literal

from aiohttp import web
from aiohttp.http import HttpProcessingError
from msgspec import Struct, ValidationError, convert, json

from gamestore.errors import GamestoreError, InputError
from gamestore.text import printable, quoted
from gamestore.web.protocol.links import is_loopback
from gamestore.web.protocol.messages import API
from gamestore.web.server.limits import LARGEST_UPLOAD, PATIENCE_SECONDS, UPLOAD_SECONDS, Limits
from gamestore.web.server.live.live_games import LiveGames
from gamestore.web.server.live.live_gatherings import LiveGatherings
from gamestore.web.server.middleware import address_of, refusal
from gamestore.web.server.refusals import decoded, unreadable
from gamestore.web.server.settings import Settings

UNCACHED = {"cache-control": "no-store"}


class Server(Struct, frozen=True):
    settings: Settings
    limits: Limits
    live_games: LiveGames
    gatherings: LiveGatherings
    stopping: asyncio.Event


class Call(Struct, frozen=True):
    """A request, as a handler needs it."""

    settings: Settings
    limits: Limits
    live_games: LiveGames
    gatherings: LiveGatherings
    address: str  # where this client reaches the server, for links
    client: str  # its own address, or the one that a trusted proxy reports
    game: str
    table: str
    seat: str
    token: str | None


class Operation(Struct, frozen=True):
    method: Literal["GET", "POST"]
    path: str
    handler: Callable[..., Awaitable[object]]  # takes the call, then the query or the body if there is one
    reply: Any  # None when the handler makes its own response
    takes: type[Struct] | None = None
    bearer: str | None = None  # what its Authorization header carries
    cost: int = 0  # against the rate limit, beyond the 1 that every request costs
    status: int = 200
    admit_upload: Callable[[Call], None] | None = None  # a large body is read only from a client that passes this


def route(server: Server, operation: Operation) -> web.RouteDef:
    async def reply_to(request: web.Request) -> web.Response:
        try:
            server.limits.spend(address_of(request), operation.cost)
            call, seconds = _call(server, request), PATIENCE_SECONDS
            if operation.admit_upload:
                operation.admit_upload(call)
                request, seconds = request.clone(client_max_size=LARGEST_UPLOAD), UPLOAD_SECONDS
            given = (await _given(request, operation.takes, seconds),) if operation.takes else ()
            reply = await operation.handler(call, *given)
        except GamestoreError as error:
            return refusal(error)
        if isinstance(reply, web.Response):
            return reply
        body = json.encode(reply)
        return web.Response(body=body, status=operation.status, headers=UNCACHED, content_type="application/json")

    async def endpoint(request: web.Request) -> web.Response:
        """A read stops when its client leaves, but a change is seen through."""
        return await (reply_to(request) if operation.method == "GET" else asyncio.shield(reply_to(request)))

    return web.route(operation.method, API + operation.path, endpoint)


def link_address(settings: Settings, request: web.Request) -> str:
    """What links start with. A host at the server's own keyboard gets links that work for friends too."""
    name, port = re.split(r"(:\d+$|$)", request.host, maxsplit=1)[:2]
    if settings.network_host and is_loopback(name.strip("[]").lower()):
        name = settings.network_host
    return settings.public_url or f"{request.scheme}://{name}{port}"


async def _given(request: web.Request, kind: type[Struct], seconds: float) -> Struct:
    try:
        if request.method != "POST":
            return convert(dict(map(_parameter, request.query.items())), kind, strict=False)
        return decoded(json.Decoder(kind), await asyncio.wait_for(request.read(), seconds))
    except (ValidationError, web.RequestPayloadError, HttpProcessingError) as error:
        raise unreadable(error) from error
    except (TimeoutError, ConnectionError) as error:
        raise InputError(f"A request's body must arrive within {seconds} s.") from error


def _parameter(given: tuple[str, str]) -> tuple[str, str]:
    name, value = given
    if "\0" in value:  # PostgreSQL cannot even look for one
        raise InputError(f"The value of {quoted(name)} has a NUL character, which no name can have.")
    return given


def _call(server: Server, request: web.Request) -> Call:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return Call(
        settings=server.settings,
        live_games=server.live_games,
        limits=server.limits,
        gatherings=server.gatherings,
        address=link_address(server.settings, request),
        client=address_of(request),
        game=request.match_info.get("game", ""),
        table=request.match_info.get("table", ""),
        seat=request.match_info.get("seat", ""),
        token=printable(token.strip()) if scheme.lower() == "bearer" else None,
    )
