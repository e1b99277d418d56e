"""The HTTP side of a client."""

import http.client
import re
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from msgspec import DecodeError, json

from gamestore.core.records import Record
from gamestore.errors import GamestoreError, InputError, LimitError, ServerError
from gamestore.files.logs import LARGEST_LOG, parse_log
from gamestore.files.reading import lines_of
from gamestore.protocol.links import is_loopback
from gamestore.protocol.messages import API, Refused
from gamestore.sequences import until
from gamestore.text import printable, quoted, shortened

T = TypeVar("T")

WAIT_SECONDS = 120
RETRY_SECONDS = 0.5
GIVE_UP_SECONDS = 300  # on a server that has gone away in the middle of a game
LIMIT_SECONDS = 30  # on one that keeps answering "too many requests"
# In UTF-8, the control codes that can drive a terminal. No honest reply holds one.
CONTROL_CODE = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\xc2[\x80-\x9f]")


def retrying(work: Callable[[], T], passing: tuple[type[GamestoreError], ...], seconds: float) -> T:
    """Try again after any of the `passing` errors, until the time is up."""
    deadline = time.monotonic() + seconds

    def attempt() -> tuple[T] | None:
        try:
            return (work(),)
        except passing:
            if time.monotonic() > deadline:
                raise
        time.sleep(RETRY_SECONDS)
        return None

    return until(attempt)[0]


class _NoRedirects(HTTPRedirectHandler):
    """A redirect would carry the token to wherever it points."""

    def redirect_request(self, *_request: Any) -> None:
        return None


class Client:
    def __init__(self, url: str, token: str | None = None) -> None:
        self.url = (url if "://" in url else f"http://{url}").rstrip("/")
        self.is_local = is_loopback(_hostname(self.url))
        self.token = token
        self._opener = build_opener(_NoRedirects, ProxyHandler({} if self.is_local else None))

    def get(self, path: str, reply: type[T], query: Mapping[str, object] | None = None) -> T:
        return self._decoded(self.download(path, query), reply)

    def post(self, path: str, reply: type[T], body: object = None) -> T:
        return self._decoded(self._request(path, b"" if body is None else json.encode(body)), reply)

    def download(self, path: str, query: Mapping[str, object] | None = None) -> bytes:
        given = dict(filter(lambda pair: None not in pair, (query or {}).items()))
        return self._request(f"{path}?{urlencode(given, errors='replace')}", None)

    def records(self, game_id: str) -> tuple[Record, ...]:
        """An ended game's log, not yet audited."""
        return parse_log(lines_of(self.download(f"/games/{game_id}/export", {"format": "log"}), "The server's log"))

    def unreachable(self, error: Exception) -> ServerError:
        cause = shortened(str(getattr(error, "reason", None) or error), 200)
        return ServerError(f"The server {printable(self.url)} cannot be reached ({cause}); check that it is running.")

    def strange(self) -> ServerError:
        return ServerError(f"{printable(self.url)} does not answer as a gamestore server does; check the URL.")

    def _request(self, path: str, body: bytes | None) -> bytes:
        return self._harmless(retrying(partial(self._request_once, path, body), (LimitError,), LIMIT_SECONDS))

    def _request_once(self, path: str, body: bytes | None) -> bytes:
        bearer = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        try:
            request = Request(self.url + API + path, body, {"Content-Type": "application/json", **bearer})
            with self._opener.open(request, timeout=WAIT_SECONDS) as response:
                content: bytes = response.read(LARGEST_LOG + 1)
                if response.length and len(content) <= LARGEST_LOG:
                    raise ConnectionError("its reply was cut short")
        except HTTPError as error:
            raise self._refusal(error) from error
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise self.unreachable(error) from error
        if len(content) > LARGEST_LOG:
            raise ServerError(f"The server's reply is over the limit of {LARGEST_LOG:,} bytes.")
        return content

    def _refusal(self, error: HTTPError) -> GamestoreError:
        try:
            return json.decode(error.read(100_000), type=Refused).exception()
        except (DecodeError, UnicodeError, RecursionError, OSError, http.client.HTTPException):
            return ServerError(f"{printable(self.url)} answered {error.code}; check that it is a gamestore server.")

    def _decoded(self, content: bytes, reply: type[T]) -> T:
        try:
            decoded = json.decode(content, type=reply)
            self._harmless(json.encode(decoded))  # as --json will print it
        except (DecodeError, UnicodeError, RecursionError) as error:
            raise self.strange() from error
        return decoded

    def _harmless(self, content: bytes) -> bytes:
        if CONTROL_CODE.search(content):
            raise self.strange()
        return content


def _hostname(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_usable = parts.scheme in ("http", "https") and parts.port != 0 and not (parts.query or parts.fragment)
    except ValueError:
        is_usable = False
    if not is_usable or not parts.hostname:
        raise InputError(f"{quoted(url.partition('#')[0])} is not a server's URL, such as http://127.0.0.1:8000.")
    return parts.hostname
