"""The checks that every request passes first, and the headers that every reply gets."""

import asyncio
import re
import socket
from contextlib import suppress
from urllib.parse import urlsplit

from msgspec import json
from starlette.datastructures import URL, Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from gamestore.errors import DeniedError, GamestoreError, InputError
from gamestore.web.protocol.links import as_address, is_loopback
from gamestore.web.protocol.messages import API, PASSING, REASONS
from gamestore.web.server.limits import LARGEST_BODY, Limits
from gamestore.web.server.refusals import refused
from gamestore.web.server.settings import Settings

HOST_HEADER = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::[0-9]{1,5})?")
POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    b"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
HEADERS = (
    (b"content-security-policy", POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
)
REVALIDATED = ((b"cache-control", b"no-cache"),)  # or a browser could mix two releases' modules


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, limits: Limits) -> None:
        self._app = app
        self._settings = settings
        self._limits = limits
        self._public = public = urlsplit((settings.public_url or "").lower())
        self._public_origin = f"{public.scheme}://{public.netloc}" if public.netloc else None
        machine = socket.gethostname().lower()
        own_names = () if is_loopback(settings.host) else (settings.host.lower(), machine, f"{machine}.local")
        self._names = {public.hostname, *own_names}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_page = not scope.get("path", "").startswith((API, "/health"))

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *HEADERS, *(REVALIDATED if is_page else ())]
                self._redirect_in_public(message)
            await send(message)

        app = self._app if scope["type"] == "lifespan" else self._app_for(scope)
        with suppress(asyncio.CancelledError):  # the server is stopping, and this request outlasted its grace
            await app(scope, receive, send_with_headers if scope["type"] == "http" else send)

    def _redirect_in_public(self, start: Message) -> None:
        """A proxy need not pass on the scheme or the port that its client used, but --public-url has both."""
        if start["status"] == 307 and self._public_origin:
            headers = MutableHeaders(scope=start)
            target = URL(headers["location"])
            if target.hostname == self._public.hostname:
                headers["location"] = str(target.replace(scheme=self._public.scheme, netloc=self._public.netloc))

    def _app_for(self, scope: Scope) -> ASGIApp:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        try:
            self._check_host(host)
            self._check_origin(host, headers.get("origin"))
            if scope["path"] != "/health":
                self._limits.spend(address_of(scope))
        except GamestoreError as error:
            return refusal(error) if scope["type"] == "http" else WebSocketClose()
        length = headers.get("content-length", "")
        if scope["type"] == "http" and length.isdecimal() and float(length) > LARGEST_BODY:
            return refusal(InputError(f"A request's body may have {LARGEST_BODY:,} bytes."), status=413)
        return self._app

    def _check_host(self, host: str) -> None:
        """Against DNS rebinding, by which a stranger's page gives its own name to this server's address."""
        found = HOST_HEADER.fullmatch(host)
        name = (found["v6"] or found["name"]) if found else ""
        is_own_address = as_address(name) is not None and not is_loopback(self._settings.host)
        if not (is_loopback(name) or is_own_address or name in self._names):
            raise DeniedError("This server does not answer to that host name; start it with --public-url to add one.")

    def _check_origin(self, host: str, origin: str | None) -> None:
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}", self._public_origin):
            raise DeniedError("This server takes no requests from other sites' pages.")


def address_of(scope: Scope) -> str:
    address, _port = scope.get("client") or ("", 0)
    return str(address)


def refusal(error: GamestoreError, status: int | None = None) -> Response:
    told = refused(error)
    headers = {"retry-after": "1"} if told.reason in PASSING else None
    return Response(json.encode(told), status or REASONS[told.reason][1], headers, "application/json")
