"""A game's WebSocket, which catches up after a lost connection and loses no move."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from msgspec import Struct, json

from gamestore.web.client.cross_check import is_well_formed
from gamestore.web.client.rest import Client
from gamestore.web.client.websocket import ReconnectingSocket, Trouble
from gamestore.web.protocol.messages import (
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

GameNews: TypeAlias = State | Accepted | Advice | Refused
Heard: TypeAlias = GameNews | Trouble


class GameSocket(ReconnectingSocket[GameNews]):
    decoder = json.Decoder(FromServer)

    def __init__(self, client: Client, game_id: str, hear: Callable[[Heard], None], animated: bool = False) -> None:
        """An `animated` client gets the view after each step, and the latest steps of a game under way."""
        self._animated = animated
        self._unanswered: LiveMove | LiveHint | None = None
        self._state: State | None = None
        super().__init__(client, f"/games/{game_id}", hear)

    def send(self, message: LiveMove | LiveHint) -> None:
        """It is sent again after each reconnection until it is answered. The server counts a move once."""
        with self._lock:
            self._unanswered = message
            self._send(message)

    def _greeting(self) -> Iterable[Struct]:
        after, animated = self._state.seq if self._state else None, self._animated
        hello = Hello(self._client.token, after, brief=not animated, recent=animated, changes=animated)
        return filter(None, (hello, self._unanswered))

    def _news(self, message: FromServer) -> GameNews:
        if isinstance(message, Chosen):
            if self._state is None:
                raise self._client.strange()
            message = message.applied_to(self._state)
        if isinstance(message, State):
            if not is_well_formed(message):
                raise self._client.strange()
            self._state = message
        else:
            self._unanswered = None
        return message
