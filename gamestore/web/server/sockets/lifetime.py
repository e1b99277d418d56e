"""What every WebSocket has: a place within the limits, a hello, and a refusal before it is closed."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeAlias

from aiohttp import WSCloseCode, WSMsgType, web
from msgspec import json

from gamestore.errors import GamestoreError, InputError
from gamestore.web.protocol.messages import API, FromClient, Hello
from gamestore.web.protocol.updates import encode
from gamestore.web.server.limits import LARGEST_MESSAGE, PATIENCE_SECONDS, SILENT_SECONDS
from gamestore.web.server.middleware import address_of
from gamestore.web.server.refusals import decoded, refused
from gamestore.web.server.routes.routing import Server
from gamestore.web.server.tasks import task_group, together

# It ends only by raising: a ConnectionError if the client leaves, or the reason for closing.
Conversation: TypeAlias = Callable[[Server, web.Request, web.WebSocketResponse, Hello], Awaitable[None]]

_decoder: json.Decoder[FromClient] = json.Decoder(FromClient)


class _StoppingError(Exception):
    """The server is stopping, which ends every conversation."""


def socket_route(server: Server, path: str, converse: Conversation) -> web.RouteDef:
    async def greet(request: web.Request, socket: web.WebSocketResponse) -> None:
        with server.limits.socket(address_of(request)):
            async with asyncio.timeout(PATIENCE_SECONDS):
                hello = await receive(socket)
            if not isinstance(hello, Hello):
                raise InputError("The first message must be a hello.")
            await converse(server, request, socket, hello)

    async def until_stopping() -> None:
        await server.stopping.wait()
        raise _StoppingError

    async def attend(request: web.Request, socket: web.WebSocketResponse) -> None:
        with suppress(ConnectionError, TimeoutError):
            try:
                await together(greet(request, socket), until_stopping())
            except _StoppingError:
                async with asyncio.timeout(0):  # aiohttp has stopped reading, so no reply could come
                    await socket.close(code=WSCloseCode.SERVICE_RESTART, drain=False)
            except GamestoreError as error:
                async with asyncio.timeout(1):
                    await socket.send_frame(encode(refused(error)), WSMsgType.TEXT)
                    await socket.close(code=WSCloseCode.POLICY_VIOLATION)

    async def endpoint(request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(
            timeout=1,
            heartbeat=SILENT_SECONDS,
            compress=False,
            max_msg_size=LARGEST_MESSAGE + 1,
        )
        await socket.prepare(request)
        await asyncio.shield(attend(request, socket))  # a move counts even if its client has hung up
        return socket

    return web.get(API + path, endpoint, allow_head=False)


async def receive(socket: web.WebSocketResponse) -> FromClient:
    message = await socket.receive()
    if message.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
        raise ConnectionResetError
    return decoded(_decoder, message.data)


async def answer_each(socket: web.WebSocketResponse, answer: Callable[[FromClient], Awaitable[None]]) -> None:
    """In order, until the client leaves. It reads one message ahead, so that a ping need not wait for a slow answer."""
    in_turn = asyncio.Lock()

    async def hear() -> None:
        message = await receive(socket)
        async with in_turn:
            group.create_task(hear())
            await answer(message)

    async with task_group() as group:
        group.create_task(hear())
