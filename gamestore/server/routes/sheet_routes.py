"""The operations that record a game played with real cards. All of them need the server's key."""

from gamestore.analysis.players import name_notes
from gamestore.protocol.sheets import NewEntry, NewSheet, Recorded
from gamestore.server.routes.keys import SERVER_KEY, check_key
from gamestore.server.routes.routing import Call, Operation


async def create_sheet(call: Call, sheet: NewSheet) -> Recorded:
    """Record a game that is played with real cards: whole, or with the deals so far."""
    check_key(call, "recording games")
    live_games = call.live_games
    notes = await live_games.scanning.run(name_notes, live_games.writer, sheet.seats, True, sheet.league)
    created = await live_games.commits.thread.run(live_games.writer.create_reported, sheet.report(), True)
    return Recorded.of(created, notes)


async def add_entry(call: Call, entry: NewEntry) -> Recorded:
    """Report, correct or withdraw a deal, confirm the result, or abandon the game."""
    check_key(call, "recording games")
    live_game = await call.live_games.find(call.game)
    return Recorded.of(await call.live_games.commits.execute(live_game, entry.decision()))


OPERATIONS = (
    Operation("POST", "/sheets", create_sheet, Recorded, NewSheet, SERVER_KEY, cost=4, status=201),
    Operation("POST", "/sheets/{game}/entries", add_entry, Recorded, NewEntry, SERVER_KEY),
)
