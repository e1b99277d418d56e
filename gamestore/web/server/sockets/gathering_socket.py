"""A gathering's WebSocket: a hello, then the whole table after each change, and as a sign of life between them."""

import asyncio
from contextlib import suppress

from msgspec import json
from starlette.websockets import WebSocket

from gamestore.errors import InputError
from gamestore.web.protocol.gatherings import PULSE_SECONDS
from gamestore.web.protocol.links import hex_digest
from gamestore.web.server.routes.routing import Server, link_address
from gamestore.web.server.sockets.lifetime import hello_from, receive, serving
from gamestore.web.server.tasks import repeat_until, together


async def live_table(server: Server, socket: WebSocket) -> None:
    await serving(server.limits, socket, lambda: _follow(server, socket))


async def _follow(server: Server, socket: WebSocket) -> None:
    token = (await hello_from(socket)).token
    asker, address = hex_digest(token) if token else None, link_address(server.settings, socket)
    stream = await server.gatherings.look_up(socket.path_params["table"])

    async def tell_then_wait() -> None:
        nonlocal stream
        grown.clear()
        stream = await server.gatherings.caught_up(stream)
        await socket.send_text(json.encode(await server.gatherings.shown(stream, address, asker)).decode())
        with suppress(TimeoutError):
            await asyncio.wait_for(grown.wait(), PULSE_SECONDS)

    async def until_closed() -> None:
        await receive(socket)
        raise InputError("A table's WebSocket takes only a hello; its changes are made by HTTP.")

    with server.gatherings.following(stream) as grown:
        await together(repeat_until(tell_then_wait), until_closed())
