"""Standings, which anyone may read, and score sheets and corrections, which need the key."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Annotated, TypeVar

from aiohttp.web import Response
from msgspec import Meta

from gamestore.core.records import Record
from gamestore.errors import GamestoreError
from gamestore.files.spreadsheets import as_csv
from gamestore.league import leagues, recording, snapshots
from gamestore.league.correcting import (
    Corrected,
    Preview,
    Releasing,
    Renaming,
    Restoring,
    Voiding,
    enact,
    preview,
    proposal,
)
from gamestore.league.finished_games import League
from gamestore.league.leagues import Scope
from gamestore.league.proof import SeasonProof
from gamestore.league.proving import proof_of
from gamestore.league.results import ResultsPage, ResultsQuery, public_page
from gamestore.league.rules import CORRECTIONS, NO_CORRECTIONS
from gamestore.league.season import Season
from gamestore.league.standings import By, Ranking, StandingsRow, as_rows
from gamestore.store.repository import Repository
from gamestore.web.protocol.messages import Request, Short
from gamestore.web.protocol.sheets import NewEntry, NewSheet, NewSheets, Recorded
from gamestore.web.server.routes.keys import SERVER_KEY, check_key
from gamestore.web.server.routes.readings import in_a_worker, over_all_games
from gamestore.web.server.routes.routing import UNCACHED, Call, Operation

T = TypeVar("T")


class StandingsQuery(Request, frozen=True):
    league: Short | None = None
    since: date | None = None
    until: date | None = None
    game: Short | None = None
    by: By = "points"
    best: Annotated[int, Meta(ge=1, lt=2**31)] | None = None

    @property
    def ranking(self) -> Ranking:
        return Ranking(self.by, self.best)

    @property
    def scope(self) -> Scope:
        return Scope(league=self.league, since=self.since, until=self.until, game=self.game)


class SpreadsheetQuery(StandingsQuery, frozen=True):
    bom: bool = False


class SeasonQuery(StandingsQuery, frozen=True):
    player: Short | None = None
    reveal: bool = False


class ProofQuery(Request, frozen=True):
    league: Short


async def list_leagues(call: Call) -> tuple[League, ...]:
    """The leagues that have a listed game, the latest first."""
    return await call.live_games.reading.run(leagues.leagues, call.live_games.writer, True)


async def standings(call: Call, query: StandingsQuery) -> tuple[StandingsRow, ...]:
    """The table of a league, or of every listed game. Best first."""
    return await _folded(call, partial(leagues.table_of, scope=query.scope, ranking=query.ranking))


async def spreadsheet(call: Call, query: SpreadsheetQuery) -> Response:
    """The same table, as CSV. Excel needs `bom` to read accents."""
    download = {
        "content-disposition": 'attachment; filename="standings.csv"',
        "content-type": "text/csv; charset=utf-8",
    }
    return Response(body=as_csv(as_rows(await standings(call, query)), query.bom), headers=UNCACHED | download)


async def season(call: Call, query: SeasonQuery) -> Season:
    """The table with the games behind it, or with one player's games and head-to-head results.

    `reveal` needs the key, and gives the ids and names of a league's unlisted games, so that they can be corrected.
    """
    if query.reveal:
        check_key(call, "naming unlisted games")
    return await _folded(
        call,
        partial(
            leagues.season_of, scope=query.scope, player=query.player, ranking=query.ranking, public=not query.reveal
        ),
    )


async def season_proof(call: Call, query: ProofQuery) -> SeasonProof:
    """All that an audit of a league needs but the logs: the journal, with the league's entries opened."""
    return await _folded(call, partial(proof_of, typed=query.league))


async def flat_table(call: Call, query: ResultsQuery) -> ResultsPage:
    """A page of results over the listed games. For the next, give its `next` as `after`."""
    return await in_a_worker(call.live_games, call.client, "results", partial(public_page, query=query))


async def club_log(call: Call) -> tuple[Record, ...]:
    """Every correction, as it is stored. It needs the key, since it may hold an unlisted game's id.

    A record's `data` is text, and its `hash` is in Base64.
    """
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


async def preview_rename(call: Call, wanted: Renaming) -> Preview:
    """What that rename would do. Nothing is stored."""
    check_key(call, "correcting results")
    return await call.live_games.reading.run(preview, call.live_games.writer, wanted)


async def release(call: Call, wanted: Releasing) -> Corrected:
    """End a rename. The games so far stay where they are, and the former name is free for another player."""
    return await _corrected(call, wanted)


async def create_sheet(call: Call, sheet: NewSheet) -> Recorded:
    """Record a game that is played with real cards: whole, with the deals so far, or by its final totals.

    `totals` stands in place of `deals` and `finished`. With `replaces`, a finished game mends a confirmed one, or an
    open sheet takes over from one with the same deals, which is abandoned.
    """
    return (await create_sheets(call, NewSheets((sheet,))))[0]


async def create_sheets(call: Call, batch: NewSheets) -> tuple[Recorded, ...]:
    """Record several games, together or not at all."""
    check_key(call, "recording games")
    writer, scanning = call.live_games.writer, call.live_games.scanning
    ready = await scanning.run(recording.prepared, writer, tuple(map(NewSheet.report, batch.sheets)), True)
    stored = await call.live_games.commits.thread.run(recording.record, writer, ready, True)
    if ready.replacement.additions:
        await _renew_snapshot(call)
    return await scanning.run(lambda: tuple(map(Recorded.of, stored, ready.notes)))


async def preview_sheets(call: Call, batch: NewSheets) -> tuple[Recorded, ...]:
    """What recording those games would give. Nothing is stored, so there are no receipts."""
    check_key(call, "recording games")
    writer = call.live_games.writer

    def previews() -> tuple[Recorded, ...]:
        ready = recording.prepared(writer, tuple(map(NewSheet.report, batch.sheets)), True)
        return tuple(map(Recorded.preview, recording.rehearsed(writer, ready, True), ready.notes))

    return await call.live_games.scanning.run(previews)


async def add_entry(call: Call, entry: NewEntry) -> Recorded:
    """Report, correct or withdraw a deal, confirm the result, or abandon the game.

    It is `stale` if the sheet has changed since `turn`, or if a correction's `was` is no longer that deal's points.
    """
    check_key(call, "recording games")
    live_game = await call.live_games.find(call.game)
    return Recorded.of(await call.live_games.commits.execute(live_game, entry.decision()))


async def _corrected(call: Call, wanted: Voiding | Restoring | Renaming | Releasing) -> Corrected:
    """Only the two short writes take the thread that commits moves."""
    check_key(call, "correcting results")
    writer, reading, committing = call.live_games.writer, call.live_games.reading, call.live_games.commits.thread
    proposed = await reading.run(proposal, writer, wanted, True)
    corrected = await committing.run(enact, writer, proposed)
    await _renew_snapshot(call)
    return corrected


async def _renew_snapshot(call: Call) -> None:
    with suppress(GamestoreError):  # the correction is stored, and a busy server can do without a snapshot
        fresh = await _folded(call, _fresh_snapshot)
        await call.live_games.commits.thread.run(snapshots.keep, call.live_games.writer.database, fresh)


async def _folded(call: Call, fold: Callable[[Repository], T]) -> T:
    return await over_all_games(call.live_games, call.client, CORRECTIONS.name, fold)


def _fresh_snapshot(repository: Repository) -> snapshots.Snapshot | None:
    return snapshots.fresh(repository.database)


OPERATIONS = (
    Operation("GET", "/leagues", list_leagues, tuple[League, ...]),
    Operation("GET", "/standings", standings, tuple[StandingsRow, ...], StandingsQuery, cost=9),
    Operation("GET", "/standings.csv", spreadsheet, None, SpreadsheetQuery, cost=9),
    Operation("GET", "/season", season, Season, SeasonQuery, SERVER_KEY, cost=9),
    Operation("GET", "/season/proof", season_proof, SeasonProof, ProofQuery, cost=49),
    Operation("GET", "/results", flat_table, ResultsPage, ResultsQuery, cost=19),
    Operation("GET", "/club/log", club_log, tuple[Record, ...], bearer=SERVER_KEY, cost=4),
    Operation("POST", "/club/void", void, Corrected, Voiding, SERVER_KEY, cost=9),
    Operation("POST", "/club/restore", restore, Corrected, Restoring, SERVER_KEY, cost=9),
    Operation("POST", "/club/rename", rename, Corrected, Renaming, SERVER_KEY, cost=9),
    Operation("POST", "/club/rename/preview", preview_rename, Preview, Renaming, SERVER_KEY, cost=4),
    Operation("POST", "/club/release", release, Corrected, Releasing, SERVER_KEY, cost=9),
    Operation("POST", "/sheets/batch", create_sheets, tuple[Recorded, ...], NewSheets, SERVER_KEY, cost=49, status=201),
    Operation("POST", "/sheets/preview", preview_sheets, tuple[Recorded, ...], NewSheets, SERVER_KEY, cost=49),
    Operation("POST", "/sheets", create_sheet, Recorded, NewSheet, SERVER_KEY, cost=4, status=201),
    Operation("POST", "/sheets/{game}/entries", add_entry, Recorded, NewEntry, SERVER_KEY),
)
