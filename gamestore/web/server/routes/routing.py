"""What an HTTP operation is. One table of them gives both the routes and the OpenAPI document."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, Literal

from msgspec import Struct, ValidationError, convert, json
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import Route

from gamestore.errors import GamestoreError, InputError
from gamestore.web.protocol.links import is_loopback
from gamestore.web.protocol.messages import API
from gamestore.web.server.limits import PATIENCE_SECONDS, Limits
from gamestore.web.server.live.live_games import LiveGames
from gamestore.web.server.live.live_gatherings import LiveGatherings
from gamestore.web.server.middleware import address_of, refusal
from gamestore.web.server.refusals import decoded, unreadable
from gamestore.web.server.settings import Settings
from gamestore.web.server.tasks import first_of, repeat_until

CLIENT_LEFT = 499  # nobody receives it
UNCACHED = {"cache-control": "no-store"}


class Server(Struct, frozen=True):
    settings: Settings
    limits: Limits
    live_games: LiveGames
    gatherings: LiveGatherings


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


def route(server: Server, operation: Operation) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            server.limits.spend(address_of(request.scope), operation.cost)
            given = (await _given(request, operation.takes),) if operation.takes else ()
            handling = operation.handler(_call(server, request), *given)
            may_be_slow = operation.method == "GET" and operation.takes
            reply = await (first_of(handling, _departure(request)) if may_be_slow else handling)
        except GamestoreError as error:
            return refusal(error)
        if isinstance(reply, Response):
            return reply
        return Response(json.encode(reply), operation.status, UNCACHED, "application/json")

    return Route(API + operation.path, endpoint, methods=[operation.method])


async def _departure(request: Request) -> Response:
    """Ends when the client leaves, which stops the work that it asked for."""

    async def has_left() -> bool:
        return bool((await request.receive())["type"] == "http.disconnect")

    await repeat_until(has_left)
    return Response(status_code=CLIENT_LEFT)


def link_address(settings: Settings, connection: HTTPConnection) -> str:
    """What links start with. A host at the server's own keyboard gets links that work for friends too."""
    url = connection.base_url
    url = url.replace(scheme=url.scheme.replace("ws", "http"))
    if settings.network_host and is_loopback(url.hostname or ""):
        url = url.replace(hostname=settings.network_host)
    return settings.public_url or str(url).rstrip("/")


async def _given(request: Request, kind: type[Struct]) -> Struct:
    try:
        if request.method != "POST":
            return convert(dict(request.query_params), kind, strict=False)
        return decoded(json.Decoder(kind), await asyncio.wait_for(request.body(), PATIENCE_SECONDS))
    except ValidationError as error:
        raise unreadable(error) from error
    except (TimeoutError, ClientDisconnect) as error:
        raise InputError(f"A request's body must arrive within {PATIENCE_SECONDS} s.") from error


def _call(server: Server, request: Request) -> Call:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return Call(
        settings=server.settings,
        live_games=server.live_games,
        limits=server.limits,
        gatherings=server.gatherings,
        address=link_address(server.settings, request),
        client=address_of(request.scope),
        game=request.path_params.get("game", ""),
        table=request.path_params.get("table", ""),
        seat=request.path_params.get("seat", ""),
        token=token.strip() if scheme.lower() == "bearer" else None,
    )
