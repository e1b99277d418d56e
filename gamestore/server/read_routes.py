"""The operations that only look. Without a seat's token they give what is public."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from msgspec.structs import asdict, replace
from starlette.responses import Response

from gamestore.analysis.review import Review
from gamestore.analysis.review_cache import kept_review
from gamestore.errors import DamagedError
from gamestore.games import GAMES
from gamestore.page.replay_document import ReplayDocument, kind, replay_document, review_for, valid_part
from gamestore.projections.screens import Frame
from gamestore.projections.summary import Filter, Summary
from gamestore.projections.visibility import Asker
from gamestore.protocol.messages import (
    Catalogue,
    ExportQuery,
    Found,
    ListQuery,
    LookupQuery,
    PositionQuery,
    Shown,
    ViewQuery,
)
from gamestore.queries import Perspective
from gamestore.server import seat_actions
from gamestore.server.routing import UNCACHED, Call, Operation
from gamestore.server.tasks import Threads
from gamestore.text import printable

T = TypeVar("T")

FILES = {
    "scores": ("txt", "text/plain"),
    "csv": ("csv", "text/csv"),
    "excel": ("csv", "text/csv"),
    "json": ("json", "application/json"),
    "log": ("jsonl", "application/jsonl"),
    "html": ("html", "text/html"),
}


async def catalogue(call: Call) -> Catalogue:
    """The games that can be played here, with their options and bots."""
    return Catalogue(tuple(map(kind, GAMES.values())), needs_key=call.settings.key is not None)


async def list_games(call: Call, query: ListQuery) -> object:
    """Games, newest first."""
    game, player = query.game and printable(query.game), query.player and printable(query.player)
    wanted = replace(Filter(**asdict(query)), game=game, player=player)
    return await call.live_games.reading.run(call.live_games.writer.listed, wanted)


async def lookup(call: Call, query: LookupQuery) -> Found:
    """The id of a game, from its name, the start of its id, or `last`."""
    ref = await call.live_games.reading.run(call.live_games.writer.find_public, query.game)
    return Found(ref.id, ref.name)


async def position(call: Call, query: PositionQuery) -> Shown:
    """The position now or after a turn, and the seat's open question."""
    return await _seen(call, query, lambda game: game.position(query.turn), call.live_games.reading)


async def text_replay(call: Call, query: ViewQuery) -> tuple[Frame, ...]:
    """Each turn as text."""
    return await _seen(call, query, lambda game: tuple(game.frames()), call.live_games.studying)


async def replay(call: Call, query: ViewQuery) -> ReplayDocument:
    """Each turn as views, with the ledger and the audit's result. A damaged game gives its valid part."""
    try:
        return await _seen(call, query, lambda game: replay_document(game.log, game.viewer), call.live_games.studying)
    except DamagedError:
        return await call.live_games.studying.run(valid_part, call.live_games.writer, call.game)


async def review(call: Call, query: ViewQuery) -> Review:
    """Each choice of an ended game beside the best one."""
    reviewer = partial(kept_review, call.live_games.writer)
    return await _seen(call, query, lambda game: review_for(game.log, game.viewer, reviewer), call.live_games.reviewing)


async def export(call: Call, query: ExportQuery) -> Response:
    """The game as a file. The portable log opens when the game has ended."""
    extension, media_type = FILES[query.format]

    def as_file(game: Perspective) -> Response:
        download = {"content-disposition": f'attachment; filename="{game.log.ref.id}.{extension}"'}
        content = game.export(query.format, partial(kept_review, call.live_games.writer))
        return Response(content, headers=UNCACHED | download, media_type=media_type)

    threads = call.live_games.reviewing if query.format == "html" else call.live_games.reading
    return await _seen(call, query, as_file, threads)


async def _seen(call: Call, query: ViewQuery, make: Callable[[Perspective], T], threads: Threads) -> T:
    live_game = await call.live_games.find(call.game)
    asker = Asker(seat=await seat_actions.role_of(call.live_games, live_game, call.token) or None)

    def made() -> T:
        log = call.live_games.writer.load(live_game.stream.ref)
        return make(Perspective.of(log, asker, query.seat, query.reveal))

    return await threads.run(made)


OWN_VIEW = "Optional: a seat's token, for its view of an unfinished game."
OPERATIONS = (
    Operation("GET", "/catalogue", catalogue, Catalogue),
    Operation("GET", "/games", list_games, tuple[Summary, ...], ListQuery),
    Operation("GET", "/lookup", lookup, Found, LookupQuery),
    Operation("GET", "/games/{game}", position, Shown, PositionQuery, OWN_VIEW),
    Operation("GET", "/games/{game}/frames", text_replay, tuple[Frame, ...], ViewQuery, OWN_VIEW, cost=9),
    Operation("GET", "/games/{game}/replay", replay, ReplayDocument, ViewQuery, OWN_VIEW, cost=9),
    Operation("GET", "/games/{game}/review", review, Review, ViewQuery, cost=99),
    Operation("GET", "/games/{game}/export", export, None, ExportQuery, OWN_VIEW, cost=4),
)
