"""A client's WebSocket, which reconnects by itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from threading import Event, RLock, Thread
from typing import Any, Generic, TypeAlias, TypeVar, cast

from msgspec import DecodeError, Struct, json
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from gamestore.errors import GamestoreError, ServerError
from gamestore.files.logs import LARGEST_LOG
from gamestore.sequences import each, until
from gamestore.web.client.rest import GIVE_UP_SECONDS, RETRY_SECONDS, Client, UnreachableError, retrying
from gamestore.web.protocol.messages import API, PASSING, Refused

News = TypeVar("News")

HEARTBEAT_SECONDS = 5.0  # between pings, and for the answer to one


class Interrupted(Struct, frozen=True):
    """The connection is lost, and is being made again."""


Trouble: TypeAlias = Interrupted | GamestoreError


class ReconnectingSocket(ABC, Generic[News]):
    """Calls `hear` from a thread of its own. An error is the last thing that it hears."""

    decoder: json.Decoder[Any]
    is_patient = False  # whether a failure is waited out, as it always is once the server has answered

    def __init__(self, client: Client, path: str, hear: Callable[[News | Trouble], object]) -> None:
        self._client = client
        self._address = f"ws{client.url[len('http') :]}{API}{path}/live"
        self._hear = hear
        self._lock = RLock()
        self._connection: ClientConnection | None = None
        self._is_answered = False  # on the present connection
        self._closed = Event()
        Thread(target=self._run, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        connection = self._connection
        if connection:
            connection.close()

    @abstractmethod
    def _greeting(self) -> Iterable[Struct]:
        """What to send first on each connection."""

    @abstractmethod
    def _news(self, message: Any) -> News:
        """What to pass on, once it has been checked."""

    def _send(self, message: Struct) -> None:
        with self._lock, suppress(WebSocketException, OSError):  # the listener finds the loss too
            if self._connection:
                self._connection.send(json.encode(message), text=True)

    def _run(self) -> None:
        try:
            until(self._listen_until_lost)
        except GamestoreError as error:
            self._hear(error)
        except (DecodeError, UnicodeError, RecursionError):
            self._hear(ServerError("The server sent something that this release cannot read; upgrade gamestore."))
        except Exception as error:  # such as an unusable proxy; whoever waits to hear must not wait for ever
            self._hear(self._client.unreachable(error))

    def _listen_until_lost(self) -> bool:
        """True once the socket has been closed for good."""
        retrying(self._connect_and_listen, (UnreachableError,), GIVE_UP_SECONDS if self.is_patient else 0)
        if not self._closed.is_set():
            self._hear(Interrupted())
        return self._closed.wait(RETRY_SECONDS)

    def _connect_and_listen(self) -> None:
        """It fails only if the server never answers."""
        failure: Exception = ConnectionError("it closed the connection")
        self._is_answered = False
        handshake = _OneHandshake()
        try:
            with self._connect(handshake) as connection:
                self._greet(connection)
                each(self._received, () if self._closed.is_set() else connection)
        except (WebSocketException, OSError) as error:
            failure = error
        if locations := handshake.redirects():
            raise self._client.moved(locations[0])
        if not (self._is_answered or self._closed.is_set()):
            raise self._client.unreachable(failure)

    def _connect(self, handshake: "_OneHandshake") -> ClientConnection:
        return connect(
            self._address,
            proxy=self._client.proxy,
            create_connection=cast(type[ClientConnection], handshake),  # its docs allow any wrapper
            max_size=LARGEST_LOG,
            ping_interval=HEARTBEAT_SECONDS,
            ping_timeout=HEARTBEAT_SECONDS,
            close_timeout=1,
        )

    def _greet(self, connection: ClientConnection) -> None:
        with self._lock:
            self._connection = connection
            each(self._send, self._greeting())

    def _received(self, text: str | bytes) -> None:
        message = self.decoder.decode(text)
        if isinstance(message, Refused) and message.question is None:
            is_passing = self.is_patient and message.reason in PASSING
            raise ConnectionError(message.error) if is_passing else message.exception()
        news = self._news(message)
        self._is_answered = self.is_patient = True
        self._hear(news)


class _OneHandshake:
    """A factory that makes one connection, since websockets has no option against redirects.

    The greeting would take a seat's token wherever they led.
    """

    _made: ClientConnection | None = None

    def __call__(self, *arguments: Any, **options: Any) -> ClientConnection:
        if self._made:
            raise ConnectionError("it redirects")
        self._made = ClientConnection(*arguments, **options)
        return self._made

    def redirects(self) -> list[str]:
        response = self._made.response if self._made else None
        return response.headers.get_all("Location") if response and response.status_code // 100 == 3 else []
