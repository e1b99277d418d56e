"""The operations that create a game or change one."""

from functools import partial
from itertools import filterfalse

from more_itertools import first
from msgspec.structs import asdict, replace

from gamestore.errors import DeniedError, InputError
from gamestore.game import Names
from gamestore.games import game_named
from gamestore.league.abandoned import THE_HOST, note_who_abandoned
from gamestore.league.players import name_notes
from gamestore.play import decisions
from gamestore.play.creation import Plan
from gamestore.play.names import HOST, as_bot, is_bot, tidied
from gamestore.play.views.summary import Summary, summarise
from gamestore.sequences import among, keyed, places
from gamestore.text import listed, quoted
from gamestore.web.protocol.links import Link, derived, derived_id, digest, new_token
from gamestore.web.protocol.messages import Accepted, Advice, Answering, Created, Hinting, Invite, NewGame
from gamestore.web.server.live import seat_actions
from gamestore.web.server.live.live_game import LiveGame
from gamestore.web.server.routes.keys import SERVER_KEY, check_key
from gamestore.web.server.routes.routing import Call, Operation


async def create_game(call: Call, wanted: NewGame) -> Created:
    """Create a game. The first deal waits until every person has joined and may have added a word.

    With a random `secret` of 32 characters or more, a retry gives the same game and links.
    """
    check_key(call, "creating games")
    players, secret = _players(wanted), wanted.secret or new_token()
    people = filter(lambda seat: not is_bot(players[seat - 1]), places(players))
    tokens = keyed(lambda seat: derived(secret, f"seat {seat}"), (HOST, *people))
    live_games, game_id = call.live_games, derived_id(secret, "game")
    plan = replace(plan_of(wanted, players), id=game_id)
    notes = await live_games.scanning.run(name_notes, live_games.writer, players, True, plan.league)
    digests = keyed(lambda seat: digest(tokens[seat]), tokens)
    await live_games.commits.thread.run(partial(live_games.writer.create_once, plan, digests=digests, public=True))
    stream = (await live_games.find(game_id)).stream  # which starts its bots
    if (stream.state.created.game, stream.state.created.seats) != (plan.game, plan.seats):
        raise InputError("This secret has made another game already; make a new secret for each game.")
    links = keyed(lambda seat: str(Link(call.address, stream.ref.id, tokens[seat])), tokens)
    host_link = links.pop(HOST)
    watch = str(Link(call.address, stream.ref.id))
    return Created(stream.ref.id, stream.ref.name, stream.state.created.commitment, links, watch, host_link, notes)


async def move(call: Call, given: Answering) -> Accepted:
    """Answer the seat's question. The reply comes once the move is durable."""
    live_game, seat = await _seated(call)
    return await seat_actions.answer(call.live_games, live_game, seat, given)


async def hint(call: Call, asked: Hinting) -> Advice:
    """Take a hint. The log records it, and the seat can then gain no rating from this game.

    It is recorded once for a question, however often it is asked for.
    """
    live_game, seat = await _seated(call)
    return await seat_actions.hint(call.live_games, live_game, seat, asked)


async def abandon(call: Call) -> Summary:
    """End the game without a result."""
    commits = call.live_games.commits
    game = await commits.execute(await _hosted(call), decisions.abandon)
    await commits.thread.run(note_who_abandoned, call.live_games.writer, game, THE_HOST)
    return summarise(game)


async def reissue(call: Call) -> Invite:
    """Give a seat a new link. The old one stops working.

    In a table's game, the new token is the seat's secret at the table too.
    """
    live_game, token, seat = await _hosted(call), new_token(), seat_number(call)
    decisions.check_person(live_game.stream.state, seat)
    await call.gatherings.reissue(live_game, seat, digest(token))
    return Invite(seat, str(Link(call.address, live_game.stream.ref.id, token)))


async def _seated(call: Call) -> tuple[LiveGame, int]:
    live_game = await call.live_games.find(call.game)
    return live_game, seat_actions.seat_of(await seat_actions.role_of(call.live_games, live_game, call.token))


async def _hosted(call: Call) -> LiveGame:
    live_game = await call.live_games.find(call.game)
    if await seat_actions.role_of(call.live_games, live_game, call.token) != HOST:
        raise DeniedError("Only the host's link can do that.")
    return live_game


def seat_number(call: Call) -> int:
    if not (call.seat.isascii() and call.seat.isdecimal() and len(call.seat) < 5):
        raise InputError(f"{quoted(call.seat)} is not a seat's number.")
    return int(call.seat)


def plan_of(wanted: NewGame, seats: Names) -> Plan:
    """Every field that the two have in common comes across."""
    shared = dict(filter(lambda field: field[0] in Plan.__struct_fields__, asdict(wanted).items()))
    return replace(Plan(**shared), seats=seats, decks=() if wanted.deck is None else (wanted.deck,), awaits_words=True)


def _players(wanted: NewGame) -> Names:
    game = game_named(wanted.game)
    players = game.default_seats if wanted.seats is None else tuple(map(tidied, wanted.seats))
    built_in = tuple(map(as_bot, game.bots))
    stranger = first(filterfalse(among(built_in), filter(is_bot, players)), None)
    if stranger:
        raise InputError(f"A server has no {quoted(stranger)}; choose {listed(built_in, 'or')}.")
    return players


SEAT_TOKEN, HOST_TOKEN = "The seat's token.", "The host's token."
OPERATIONS = (
    Operation("POST", "/games", create_game, Created, NewGame, SERVER_KEY, cost=4, status=201),
    Operation("POST", "/games/{game}/moves", move, Accepted, Answering, SEAT_TOKEN),
    Operation("POST", "/games/{game}/hints", hint, Advice, Hinting, SEAT_TOKEN, cost=9),
    Operation("POST", "/games/{game}/abandon", abandon, Summary, bearer=HOST_TOKEN),
    Operation("POST", "/games/{game}/seats/{seat}/invite", reissue, Invite, bearer=HOST_TOKEN),
)
