"""The checks that every request passes first, and the headers that every reply gets."""

import re
import socket
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from msgspec import json

from gamestore.errors import DeniedError, GamestoreError, InputError, NotFoundError
from gamestore.web.protocol.links import as_address, is_loopback
from gamestore.web.protocol.messages import API, IMPORTS, PASSING, REASONS
from gamestore.web.server import static_files
from gamestore.web.server.limits import LARGEST_BODY, LARGEST_UPLOAD, Limits
from gamestore.web.server.proxies import Proxies
from gamestore.web.server.refusals import refused
from gamestore.web.server.settings import Settings

HOST_HEADER = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::[0-9]{1,5})?")
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
HEADERS = {"content-security-policy": POLICY, "x-content-type-options": "nosniff", "referrer-policy": "same-origin"}


def guard(settings: Settings, limits: Limits) -> Middleware:
    proxies, site = Proxies(), Site(settings)

    @web.middleware
    async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
        request = proxies.original(request)
        is_socket = request.headers.get("upgrade", "").lower() == "websocket"
        try:
            site.check(request.headers.get("host", "").lower(), request.headers.get("origin"))
            if not (request.path == "/health" or request.path.startswith(static_files.PREFIX)):
                limits.spend(address_of(request))
            if is_socket and not request.path.endswith("/live"):
                raise DeniedError("There is no WebSocket at this address.")
            if not request.raw_path.isascii():
                raise InputError("A URL must be in ASCII; escape other characters with %.")
            if (request.content_length or 0) > _largest_body(request):
                return _too_large(request)
            return await handler(request)
        except GamestoreError as error:
            return refusal(error, 403 if is_socket else None)
        except web.HTTPTemporaryRedirect as moved:
            raise web.HTTPTemporaryRedirect(f"{site.origin_of(request)}{moved.location}") from None
        except web.HTTPRequestEntityTooLarge:
            return _too_large(request)
        except web.HTTPClientError as error:
            return _unrouted(request, error)

    return guarded


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    response.headers.popall("server", None)
    if not request.path.startswith((API, "/health")):
        response.headers["cache-control"] = "no-cache"  # or a browser could mix two releases' modules


class Site:
    """The names that this server answers to."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        public = urlsplit((settings.public_url or "").lower())
        self._public_name = public.hostname
        self._public_origin = f"{public.scheme}://{public.netloc}" if public.netloc else None
        machine = socket.gethostname().lower()
        own_names = () if is_loopback(settings.host) else (settings.host.lower(), machine, f"{machine}.local")
        self._names = {public.hostname, *own_names}

    def check(self, host: str, origin: str | None) -> None:
        self._check_host(host)
        self._check_origin(host, origin)

    def origin_of(self, request: web.Request) -> str:
        """A proxy need not pass on the scheme or the port that its client used, but --public-url has both."""
        is_public = _name_in(request.host.lower()) == self._public_name
        return (is_public and self._public_origin) or f"{request.scheme}://{request.host}"

    def _check_host(self, host: str) -> None:
        """Against DNS rebinding, by which a stranger's page gives its own name to this server's address."""
        name = _name_in(host)
        is_own_address = as_address(name) is not None and not is_loopback(self._settings.host)
        if not (is_loopback(name) or is_own_address or name in self._names):
            raise DeniedError("This server does not answer to that host name; start it with --public-url to add one.")

    def _check_origin(self, host: str, origin: str | None) -> None:
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}", self._public_origin):
            raise DeniedError("This server takes no requests from other sites' pages.")


def address_of(request: web.Request) -> str:
    return request.remote or ""


def refusal(error: GamestoreError, status: int | None = None) -> web.Response:
    told = refused(error)
    return web.Response(
        body=json.encode(told),
        status=status or REASONS[told.reason][1],
        headers={"retry-after": "1"} if told.reason in PASSING else None,
        content_type="application/json",
    )


def _name_in(host: str) -> str:
    found = HOST_HEADER.fullmatch(host)
    return (found["v6"] or found["name"]) if found else ""


def _largest_body(request: web.Request) -> int:
    return LARGEST_UPLOAD if request.path == API + IMPORTS else LARGEST_BODY


def _too_large(request: web.Request) -> web.Response:
    response = refusal(InputError(f"A request's body may have {_largest_body(request):,} bytes."), status=413)
    response.force_close()
    return response


def _unrouted(request: web.Request, error: web.HTTPClientError) -> web.StreamResponse:
    is_a_person = "text/html" in request.headers.get("accept", "") and not request.path.startswith(API)
    if error.status == 404 and is_a_person:  # the page says so in a person's words
        return static_files.file_response(static_files.INDEX, 404)
    kind = NotFoundError if error.status == 404 else InputError
    response = refusal(kind(f"{error.reason}; {API}/openapi.json lists what this server takes."), error.status)
    if isinstance(error, web.HTTPMethodNotAllowed):
        response.headers["allow"] = ", ".join(sorted(error.allowed_methods))
    return response
