"""The operations on a gathering. Each may be repeated safely, so a client that heard no reply just asks again."""

import re
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from io import BytesIO

import segno
from aiohttp.web import Response
from msgspec.structs import replace

from gamestore.core.decider import Decision
from gamestore.core.stream import Stream
from gamestore.errors import InputError
from gamestore.gathering.absence import Scene
from gamestore.gathering.decisions import AddBot, AskRematch, Open, Sit, Start, Unseat
from gamestore.gathering.returning import AskToReturn, LetIn, TurnAway
from gamestore.gathering.rules import GATHERING
from gamestore.gathering.state import Gathering
from gamestore.league.abandoned import THE_HOST
from gamestore.league.players import name_notes
from gamestore.play.names import BOT
from gamestore.web.protocol.gatherings import (
    AddingBot,
    Deciding,
    NewTable,
    OpenedTable,
    Rematching,
    Returning,
    Sitting,
    Table,
)
from gamestore.web.protocol.links import TableLink, derived_id, hex_digest, new_token
from gamestore.web.protocol.messages import SECRET
from gamestore.web.server.live.live_presence import Visitor
from gamestore.web.server.routes.keys import SERVER_KEY, check_key
from gamestore.web.server.routes.play import plan_of, seat_number
from gamestore.web.server.routes.routing import UNCACHED, Call, Operation


async def open_table(call: Call, wanted: NewTable) -> OpenedTable:
    """Open a table, where people sit down by one link. The same `secret` gives the same table.

    The `secret` becomes the host's token, and is refused with another set-up.
    """
    check_key(call, "creating games")
    secret = wanted.secret or new_token()
    table_id = derived_id(secret, "table")
    decision = Open(table_id, hex_digest(secret), plan_of(wanted, wanted.seats or ()), wanted.people)
    with nullcontext() if await call.gatherings.is_open(table_id) else call.limits.tables.taking(call.client):
        await call.gatherings.execute(GATHERING.empty(table_id), decision)
    call.live_games.presence.saw(Visitor(hex_digest(secret)))
    return OpenedTable(table_id, str(TableLink(call.address, table_id)), str(TableLink(call.address, table_id, secret)))


async def table(call: Call) -> Table:
    """Who is at a table, its games, and the running score."""
    return await _shown(call, await call.gatherings.look_up(call.table))


async def qr_code(call: Call) -> Response:
    """The table's link as a QR code, in SVG."""
    stream = await call.gatherings.look_up(call.table)
    drawn = await call.live_games.reading.run(_qr_svg, str(TableLink(call.address, stream.ref.id)))
    return Response(body=drawn, headers=UNCACHED, content_type="image/svg+xml")


async def sit(call: Call, sitting: Sitting) -> Table:
    """Take a seat. The secret is then the seat's token in each of the table's games.

    It also gives a seat back to a secret that may take it. It is `stale` if the name or the last seat is taken.
    """
    digest, stream = _own_secret(call), await call.gatherings.find(call.table)
    if stream.state.place_of(digest):
        return await _shown(call, await call.gatherings.take_back(stream, digest))
    with call.limits.seats.taking(call.client):
        stream = (await call.gatherings.execute(stream, Sit(digest, sitting.name, sitting.wait))).after
    notes = await call.live_games.scanning.run(name_notes, call.live_games.writer, (sitting.name,), True)
    return replace(await _shown(call, stream), notes=notes)


async def add_bot(call: Call, adding: AddingBot) -> Table:
    """Seat a built-in bot."""
    return await _decided(call, partial(AddBot, _asker(call), BOT + adding.bot.removeprefix(BOT), adding.bots))


async def unseat(call: Call) -> Table:
    """Leave a table, or remove someone. Their game keeps its seats once it is dealt, and until then is abandoned."""
    stream = await _after(call, partial(Unseat, _asker(call), seat_number(call)))
    own = stream.state.place_of(_asker(call))
    return await _shown(call, await call.gatherings.without_a_hopeless_game(stream, own.name if own else THE_HOST))


async def start(call: Call) -> Table:
    """Start a game with everyone who is seated."""
    return await _decided(call, partial(Start, _asker(call)))


async def rematch(call: Call, asked: Rematching) -> Table:
    """Ask for another game. It starts when every person at the table has asked."""
    return await _decided(call, lambda _: AskRematch(_asker(call), asked.after))


async def go_on(call: Call) -> Table:
    """Go on without those who have gone. A game that waits for them is abandoned.

    It is `stale` a second time, or when nobody has gone.
    """
    return await _shown(call, await call.gatherings.go_on(await call.gatherings.find(call.table), _asker(call)))


async def stand_in(call: Call) -> Table:
    """Have a bot play on for those who have gone. The game finishes and counts.

    It is `stale` a second time, or when nobody has gone.
    """
    return await _shown(call, await call.gatherings.stand_in(await call.gatherings.find(call.table), _asker(call)))


async def take_back(call: Call) -> Table:
    """Take your seat back: from a bot, after leaving, or from a device that a fellow player let in."""
    return await _shown(call, await call.gatherings.take_back(await call.gatherings.find(call.table), _asker(call)))


async def come_back(call: Call, returning: Returning) -> Table:
    """Ask for a person's seat from a new device. It shows no hand until someone lets it in.

    It is `stale` while someone else is asking for that seat.
    """
    digest, stream = _own_secret(call), await call.gatherings.find(call.table)
    own = stream.state.place_of(digest)
    if own and own == stream.state.person_named(returning.name):
        return await _shown(call, await call.gatherings.take_back(stream, digest))
    with call.limits.seats.taking(call.client):
        return await _decided(call, lambda scene: AskToReturn(digest, returning.name, scene.now))


async def let_in(call: Call, deciding: Deciding) -> Table:
    """Give a seat to the device that has asked for it. Only the host can, unless that player has gone.

    It is `stale` when nobody is asking, or from a player before the seat's holder has gone.
    """
    return await _decided(call, lambda scene: LetIn(scene, _asker(call), deciding.name, deciding.request))


async def turn_away(call: Call, deciding: Deciding) -> Table:
    """End a request for a seat. Whoever asked may end their own."""
    return await _decided(call, lambda scene: TurnAway(_asker(call), deciding.name, scene.now, deciding.request))


async def _decided(call: Call, decide: Callable[[Scene], Decision[Gathering]]) -> Table:
    return await _shown(call, await _after(call, decide))


async def _after(call: Call, decide: Callable[[Scene], Decision[Gathering]]) -> Stream[Gathering]:
    stream = await call.gatherings.find(call.table)
    return (await call.gatherings.execute(stream, decide(await call.gatherings.scene(stream, _asker(call))))).after


async def _shown(call: Call, stream: Stream[Gathering]) -> Table:
    return await call.gatherings.shown(stream, call.address, _asker(call))


def _qr_svg(link: str) -> bytes:
    drawn = BytesIO()
    segno.make_qr(link).save(drawn, kind="svg", light="white", omitsize=True)
    return drawn.getvalue()


def _own_secret(call: Call) -> str:
    if not re.match(SECRET, call.token or ""):
        raise InputError("Sitting down needs a random secret of your own as the bearer: 32 to 200 letters and digits.")
    return hex_digest(call.token or "")


def _asker(call: Call) -> str | None:
    return hex_digest(call.token) if call.token else None


SEAT_SECRET, EITHER = "The seat's secret.", "A seat's secret, or the host's token."
NEW_SECRET = "A random secret that you make and keep."
MANAGER = "The host's token, or a seat's secret once the host has gone."
OPERATIONS = (
    Operation("POST", "/tables", open_table, OpenedTable, NewTable, SERVER_KEY, cost=4, status=201),
    Operation("GET", "/tables/{table}", table, Table, bearer=f"Optional. {EITHER}"),
    Operation("GET", "/tables/{table}/qr", qr_code, None, cost=9),
    Operation("POST", "/tables/{table}/seats", sit, Table, Sitting, NEW_SECRET, cost=4),
    Operation("POST", "/tables/{table}/bots", add_bot, Table, AddingBot, MANAGER, cost=4),
    Operation("POST", "/tables/{table}/seats/{seat}/leave", unseat, Table, bearer=EITHER, cost=4),
    Operation("POST", "/tables/{table}/start", start, Table, bearer=MANAGER, cost=4),
    Operation("POST", "/tables/{table}/rematch", rematch, Table, Rematching, SEAT_SECRET, cost=4),
    Operation("POST", "/tables/{table}/go-on", go_on, Table, bearer=SEAT_SECRET, cost=4),
    Operation("POST", "/tables/{table}/stand-in", stand_in, Table, bearer=SEAT_SECRET, cost=4),
    Operation("POST", "/tables/{table}/take-back", take_back, Table, bearer=SEAT_SECRET, cost=4),
    Operation("POST", "/tables/{table}/come-back", come_back, Table, Returning, NEW_SECRET, cost=4),
    Operation("POST", "/tables/{table}/let-in", let_in, Table, Deciding, EITHER, cost=4),
    Operation("POST", "/tables/{table}/turn-away", turn_away, Table, Deciding, EITHER, cost=4),
)
