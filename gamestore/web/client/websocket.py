"""A client's WebSocket, which reconnects and catches up by itself."""

import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Lock, Thread
from typing import TypeAlias

from msgspec import DecodeError, Struct, json
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from gamestore.errors import GamestoreError, ServerError
from gamestore.files.logs import LARGEST_LOG
from gamestore.sequences import each, until
from gamestore.web.client.cross_check import is_well_formed
from gamestore.web.client.rest import GIVE_UP_SECONDS, RETRY_SECONDS, Client
from gamestore.web.protocol.messages import (
    API,
    PASSING,
    Accepted,
    Advice,
    Chosen,
    FromServer,
    Hello,
    LiveHint,
    LiveMove,
    Refused,
    State,
)

HEARTBEAT_SECONDS = 5.0  # between pings, and for the answer to one

_decode = json.Decoder(FromServer).decode


class Interrupted(Struct, frozen=True):
    """The connection is lost, and is being made again."""


Heard: TypeAlias = State | Accepted | Advice | Refused | Interrupted | GamestoreError


class ReconnectingSocket:
    """Calls `hear` from a thread of its own. An error is the last thing that it hears."""

    def __init__(self, client: Client, game_id: str, hear: Callable[[Heard], None]) -> None:
        self._client = client
        self._address = f"ws{client.url.removeprefix('http')}{API}/games/{game_id}/live"
        self._hear = hear
        self._lock = Lock()
        self._socket: ClientConnection | None = None
        self._unanswered: LiveMove | LiveHint | None = None
        self._state: State | None = None
        self._lost_at: float | None = None
        self._closed = Event()
        Thread(target=self._run, daemon=True).start()

    def send(self, message: LiveMove | LiveHint) -> None:
        """It is sent again after each reconnection until it is answered. The server counts a move once."""
        with self._lock:
            self._unanswered = message
            if self._socket:
                with suppress(WebSocketException, OSError):
                    self._socket.send(json.encode(message), text=True)

    def close(self) -> None:
        self._closed.set()
        socket = self._socket
        if socket:
            socket.close()

    def _run(self) -> None:
        try:
            until(self._connect_and_listen)
        except GamestoreError as error:
            self._hear(error)
        except (DecodeError, UnicodeError, RecursionError):
            self._hear(ServerError("The server sent something that this release cannot read; upgrade gamestore."))
        except Exception as error:  # such as an unusable proxy; whoever waits to hear must not wait for ever
            self._hear(self._client.unreachable(error))

    def _connect_and_listen(self) -> bool:
        """True once the socket has been closed for good."""
        failure: Exception = ConnectionError("it closed the connection")
        try:
            with self._connect() as socket:
                self._greet(socket)
                each(self._received, socket)
        except (WebSocketException, OSError) as error:
            failure = error
        self._socket = None
        if self._closed.is_set():
            return True
        if self._state is None or (self._lost_at and time.monotonic() - self._lost_at > GIVE_UP_SECONDS):
            raise self._client.unreachable(failure)
        if self._lost_at is None:
            self._lost_at = time.monotonic()
            self._hear(Interrupted())
        return self._closed.wait(RETRY_SECONDS)

    def _connect(self) -> ClientConnection:
        return connect(
            self._address,
            proxy=None if self._client.is_local else True,
            max_size=LARGEST_LOG,
            ping_interval=HEARTBEAT_SECONDS,
            ping_timeout=HEARTBEAT_SECONDS,
            close_timeout=1,
        )

    def _greet(self, socket: ClientConnection) -> None:
        with self._lock:
            self._socket = socket
            hello = Hello(self._client.token, after=self._state.seq if self._state else None, brief=True)
            messages = filter(None, (hello, self._unanswered))
            each(lambda message: socket.send(json.encode(message), text=True), messages)

    def _received(self, text: str | bytes) -> None:
        message: FromServer = _decode(text)
        if isinstance(message, Refused) and message.question is None:
            if message.reason not in PASSING or self._state is None:
                raise message.exception()
            return
        if isinstance(message, Chosen):
            if self._state is None:
                raise self._client.strange()
            message = message.applied_to(self._state)
        if isinstance(message, State):
            if not is_well_formed(message):
                raise self._client.strange()
            self._state, self._lost_at = message, None
        else:
            self._unanswered = None
        self._hear(message)
