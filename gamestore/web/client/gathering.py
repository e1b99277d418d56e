"""A gathering, as one secret's holder reaches it over the network."""

from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import partial
from queue import Empty, SimpleQueue

from msgspec import Struct, json

from gamestore.errors import GamestoreError, ServerError, StoreError
from gamestore.files.machine_secret import machine_secret
from gamestore.play.creation import ID
from gamestore.play.names import player_key, tidied
from gamestore.sequences import until
from gamestore.web.client.rest import Client, retrying
from gamestore.web.client.websocket import Interrupted, ReconnectingSocket, Trouble
from gamestore.web.protocol.gatherings import Table
from gamestore.web.protocol.links import TableLink, derived
from gamestore.web.protocol.messages import Hello, Refused

REPEAT_SECONDS = 5  # for a request that got no reply
GLANCE_SECONDS = 0.1


def seat_secret(link: TableLink, name: str) -> str:
    """The same each time on this machine. It depends on the server, so that no other can collect it by a like link."""
    return derived(machine_secret(), f"seat {Client(link.server).url} {link.id} {player_key(tidied(name))}")


class RemoteTable:
    def __init__(self, url: str, table_id: str, token: str | None) -> None:
        self.client = Client(url, token, limit_seconds=REPEAT_SECONDS)
        self._path = f"/tables/{table_id}"

    def look(self) -> Table:
        return _checked(self.client, self.client.get(self._path, Table))

    def ask(self, action: str, body: object = None) -> Table:
        """Every action may be repeated safely."""
        post = partial(self.client.post, f"{self._path}/{action}", Table, body)
        return _checked(self.client, retrying(post, (ServerError, StoreError), REPEAT_SECONDS))

    def listen(self, hear: Callable[[Table | Trouble], object]) -> "TableSocket":
        return TableSocket(self.client, self._path, hear)

    def follow(self, is_done: Callable[[Table], bool], interrupted: Callable[[], None]) -> Table:
        """Show `is_done` the latest table, several times a second, until it says yes."""
        inbox: SimpleQueue[Table | Trouble] = SimpleQueue()
        latest: Table | Trouble | None = None

        def glance() -> Table | None:
            nonlocal latest
            with suppress(Empty):
                latest = inbox.get(timeout=GLANCE_SECONDS)
                if isinstance(latest, Interrupted):
                    interrupted()
            if isinstance(latest, GamestoreError):
                raise latest
            return latest if isinstance(latest, Table) and is_done(latest) else None

        with closing(self.listen(inbox.put)):
            return until(glance)


class TableSocket(ReconnectingSocket[Table]):
    decoder = json.Decoder(Table | Refused)
    is_patient = True  # the table has been seen already, by HTTP

    def _greeting(self) -> Iterable[Struct]:
        return (Hello(self._client.token),)

    def _news(self, message: Table | Refused) -> Table:
        if isinstance(message, Refused):
            raise message.exception()
        return _checked(self._client, message)


def _checked(client: Client, table: Table) -> Table:
    if not all(map(ID.fullmatch, table.games)) or (table.status == "playing" and not table.games):
        raise client.strange()
    return table
