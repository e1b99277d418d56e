"""The operations that only look. Without a seat's token they give what is public."""

from functools import partial

from aiohttp.web import Response
from msgspec import Raw
from msgspec.structs import asdict, replace

from gamestore.core.records import Record
from gamestore.errors import DamagedError
from gamestore.files.formats import FORMATS
from gamestore.games import GAMES
from gamestore.history import listing
from gamestore.history.perspective import Shown, position_now
from gamestore.league import voids
from gamestore.play.game_stream import GameStream
from gamestore.play.views.screens import Frame
from gamestore.play.views.summary import Filter, Summary
from gamestore.play.views.visibility import Asker, viewer_of
from gamestore.store.journal import entries_after
from gamestore.store.writer import Writer
from gamestore.text import printable
from gamestore.web.page.replay_document import ReplayDocument, kind
from gamestore.web.protocol.messages import (
    Catalogue,
    ExportQuery,
    Found,
    JournalQuery,
    ListQuery,
    LookupQuery,
    PositionQuery,
    ViewQuery,
)
from gamestore.web.server.live import seat_actions
from gamestore.web.server.routes import readings
from gamestore.web.server.routes.readings import Maker, Reading
from gamestore.web.server.routes.routing import UNCACHED, Call, Operation

SEARCH_COST = 49


async def catalogue(call: Call) -> Catalogue:
    """The games that can be played here, with their options and bots."""
    return Catalogue(tuple(map(kind, GAMES.values())), needs_key=call.settings.key is not None, address=call.address)


async def list_games(call: Call, query: ListQuery) -> object:
    """Games, newest first.

    `search` finds part of a game's, league's or player's name, whatever its case and accents. A search counts as 50
    against the rate limit.
    """
    game, player = query.game and printable(query.game), query.player and printable(query.player)
    wanted = replace(Filter(**asdict(query)), game=game, player=player)
    if not (query.search or query.player):
        return await call.live_games.reading.run(_listed, wanted, call.live_games.writer)
    call.limits.spend(call.client, SEARCH_COST if query.search else 0)
    return await readings.over_all_games(call.live_games, call.client, "search", partial(_listed, wanted))


async def lookup(call: Call, query: LookupQuery) -> Found:
    """The id of a game, from its name, the start of its id, or `last`."""
    ref = await call.live_games.reading.run(call.live_games.writer.find_public, query.game)
    return Found(ref.id, ref.name)


async def position(call: Call, query: PositionQuery) -> Shown | Raw:
    """The position now or after a turn, and the seat's open question.

    Once the game has ended, `reveal` adds the other seats' cards to the view `as` a seat.
    """
    if query.turn is not None:
        return Raw(await from_log(call, query, partial(readings.position, query.turn)))
    stream, asker = await _game_and_asker(call)
    reading, writer = call.live_games.reading, call.live_games.writer
    void_reason = await reading.run(voids.reason_for, writer.database, stream.ref) if stream.state.ended else None
    return position_now(stream, viewer_of(stream.state, asker, query.seat, query.reveal), void_reason)


async def text_replay(call: Call, query: ViewQuery) -> Raw:
    """Each turn as text."""
    return Raw(await from_log(call, query, readings.frames))


async def replay(call: Call, query: ViewQuery) -> Raw:
    """Each turn as views, with the ledger and the audit's result. A damaged game gives its valid part.

    That part holds only what was public. For a score sheet of over 50 turns, the views before the last have the
    latest ten `deals`, and `earlier_deals` counts the rest.
    """
    try:
        return Raw(await from_log(call, query, readings.replay))
    except DamagedError:
        valid_part = partial(readings.damaged_replay, call.game)
        return Raw(await readings.in_a_worker(call.live_games, call.client, call.game, valid_part))


async def export(call: Call, query: ExportQuery) -> Response:
    """The game as a file. The portable log opens when the game has ended."""
    media_type, (suffix, *_) = FORMATS[query.format]
    content = await from_log(call, query, partial(readings.export, query.format), searches=query.format == "html")
    game_id = (await call.live_games.find(call.game)).stream.ref.id
    download = {"content-disposition": f'attachment; filename="{game_id}{suffix}"'}
    return Response(body=content, headers=UNCACHED | download | {"content-type": media_type})


async def journal(call: Call, query: JournalQuery) -> tuple[Record, ...]:
    """The journal's entries, oldest first. A reply that is not empty may have more `after` its last `seq`."""
    return await call.live_games.query(entries_after, query.after)


def _listed(wanted: Filter, writer: Writer) -> tuple[Summary, ...]:
    return listing.newest(writer.database, wanted, public=True)


async def _game_and_asker(call: Call) -> tuple[GameStream, Asker]:
    live_games, live_game = call.live_games, await call.live_games.find(call.game)
    asker = Asker(seat=await seat_actions.role_of(live_games, live_game, call.token) or None)
    # Not through the writer's thread, which may be waiting for a lock.
    return (await live_games.reading.run(live_games.writer.catch_up, live_game.stream)).after, asker


async def from_log(call: Call, query: ViewQuery, make: Maker, searches: bool = False) -> bytes:
    stream, asker = await _game_and_asker(call)
    reading = Reading(stream.ref, stream.last, asker, viewer_of(stream.state, asker, query.seat, query.reveal), make)
    return await readings.reply_to(reading, call.live_games, call.client, searches)


OWN_VIEW = "Optional: a seat's token, for its view of an unfinished game."
OPERATIONS = (
    Operation("GET", "/catalogue", catalogue, Catalogue),
    Operation("GET", "/games", list_games, tuple[Summary, ...], ListQuery),
    Operation("GET", "/journal", journal, tuple[Record, ...], JournalQuery, cost=9),
    Operation("GET", "/lookup", lookup, Found, LookupQuery),
    Operation("GET", "/games/{game}", position, Shown, PositionQuery, OWN_VIEW),
    Operation("GET", "/games/{game}/frames", text_replay, tuple[Frame, ...], ViewQuery, OWN_VIEW, cost=9),
    Operation("GET", "/games/{game}/replay", replay, ReplayDocument, ViewQuery, OWN_VIEW, cost=9),
    Operation("GET", "/games/{game}/export", export, None, ExportQuery, OWN_VIEW, cost=4),
)
