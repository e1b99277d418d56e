"""The operations that only look. Without a seat's token they give what is public."""

from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import asdict, replace
from starlette.responses import Response

from gamestore.analysis.review import Review
from gamestore.errors import DeniedError
from gamestore.files.exports import EXPORTS
from gamestore.game import Viewer
from gamestore.games import GAMES
from gamestore.history.audit import Log
from gamestore.history.disclosure import question, snapshot, viewer_of
from gamestore.history.presentation import Frame, description, frames
from gamestore.history.replay import table_at
from gamestore.history.summary import Filter, Summary
from gamestore.server import seats
from gamestore.server.documents import ReplayDocument, kind, replay_document, review_for
from gamestore.server.messages import (
    Catalogue,
    ExportQuery,
    Found,
    ListQuery,
    LookupQuery,
    PositionQuery,
    Shown,
    ViewQuery,
)
from gamestore.server.operations import UNCACHED, Call, Operation
from gamestore.server.standalone import as_html
from gamestore.server.tasks import Threads
from gamestore.text import printable

T = TypeVar("T")

FILES = {
    "scores": ("txt", "text/plain"),
    "csv": ("csv", "text/csv"),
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
    return await call.rooms.reading.run(call.rooms.host.newest, wanted)


async def lookup(call: Call, query: LookupQuery) -> Found:
    """The id of a game, from its name, the start of its id, or `last`."""
    entry = await call.rooms.reading.run(call.rooms.host.find, query.game)
    return Found(entry.id, entry.name)


async def position(call: Call, query: PositionQuery) -> Shown:
    """The position now or after a turn, and the seat's open question."""

    def shown(log: Log, viewer: Viewer) -> Shown:
        table = log.table if query.turn is None else table_at(log, query.turn)
        asked = question(table.position, viewer.seat) if viewer.seat and query.turn is None else None
        return Shown(snapshot(table, viewer), description(table, viewer), asked)

    return await _from_log(call, query, shown, call.rooms.reading)


async def text_replay(call: Call, query: ViewQuery) -> tuple[Frame, ...]:
    """Each turn as text."""
    return await _from_log(call, query, lambda log, viewer: tuple(frames(log, viewer)), call.rooms.studying)


async def replay(call: Call, query: ViewQuery) -> ReplayDocument:
    """Each turn as views, with the ledger and the audit's result."""
    return await _from_log(call, query, replay_document, call.rooms.studying)


async def review(call: Call, query: ViewQuery) -> Review:
    """Each choice of an ended game beside the best one."""
    return await _from_log(call, query, review_for, call.rooms.reviewing)


async def export(call: Call, query: ExportQuery) -> Response:
    """The game as a file. The portable log opens when the game has ended."""
    extension, media_type = FILES[query.format]

    def as_file(log: Log, viewer: Viewer) -> Response:
        if query.format == "log" and not log.table.ended:
            raise DeniedError(f"{log.table.entry.name} is unfinished, and its log opens only when it ends.")
        content = {**EXPORTS, "html": as_html}[query.format](log, viewer)
        download = {"content-disposition": f'attachment; filename="{log.table.entry.id}.{extension}"'}
        return Response(content, headers=UNCACHED | download, media_type=media_type)

    return await _from_log(call, query, as_file, call.rooms.reviewing if query.format == "html" else call.rooms.reading)


async def _from_log(call: Call, query: ViewQuery, make: Callable[[Log, Viewer], T], threads: Threads) -> T:
    """The one place that decides whose view a request gets."""
    room = await call.rooms.find(call.game)
    own_seat = await seats.role_of(call.rooms, room, call.token) or None

    def made() -> T:
        log = call.rooms.host.load(room.table.entry)
        if log.table.ended:
            return make(log, viewer_of(log.table, query.seat))
        if query.seat not in (None, own_seat):
            raise DeniedError(f"Seat {query.seat}'s view needs its link until the game ends; leave out --as.")
        return make(log, viewer_of(log.table, own_seat))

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
