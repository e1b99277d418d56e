"""What every WebSocket has: a place within the limits, a hello, and a refusal before it is closed."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from msgspec import json
from starlette.types import Message
from starlette.websockets import WebSocket, WebSocketDisconnect

from gamestore.errors import GamestoreError, InputError
from gamestore.web.protocol.messages import FromClient, Hello
from gamestore.web.protocol.updates import encode
from gamestore.web.server.limits import PATIENCE_SECONDS, Limits
from gamestore.web.server.middleware import address_of
from gamestore.web.server.refusals import decoded, refused

POLICY_VIOLATION = 1008

_decoder: json.Decoder[FromClient] = json.Decoder(FromClient)


async def serving(limits: Limits, socket: WebSocket, converse: Callable[[], Awaitable[None]]) -> None:
    # Starlette raises RuntimeError for a send after the other side has closed.
    with suppress(WebSocketDisconnect, RuntimeError, TimeoutError):
        await socket.accept()
        try:
            with limits.socket(address_of(socket.scope)):
                await converse()
        except GamestoreError as error:
            async with asyncio.timeout(1):
                await socket.send_text(encode(refused(error)).decode())
                await socket.close(POLICY_VIOLATION)


async def hello_from(socket: WebSocket) -> Hello:
    hello = await asyncio.wait_for(receive(socket), PATIENCE_SECONDS)
    if not isinstance(hello, Hello):
        raise InputError("The first message must be a hello.")
    return hello


async def receive(socket: WebSocket) -> FromClient:
    return message_in(await socket.receive())


def message_in(message: Message) -> FromClient:
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return decoded(_decoder, message.get("text") or message.get("bytes") or "")
