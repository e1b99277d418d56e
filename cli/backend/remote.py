"""The back end for --server."""

import shlex
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, count, takewhile
from typing import Any

from more_itertools import iterate
from msgspec import Struct, ValidationError, convert, json, to_builtins
from msgspec.structs import asdict, replace

from gamestore.core.audit import Fault, audit_stream
from gamestore.core.journal import JOURNAL
from gamestore.core.records import Record
from gamestore.core.stream import Stream, StreamRef
from gamestore.errors import (
    DamagedError,
    DeniedError,
    InputError,
    NotFoundError,
    ServerError,
    StoreError,
    UnsupportedError,
)
from gamestore.files.notes import Signer
from gamestore.files.signed_receipts import SignedReceipt
from gamestore.game import Lines, Names
from gamestore.games import game_named
from gamestore.history.audit_report import UNFINISHED, AuditReport, stream_report
from gamestore.history.auditor import Receipts, ReportedLog, examine_records
from gamestore.history.importing import Added, File
from gamestore.history.perspective import Shown
from gamestore.league.correcting import Corrected, Releasing, Renaming, Request, Restoring, Voiding
from gamestore.league.finished_games import League
from gamestore.league.leagues import Scope
from gamestore.league.merging import Merged
from gamestore.league.proof import SeasonProof
from gamestore.league.results import ResultsPage, ResultsQuery, pages
from gamestore.league.season import Season
from gamestore.league.standings import Ranking, StandingsRow
from gamestore.play.audit import AuditedLog, audit
from gamestore.play.creation import ID, Plan, rematch
from gamestore.play.game_stream import game_ref
from gamestore.play.reporting import MOST_SHEETS
from gamestore.play.views.screens import Frame
from gamestore.play.views.summary import Filter
from gamestore.sequences import each, places
from gamestore.study.choices import Effort
from gamestore.study.review import Review, review
from gamestore.text import printable
from gamestore.web.client.receipts import signed_receipt, signer_of
from gamestore.web.client.rest import Client, retrying
from gamestore.web.protocol.messages import IMPORTS, MOST_LISTED, Created, Found, NewGame
from gamestore.web.protocol.sheets import NewSheet, NewSheets, Recorded
from gamestore.web.server.limits import LARGEST_BODY

from ..study.effort import FULL_EFFORT
from ..terminal.output import Terminal
from .examining import other_receipts
from .interface import Replay, Started, ViewRequest

RETRY_SECONDS = 5
CORRECTION_ROUTES = {
    Voiding: "/club/void",
    Restoring: "/club/restore",
    Renaming: "/club/rename",
    Releasing: "/club/release",
}
NO_JOURNAL = "The server {} runs an older release, which keeps no journal; ask its owner to upgrade it."
SEND_LINKS = "Send each player their link. It opens in a browser, or with: gamestore join LINK"
LOCAL_ONLY = "These links work on this machine only. To let friends in: gamestore serve --host 0.0.0.0"


class Listed(Struct, frozen=True):
    """The fields of a server's summary that are relied on. The rest are passed along as they come."""

    id: str
    name: str
    game: str
    status: str
    labels: tuple[str, ...] = ()
    seats: Names = ()
    scores: tuple[int, ...] = ()
    turn: int = 0
    created_at: str = ""
    played_on: str | None = None
    void_reason: str | None = None


class ShownSummary(Struct, frozen=True):
    view: Listed


class RemoteBackend:
    def __init__(self, terminal: Terminal, url: str, key: str | None) -> None:
        self._terminal, self._url = terminal, url
        self._client, self._with_key = Client(url), Client(url, key)  # a game's routes would take a key for a token

    def start(self, plan: Plan) -> Started:
        players = plan.seats or game_named(plan.game).default_seats
        created = self._with_key.post("/games", Created, as_request(plan))
        if not created.invites.keys() <= set(places(players)):
            raise self._client.strange()
        each(self._terminal.note, created.notes)
        invites = map(lambda seat: f"Seat {seat}, {players[seat - 1]}: {created.invites[seat]}", created.invites)
        lines = (created.id, *invites, f"To watch: {created.watch}", f"For the host only: {created.host}")
        return Started(created, lines, (SEND_LINKS, *local_only_warning(created.watch)))

    def command(self, verb: str, ref: StreamRef) -> str:
        return f"gamestore --server {shlex.quote(self._url)} {verb} {ref.id}"

    def games(self, wanted: Filter) -> Sequence[Mapping[str, Any]]:
        query = {**asdict(wanted), "limit": min(wanted.limit, MOST_LISTED)}
        found = tuple(map(self._checked, self._client.get("/games", tuple[dict[str, Any], ...], query)))
        if len(found) == MOST_LISTED < wanted.limit:
            self._terminal.note(f"A server lists only its newest {MOST_LISTED:,} games; name any older one.")
        return found

    def position(self, request: ViewRequest, turn: int | None) -> Shown:
        shown = self._client.get(self._path(request), Shown, {**_query(request), "turn": turn})
        self._checked(shown.view)
        return shown

    def replay(self, request: ViewRequest) -> Replay:
        path = self._path(request)
        game = self._client.get(path, ShownSummary).view
        frames = self._client.get(f"{path}/frames", tuple[Frame, ...], _query(request))
        if not 0 <= game.turn < len(frames) or any(map(lambda turn, frame: frame.turn != turn, count(), frames)):
            raise self._client.strange()
        return Replay(
            game.game, printable(game.name), game.turn, frames, game.void_reason and printable(game.void_reason)
        )

    def export(self, request: ViewRequest, form: str) -> bytes:
        return self._client.download(f"{self._path(request)}/export", {**_query(request), "format": form})

    def review(self, log: AuditedLog, seats: Collection[int], effort: Effort | None = None) -> Review:
        """It is worked out here, from the audited log."""
        return review(log, seats, effort or FULL_EFFORT)

    def log(self, game: str) -> AuditedLog:
        found = self._find(game)
        return audit(self._client.records(found.id)).or_raise(printable(found.name))

    def rematch(self, game: str) -> Plan:
        try:
            return rematch(self.position(ViewRequest(game), turn=None).view)
        except ValidationError as error:
            raise self._client.strange() from error

    def check_undamaged(self) -> None:
        """A server shows nothing of a damaged game, so there is no prefix to warn of."""

    def examine(self, receipts: Receipts, game: str) -> ReportedLog:
        """The log is checked here, not on the server's word."""
        found = self._find(game)
        try:
            examined = examine_records(self._client.records(found.id), receipts, found.name)
        except (DamagedError, InputError):
            return _faulty(found, Fault(None, "a log", "that it is damaged"))
        except UnsupportedError:
            ref, reason = game_ref(found.id, found.name), "the server does not have its rules."
            return ReportedLog(None, AuditReport.unsupported(ref, reason))
        except DeniedError:
            if found.id not in receipts:
                raise
            # A server gives receipts only for ended games, so this one may have lost its tail.
            return _faulty(found, UNFINISHED)
        if examined.log is None:
            return ReportedLog(None, replace(examined.report, id=found.id))
        if examined.report.id != found.id:
            return _faulty(found, Fault(1, "this game's log", "another's"))
        return examined

    def name_of(self, game_id: str) -> None:
        """It would cost a request for each."""

    def void_reason(self, ref: StreamRef) -> str | None:
        reason = self._client.get(f"/games/{ref.id}", ShownSummary).view.void_reason
        return reason and printable(reason)

    def records(self, empty: Stream[Any]) -> Sequence[Record]:
        if empty.ref.id != JOURNAL:
            return self._with_key.get("/club/log", tuple[Record, ...])

        def after(page: tuple[Record, ...]) -> tuple[Record, ...]:
            seq = page[-1].seq if page else 0
            following = self._client.get("/journal", tuple[Record, ...], {"after": seq})
            if following and following[-1].seq <= seq:
                raise self._client.strange()
            return following

        try:
            first = after(())
        except NotFoundError as error:
            raise NotFoundError(NO_JOURNAL.format(printable(self._client.url))) from error
        return tuple(chain.from_iterable(takewhile(bool, iterate(after, first))))

    def examine_stream(self, receipts: Receipts, empty: Stream[Any]) -> AuditReport | None:
        try:
            records = self.records(empty)
        except NotFoundError as error:  # a server from before there was such a stream
            each(self._terminal.note, (str(error),) if empty.ref.id == JOURNAL else ())
            records = ()
        except DeniedError:
            if self._with_key.token or empty.ref.id in receipts:
                raise
            self._terminal.note("The corrections are left out, since a server gives them only with its --key.")
            return None
        return stream_report(audit_stream(empty, records), records, receipts.get(empty.ref.id, ()))

    def examine_all(self, receipts: Receipts) -> Iterable[AuditReport]:
        """Of the newest games, those that have ended."""

        def reported(game: Mapping[str, Any]) -> AuditReport:
            report = self.examine(receipts, game["id"]).report
            return replace(report, labels=(*report.labels, "void")) if "void" in game.get("labels", ()) else report

        games = self.games(Filter(simulated=True, limit=MOST_LISTED + 1))
        ended = filter(lambda game: game["status"] != "playing", games)
        reports = tuple(map(reported, ended))
        return reports + other_receipts(self, receipts, reports)

    def signer(self, make: bool = False) -> Signer | None:
        """A server makes its key as it starts."""
        return signer_of(self._client)

    def signed(self, game: str | None) -> SignedReceipt:
        return signed_receipt(self._client, JOURNAL if game is None else self._find(game).id)[0]

    def record_all(self, sheets: Sequence[NewSheet], dry_run: bool = False) -> tuple[Recorded, ...]:
        """Each sheet carries its id, so it is safe to send again when a reply is lost."""
        batch = NewSheets(tuple(sheets))
        size = len(json.encode(batch))
        if len(sheets) > MOST_SHEETS or size > LARGEST_BODY:
            limit = f"up to {MOST_SHEETS} games at once, in {LARGEST_BODY:,} bytes"
            raise InputError(f"A server takes {limit}, and this is {len(sheets):,} in {size:,}; split them up.")

        def send() -> tuple[Recorded, ...]:
            if len(sheets) == 1 and not dry_run:  # which an older server takes too
                return (self._with_key.post("/sheets", Recorded, sheets[0]),)
            return self._with_key.post("/sheets/preview" if dry_run else "/sheets/batch", tuple[Recorded, ...], batch)

        stored = retrying(send, (ServerError, StoreError), RETRY_SECONDS)
        if len(stored) != len(sheets):
            raise self._client.strange()
        return stored

    def correct(self, wanted: Request) -> Corrected:
        return self._with_key.post(CORRECTION_ROUTES[type(wanted)], Corrected, wanted)

    def league_file(self, league: str) -> Iterable[bytes]:
        return (self._with_key.download("/season/export", {"league": league}),)

    def import_files(self, files: Sequence[File]) -> Sequence[Added | Merged]:
        return self._with_key.post(IMPORTS, tuple[Added | Merged, ...], {"files": files})

    def leagues(self) -> Sequence[League]:
        return self._client.get("/leagues", tuple[League, ...])

    def standings(self, scope: Scope, ranking: Ranking) -> tuple[StandingsRow, ...]:
        return self._client.get("/standings", tuple[StandingsRow, ...], {**asdict(scope), **to_builtins(ranking)})

    def season(self, scope: Scope, player: str, ranking: Ranking) -> Season:
        return self._client.get("/season", Season, {**asdict(scope), **to_builtins(ranking), "player": player})

    def season_proof(self, league: str) -> SeasonProof:
        """With the table that players are shown. If that is another, a game may just have ended, so it asks again."""

        def both() -> tuple[SeasonProof, tuple[StandingsRow, ...]]:
            shown = self.standings(Scope(league=league), Ranking())
            try:
                return self._client.get("/season/proof", SeasonProof, {"league": league}), shown
            except NotFoundError as error:
                raise ServerError("This server is too old to prove a season; ask its owner to upgrade it.") from error

        proof, shown = both()
        proof, shown = (proof, shown) if proof.standings == shown else both()
        return replace(proof, standings=shown)

    def season_logs(self, proof: SeasonProof) -> Iterator[Sequence[Record]]:
        def log(game_id: str) -> Sequence[Record]:
            with suppress(NotFoundError, DeniedError, DamagedError, UnsupportedError, InputError):
                return self._client.records(game_id)
            return ()

        return filter(None, map(log, filter(ID.fullmatch, proof.listed_ids)))

    def results(self, query: ResultsQuery) -> Iterator[ResultsPage]:
        if query.league:
            self._terminal.note("A server leaves unlisted games out of its results; 'standings' counts them.")
        return pages(lambda after: self._client.get("/results", ResultsPage, to_builtins(replace(query, after=after))))

    def _checked(self, game: dict[str, Any]) -> dict[str, Any]:
        try:
            convert(game, Listed)
        except ValidationError as error:
            raise self._client.strange() from error
        return game

    def _find(self, game: str) -> Found:
        found = self._client.get("/lookup", Found, {"game": game})
        if not ID.fullmatch(found.id):
            raise self._client.strange()
        return found

    def _path(self, request: ViewRequest) -> str:
        return f"/games/{self._find(request.game).id}"


def _query(request: ViewRequest) -> dict[str, object]:
    return {"as": request.seat, "reveal": request.reveal or None}


def _faulty(game: Found, fault: Fault) -> ReportedLog:
    return ReportedLog(None, AuditReport.unreadable(game.id, game.name, fault))


def as_request(plan: Plan) -> NewGame:
    """Every field that the two have in common goes across."""
    shared = filter(lambda field: field[0] in NewGame.__struct_fields__, asdict(plan).items())
    return NewGame(**dict(shared), deck=plan.decks[0] if plan.decks else None)


def local_only_warning(link: str) -> Lines:
    """Empty unless the link is of no use to friends."""
    return (LOCAL_ONLY,) if Client(link.partition("#")[0]).is_local else ()
