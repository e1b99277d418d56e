"""Standings, which anyone may read, and score sheets and corrections, which need the key."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import partial
from typing import TypeVar

from gamestore.core.records import Record
from gamestore.errors import GamestoreError
from gamestore.league import leagues, snapshots
from gamestore.league.correcting import Corrected, Renaming, Restoring, Voiding, enact, proposal
from gamestore.league.finished_games import League
from gamestore.league.leagues import Scope
from gamestore.league.players import name_notes
from gamestore.league.results import ResultsPage, ResultsQuery, public_page
from gamestore.league.rules import CORRECTIONS, NO_CORRECTIONS
from gamestore.league.season import Season
from gamestore.league.standings import StandingsRow
from gamestore.store.repository import Repository
from gamestore.web.protocol.messages import Request, Short
from gamestore.web.protocol.sheets import NewEntry, NewSheet, Recorded
from gamestore.web.server.routes.keys import SERVER_KEY, check_key
from gamestore.web.server.routes.readings import in_a_worker, over_all_games
from gamestore.web.server.routes.routing import Call, Operation

T = TypeVar("T")


class StandingsQuery(Request, frozen=True):
    league: Short | None = None
    since: date | None = None
    until: date | None = None
    game: Short | None = None

    @property
    def scope(self) -> Scope:
        return Scope(league=self.league, since=self.since, until=self.until, game=self.game)


class SeasonQuery(StandingsQuery, frozen=True):
    player: Short | None = None


async def list_leagues(call: Call) -> tuple[League, ...]:
    """The leagues that have a listed game, the latest first."""
    return await call.live_games.reading.run(leagues.leagues, call.live_games.writer, True)


async def standings(call: Call, query: StandingsQuery) -> tuple[StandingsRow, ...]:
    """The table of a league, or of every listed game. Best first."""
    return await _folded(call, partial(leagues.table_of, scope=query.scope))


async def season(call: Call, query: SeasonQuery) -> Season:
    """The table with the games behind it, or with one player's games and head-to-head results."""
    return await _folded(call, partial(leagues.season_of, scope=query.scope, player=query.player))


async def flat_table(call: Call, query: ResultsQuery) -> ResultsPage:
    """A page of results over the listed games. For the next, give its `next` as `after`."""
    return await in_a_worker(call.live_games, call.client, "results", partial(public_page, query=query))


async def club_log(call: Call) -> tuple[Record, ...]:
    """Every correction, as it is stored. It needs the key, since it may hold an unlisted game's id."""
    check_key(call, "reading the corrections")
    return await call.live_games.reading.run(call.live_games.writer.read, NO_CORRECTIONS.ref)


async def void(call: Call, wanted: Voiding) -> Corrected:
    """Take a finished game out of standings and ratings."""
    return await _corrected(call, wanted)


async def restore(call: Call, wanted: Restoring) -> Corrected:
    """Put a void game back."""
    return await _corrected(call, wanted)


async def rename(call: Call, wanted: Renaming) -> Corrected:
    """Count a player's games under another name. If that player exists, the two are merged."""
    return await _corrected(call, wanted)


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


async def _corrected(call: Call, wanted: Voiding | Restoring | Renaming) -> Corrected:
    """Only the two short writes take the thread that commits moves."""
    check_key(call, "correcting results")
    writer, reading, committing = call.live_games.writer, call.live_games.reading, call.live_games.commits.thread
    proposed = await reading.run(proposal, writer, wanted, True)
    corrected = await committing.run(enact, writer, proposed)
    with suppress(GamestoreError):  # the correction is stored, and a busy server can do without a snapshot
        await committing.run(snapshots.keep, writer.database, await _folded(call, _fresh_snapshot))
    return corrected


async def _folded(call: Call, fold: Callable[[Repository], T]) -> T:
    return await over_all_games(call.live_games, call.client, CORRECTIONS.name, fold)


def _fresh_snapshot(repository: Repository) -> snapshots.Snapshot | None:
    return snapshots.fresh(repository.database)


OPERATIONS = (
    Operation("GET", "/leagues", list_leagues, tuple[League, ...]),
    Operation("GET", "/standings", standings, tuple[StandingsRow, ...], StandingsQuery, cost=9),
    Operation("GET", "/season", season, Season, SeasonQuery, cost=9),
    Operation("GET", "/results", flat_table, ResultsPage, ResultsQuery, cost=19),
    Operation("GET", "/club/log", club_log, tuple[Record, ...], bearer=SERVER_KEY, cost=4),
    Operation("POST", "/club/void", void, Corrected, Voiding, SERVER_KEY, cost=9),
    Operation("POST", "/club/restore", restore, Corrected, Restoring, SERVER_KEY, cost=9),
    Operation("POST", "/club/rename", rename, Corrected, Renaming, SERVER_KEY, cost=9),
    Operation("POST", "/sheets", create_sheet, Recorded, NewSheet, SERVER_KEY, cost=4, status=201),
    Operation("POST", "/sheets/{game}/entries", add_entry, Recorded, NewEntry, SERVER_KEY),
)
