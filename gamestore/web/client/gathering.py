"""A gathering, as one secret's holder reaches it over the network."""

import time
from collections.abc import Callable
from functools import partial
from typing import Literal

from msgspec import DecodeError, json
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from gamestore.errors import ServerError, StoreError
from gamestore.files.machine_secret import machine_secret
from gamestore.play.creation import ID
from gamestore.play.names import player_key, tidied
from gamestore.sequences import until
from gamestore.web.client.rest import GIVE_UP_SECONDS, RETRY_SECONDS, Client, retrying
from gamestore.web.protocol.gatherings import PULSE_SECONDS, Table
from gamestore.web.protocol.links import TableLink, derived
from gamestore.web.protocol.messages import API, PASSING, Hello, Refused

REPEAT_SECONDS = 5  # for a request that got no reply
GLANCE_SECONDS = 0.1

_decode = json.Decoder(Table | Refused).decode


def seat_secret(link: TableLink, name: str) -> str:
    """The same each time on this machine. It depends on the server, so that no other can collect it by a like link."""
    return derived(machine_secret(), f"seat {Client(link.server).url} {link.id} {player_key(tidied(name))}")


class RemoteTable:
    def __init__(self, url: str, table_id: str, token: str | None) -> None:
        self.client = Client(url, token, limit_seconds=REPEAT_SECONDS)
        self._path = f"/tables/{table_id}"
        self._latest: Table | None = None  # on the present connection
        self._heard_at = 0.0

    def look(self) -> Table:
        return self._checked(self.client.get(self._path, Table))

    def ask(self, action: str, body: object = None) -> Table:
        """Every action may be repeated safely."""
        post = partial(self.client.post, f"{self._path}/{action}", Table, body)
        return self._checked(retrying(post, (ServerError, StoreError), REPEAT_SECONDS))

    def follow(self, is_done: Callable[[Table], bool], interrupted: Callable[[], None]) -> Table:
        """Show `is_done` the latest table, several times a second, until it says yes. It reconnects by itself."""

        def connect_and_listen() -> Table | None:
            self._latest = None
            try:
                with self._connected() as socket:
                    socket.send(json.encode(Hello(self.client.token)), text=True)
                    return until(partial(self._glance, socket, time.monotonic(), is_done))
            except (WebSocketException, OSError) as error:
                if time.monotonic() - self._heard_at > GIVE_UP_SECONDS:
                    raise self.client.unreachable(error) from error
            if self._latest:
                interrupted()
            time.sleep(RETRY_SECONDS)
            return None

        self._heard_at = time.monotonic()
        return until(connect_and_listen)

    def _glance(self, socket: ClientConnection, opened_at: float, is_done: Callable[[Table], bool]) -> Table | None:
        news = self._received(socket)
        if news:
            self._latest, self._heard_at = news, time.monotonic()
        elif time.monotonic() - max(self._heard_at, opened_at) > 3 * PULSE_SECONDS:
            raise TimeoutError("it has gone silent")
        return self._latest if self._latest and is_done(self._latest) else None

    def _connected(self) -> ClientConnection:
        proxy: Literal[True] | None = None if self.client.is_local else True
        return connect(f"ws{self.client.url.removeprefix('http')}{API}{self._path}/live", proxy=proxy, close_timeout=1)

    def _received(self, socket: ClientConnection) -> Table | None:
        try:
            message: Table | Refused = _decode(socket.recv(GLANCE_SECONDS))
        except TimeoutError:
            return None
        except (DecodeError, UnicodeError, RecursionError) as error:
            raise self.client.strange() from error
        if isinstance(message, Table):
            return self._checked(message)
        raise ConnectionError(message.error) if message.reason in PASSING else message.exception()

    def _checked(self, table: Table) -> Table:
        if not all(map(ID.fullmatch, table.games)) or (table.status == "playing" and not table.games):
            raise self.client.strange()
        return table
