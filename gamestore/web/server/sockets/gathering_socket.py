"""A gathering's WebSocket: a hello, then the whole table after each change, and as a sign of life between them."""

import asyncio
from contextlib import suppress

from aiohttp import WSMsgType, web
from msgspec import json

from gamestore.errors import InputError
from gamestore.web.protocol.gatherings import PULSE_SECONDS
from gamestore.web.protocol.links import hex_digest
from gamestore.web.protocol.messages import Hello
from gamestore.web.server.routes.routing import Server, link_address
from gamestore.web.server.sockets.lifetime import receive
from gamestore.web.server.tasks import repeat_until, together


async def live_table(server: Server, request: web.Request, socket: web.WebSocketResponse, hello: Hello) -> None:
    asker, address = hex_digest(hello.token) if hello.token else None, link_address(server.settings, request)
    stream = await server.gatherings.look_up(request.match_info["table"])

    async def tell_then_wait() -> None:
        nonlocal stream
        grown.clear()
        stream = await server.gatherings.caught_up(stream)
        await socket.send_frame(json.encode(await server.gatherings.shown(stream, address, asker)), WSMsgType.TEXT)
        with suppress(TimeoutError):
            async with asyncio.timeout(PULSE_SECONDS):
                await grown.wait()

    async def until_closed() -> None:
        await receive(socket)
        raise InputError("A table's WebSocket takes only a hello; its changes are made by HTTP.")

    with server.gatherings.following(stream) as grown:
        await together(repeat_until(tell_then_wait), until_closed())
