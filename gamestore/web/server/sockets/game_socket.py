"""The WebSocket: a hello, then moves one way and pushes the other."""

import asyncio
from collections.abc import Awaitable
from contextlib import nullcontext
from itertools import dropwhile

from aiohttp import web
from more_itertools import tail
from msgspec.structs import replace

from gamestore.errors import DeniedError, GamestoreError, InputError, LimitError
from gamestore.game import Viewer
from gamestore.play.game_stream import GameChange
from gamestore.play.replay import transitions
from gamestore.play.views.narration import introduction
from gamestore.play.views.screens import recap
from gamestore.play.views.visibility import question
from gamestore.web.protocol.links import digest, hex_digest
from gamestore.web.protocol.messages import FromClient, FromServer, Hello, LiveHint, LiveMove, Ping, Pong, State
from gamestore.web.protocol.updates import Detail, Update, encode
from gamestore.web.server.limits import MESSAGES_A_SECOND, PING_SECONDS, Allowance
from gamestore.web.server.live import seat_actions
from gamestore.web.server.live.live_game import RECENT_EVENTS, LiveGame
from gamestore.web.server.live.live_games import LiveGames
from gamestore.web.server.live.live_presence import Visitor
from gamestore.web.server.refusals import refused
from gamestore.web.server.routes.routing import Server
from gamestore.web.server.sockets.lifetime import answer_each
from gamestore.web.server.sockets.outbox import Outbox
from gamestore.web.server.tasks import repeat_until, together

RECENT_STEPS = 300  # more than a deal of ten players has
HINT_COST = 25
TOO_FAR_BEHIND = "This connection fell too far behind; connect again to catch up."


async def live(server: Server, request: web.Request, socket: web.WebSocketResponse, hello: Hello) -> None:
    live_games = server.live_games
    live_game = await live_games.find(request.match_info["game"])
    role = await seat_actions.role_of(live_games, live_game, hello.token)
    stream = await live_games.commits.catch_up(live_game)
    # Found again, since a long wait for the database can outlast an idle game's time in memory.
    live_game = await live_games.find(stream.ref.id)
    visitor = Visitor(hex_digest(hello.token), stream.ref.id) if hello.token else None
    with live_games.presence.connected(visitor) if visitor else nullcontext():
        await Subscriber(live_games, live_game, request, socket, role, hello).run()


class Subscriber:
    def __init__(
        self,
        live_games: LiveGames,
        live_game: LiveGame,
        request: web.Request,
        socket: web.WebSocketResponse,
        role: int | None,
        hello: Hello,
    ) -> None:
        self.digest = None if hello.token is None else digest(hello.token)
        self._live_games = live_games
        self._live_game = live_game
        self._role = role
        self._after = hello.after
        self._detail = Detail.asked_by(hello, live_game.stream.state.game)
        self._recent = hello.recent
        self._allowance = Allowance(MESSAGES_A_SECOND)
        self._socket = socket
        self._outbox = Outbox(request, socket, overflowed=lambda: self._drop(LimitError(TOO_FAR_BEHIND)))
        self._asked = question(live_game.stream.state, role, self._detail.words) if role else None
        self._dropped: asyncio.Future[GamestoreError] = asyncio.get_running_loop().create_future()

    async def run(self) -> None:
        # From this instant every change is kept, so the greeting and the pushes leave no gap.
        self._live_game.listeners.add(self)
        try:
            await together(self._converse(self._live_game.recent()), self._until_dropped(), repeat_until(self._ping))
        finally:
            self._live_game.listeners.discard(self)

    def tell(self, shared: Update) -> None:
        self._send(self._push(shared))

    def revoke(self) -> None:
        self._drop(DeniedError(seat_actions.REVOKED))

    def _push(self, shared: Update) -> bytes:
        if self._detail.chosen and shared.is_only_others_choosing(self._role, self._asked):
            return shared.chosen
        if self._detail.changes and shared.has_chosen_and_waits(self._role):
            self._asked = None
            return shared.chosen_as(Viewer(self._role))
        state = shared.state(self._role, self._detail, self._asked)
        self._asked = state.question
        return encode(state)

    def _send(self, message: bytes) -> None:
        if not self._dropped.done():
            self._outbox.put(message)

    def _drop(self, reason: GamestoreError) -> None:
        if not self._dropped.done():
            self._dropped.set_result(reason)

    async def _until_dropped(self) -> None:
        raise await self._dropped

    async def _ping(self) -> None:
        await asyncio.sleep(PING_SECONDS)
        await self._socket.ping()

    async def _converse(self, recent: Awaitable[GameChange]) -> None:
        greeting = await self._live_games.reading.run(self._greeting, await recent, self._live_game.seconds_left)
        self._outbox.open(encode(greeting))
        await answer_each(self._socket, self._answer)

    async def _answer(self, message: FromClient) -> None:
        self._allowance.spend(HINT_COST if isinstance(message, LiveHint) else 1)
        if isinstance(message, Hello):
            raise InputError("Only the first message may be a hello.")
        self._send(encode(Pong() if isinstance(message, Ping) else await self._reply(message)))

    async def _reply(self, message: LiveMove | LiveHint) -> FromServer:
        try:
            seat = seat_actions.seat_of(self._role)
            if isinstance(message, LiveHint):
                return await seat_actions.hint(self._live_games, self._live_game, seat, message)
            return await seat_actions.answer(self._live_games, self._live_game, seat, message)
        except GamestoreError as error:
            return refused(error, message.question)

    def _greeting(self, recent: GameChange, seconds_left: float | None) -> State:
        stream, after = recent.after, self._after
        if after is None or stream.last.seq - after > RECENT_EVENTS:
            shown = tail(RECENT_STEPS, transitions(recent)) if self._recent else ()
            greeting = replace(Update(stream, shown, seconds_left).state(self._role, self._detail), recap=recap(recent))
        else:
            missed = dropwhile(lambda transition: transition.seq <= after, transitions(recent))
            greeting = Update(stream, missed, seconds_left).state(self._role, self._detail)
        return replace(greeting, introduction=introduction(stream))
