"""The HTTP side of a client."""

import re
import ssl
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import urlencode, urljoin, urlsplit

from msgspec import DecodeError, json

from gamestore.core.records import Record
from gamestore.errors import GamestoreError, InputError, LimitError, ServerError
from gamestore.files.logs import LARGEST_LOG, parse_log
from gamestore.files.reading import lines_of
from gamestore.text import printable, quoted, shortened
from gamestore.web.protocol.links import is_loopback
from gamestore.web.protocol.messages import API, Refused

if TYPE_CHECKING:
    import httpx

T = TypeVar("T")

WAIT_SECONDS = 120
RETRY_SECONDS = 0.5
GIVE_UP_SECONDS = 300  # on a server that has gone away in the middle of a game
LIMIT_SECONDS = 30  # on one that keeps answering "too many requests"
LARGEST_REFUSAL = 100_000
CHUNK = 2**16
# Nothing is decompressed, so a small reply cannot grow past the limit in memory.
HEADERS = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
# In UTF-8, the control codes that can drive a terminal. No honest reply holds one.
CONTROL_CODE = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\xc2[\x80-\x9f]")


class UnreachableError(ServerError):
    """No answer came."""


class MovedError(ServerError):
    """A redirect came. It is never followed, since a secret would go wherever it points."""


def retrying(work: Callable[[], T], passing: tuple[type[GamestoreError], ...], seconds: float) -> T:
    """Try again after any of the `passing` errors, until the time is up."""
    from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_fixed

    may_pass = retry_if_exception(lambda error: isinstance(error, passing) and not isinstance(error, MovedError))
    return Retrying(retry=may_pass, stop=stop_after_delay(seconds), wait=wait_fixed(RETRY_SECONDS), reraise=True)(work)


class Client:
    def __init__(self, url: str, token: str | None = None, limit_seconds: float | None = None) -> None:
        self.url = _with_scheme(url).rstrip("/")
        self.is_local = is_loopback(_hostname(self.url))
        self.token = token
        self._limit_seconds = LIMIT_SECONDS if limit_seconds is None else limit_seconds

    @property
    def proxy(self) -> str | None:
        """Python's choice, for requests and WebSockets alike. Left to choose, their libraries would disagree."""
        from urllib.request import getproxies, proxy_bypass

        parts = urlsplit(self.url)
        proxy = None if self.is_local or proxy_bypass(parts.netloc) else getproxies().get(parts.scheme)
        return proxy and _with_scheme(proxy)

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

    def unreachable(self, error: Exception) -> UnreachableError:
        cause = shortened(str(error), 200)
        remedy = "check that it is running" + (", and your proxy settings" if self.proxy else "")
        return UnreachableError(f"The server {printable(self.url)} cannot be reached ({cause}); {remedy}.")

    def moved(self, location: str) -> MovedError:
        address = re.sub("^ws", "http", urljoin(self.url, location)).partition(API)[0]
        return MovedError(
            f"{printable(self.url)} redirects to {printable(shortened(address, 200))}; "
            "if you trust that address, use it instead."
        )

    def strange(self) -> ServerError:
        return ServerError(f"{printable(self.url)} does not answer as a gamestore server does; check the URL.")

    def _request(self, path: str, body: bytes | None) -> bytes:
        return self._harmless(retrying(partial(self._request_once, path, body), (LimitError,), self._limit_seconds))

    def _request_once(self, path: str, body: bytes | None) -> bytes:
        import httpx  # slow to load, and some users of this module send nothing

        try:
            with self._response(path, body) as response:
                if response.has_redirect_location:
                    raise self.moved(response.headers["Location"])
                if not response.is_success:
                    raise self._refusal(response)
                content = _read(response, LARGEST_LOG)
        except GamestoreError:  # an InputError is a ValueError too
            raise
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, ImportError) as error:
            raise self.unreachable(error) from error  # an ImportError is for a SOCKS proxy
        if len(content) > LARGEST_LOG:
            raise ServerError(f"The server's reply is over the limit of {LARGEST_LOG:,} bytes.")
        return content

    def _response(self, path: str, body: bytes | None) -> "AbstractContextManager[httpx.Response]":
        import httpx

        bearer = {"Authorization": f"Bearer {self.token}".rstrip()} if self.token else {}
        return _http(self.proxy, self.url.lower().startswith("https:")).stream(
            "GET" if body is None else "POST",
            self.url + API + path,
            content=body,
            headers=httpx.Headers({**HEADERS, **bearer}, encoding="latin-1"),
        )

    def _refusal(self, response: "httpx.Response") -> GamestoreError:
        import httpx

        try:
            return json.decode(_read(response, LARGEST_REFUSAL), type=Refused).exception()
        except (DecodeError, UnicodeError, RecursionError, httpx.HTTPError):
            status = response.status_code
            return ServerError(f"{printable(self.url)} answered {status}; check that it is a gamestore server.")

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


def _read(response: "httpx.Response", most: int) -> bytes:
    """The body, or if that is over `most` bytes, just enough of it to tell."""
    return b"".join(islice(response.iter_raw(CHUNK), most // CHUNK + 1))


@cache
def _http(proxy: str | None, is_secure: bool) -> "httpx.Client":
    import httpx

    return httpx.Client(
        auth=httpx.Auth(),  # or a name in the URL would replace the token
        proxy=proxy,
        trust_env=False,
        # The system's certificates, which the WebSocket trusts too. They are slow to load.
        verify=ssl.create_default_context() if is_secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        timeout=WAIT_SECONDS,
        limits=httpx.Limits(max_keepalive_connections=0),  # one that died in silence would cost the whole timeout
    )


def _with_scheme(address: str) -> str:
    return address if "://" in address else f"http://{address}"


def _hostname(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_usable = parts.scheme in ("http", "https") and parts.port != 0 and not (parts.query or parts.fragment)
    except ValueError:
        is_usable = False
    if not is_usable or not parts.hostname:
        raise InputError(f"{quoted(url.partition('#')[0])} is not a server's URL, such as http://127.0.0.1:8000.")
    return parts.hostname
