"""A gathering's WebSocket: a hello, then the whole table after each change, and as a sign of life between them."""

import asyncio
from contextlib import nullcontext, suppress

from aiohttp import WSMsgType, web
from msgspec import json

from gamestore.errors import InputError
from gamestore.web.protocol.gatherings import PULSE_SECONDS
from gamestore.web.protocol.links import hex_digest
from gamestore.web.protocol.messages import Hello
from gamestore.web.server.live.live_presence import Visitor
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
        table = await server.gatherings.shown(stream, address, asker)
        await socket.send_frame(json.encode(table), WSMsgType.TEXT)
        countdowns = filter(None, map(lambda seat: seat.gone_in, table.seats))
        with suppress(TimeoutError):
            async with asyncio.timeout(min((PULSE_SECONDS, *countdowns))):
                await grown.wait()

    async def until_closed() -> None:
        await receive(socket)
        raise InputError("A table's WebSocket takes only a hello; its changes are made by HTTP.")

    present = server.live_games.presence.connected(Visitor(asker)) if asker else nullcontext()
    with present, server.gatherings.following(stream) as grown:
        await together(repeat_until(tell_then_wait), until_closed())
