"""The commands' work with --server: the same queries as on a database, for what is public."""

from collections.abc import Collection, Mapping, Sequence
from itertools import count
from typing import Any

import click
from msgspec import Struct, ValidationError, convert
from msgspec.structs import asdict, replace

from gamestore.analysis.review import Review, review
from gamestore.auditor import Receipts, ReportedLog, examine_records
from gamestore.client.rest import Client
from gamestore.club.rules import CLUB_ID, NEW_CLUB
from gamestore.core.audit import Fault, audit_stream
from gamestore.core.records import Record
from gamestore.core.stream import StreamRef
from gamestore.errors import DamagedError, DeniedError, InputError, NotFoundError, UnsupportedError
from gamestore.game import Names
from gamestore.gameplay.audit import AuditedLog, audit
from gamestore.gameplay.creation import ID, Plan, rematch
from gamestore.games import game_named
from gamestore.projections.audit_report import AuditReport, club_report
from gamestore.projections.screens import Frame
from gamestore.projections.summary import Filter
from gamestore.protocol.messages import MOST_LISTED, Created, Found, NewGame, Shown
from gamestore.sequences import each, places
from gamestore.text import printable

from ..effort import FULL_EFFORT
from ..ui.terminal import Terminal
from .local import Replay, ViewRequest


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


class RemoteSource:
    def __init__(self, url: str) -> None:
        self._client = Client(url)

    def games(self, wanted: Filter) -> Sequence[Mapping[str, Any]]:
        query = {**asdict(wanted), "limit": min(wanted.limit, MOST_LISTED)}
        found = tuple(map(self._checked, self._client.get("/games", tuple[dict[str, Any], ...], query)))
        if len(found) == MOST_LISTED < wanted.limit:
            click.echo(f"A server lists only its newest {MOST_LISTED:,} games; name any older one.", err=True)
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

    def review(self, log: AuditedLog, seats: Collection[int]) -> Review:
        """It is worked out here, from the audited log."""
        return review(log, seats, FULL_EFFORT)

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
            ref, reason = StreamRef(0, found.id, found.name), "the server does not have its rules."
            return ReportedLog(None, AuditReport.unsupported(ref, reason))
        except DeniedError:
            if found.id not in receipts:
                raise
            # A server gives receipts only for ended games, so this one may have lost its tail.
            return _faulty(found, Fault(None, "an ended game to hold against the receipt", "an unfinished one"))
        if examined.log is None:
            return ReportedLog(None, replace(examined.report, id=found.id))
        if examined.report.id != found.id:
            return _faulty(found, Fault(1, "this game's log", "another's"))
        return examined

    def examine_club(self, receipts: Receipts, key: str | None) -> AuditReport:
        try:
            records = Client(self._client.url, key).get("/club/log", tuple[Record, ...])
        except NotFoundError:  # a server from before there were corrections
            records = ()
        return club_report(audit_stream(NEW_CLUB, records), records, receipts.get(CLUB_ID, ()))

    def ended_games(self) -> tuple[str, ...]:
        """The ids of the newest."""
        games = self.games(Filter(simulated=True, limit=MOST_LISTED + 1))
        ended = filter(lambda game: game["status"] != "playing", games)
        return tuple(map(lambda game: game["id"], ended))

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


def warn_if_local(terminal: Terminal, link: str) -> bool:
    """True if the link is of no use to friends."""
    is_local = Client(link.partition("#")[0]).is_local
    if is_local:
        terminal.note("These links work on this machine only. To let friends in: gamestore serve --host 0.0.0.0")
    return is_local


def create_on_server(terminal: Terminal, url: str, plan: Plan, key: str | None, as_json: bool) -> None:
    client, players = Client(url, key), plan.seats or game_named(plan.game).default_seats
    created = client.post("/games", Created, as_request(plan))
    if not created.invites.keys() <= set(places(players)):
        raise client.strange()
    each(terminal.note, created.notes)
    if as_json:
        terminal.json(created)
        return
    invites = map(lambda seat: f"Seat {seat}, {players[seat - 1]}: {created.invites[seat]}", created.invites)
    terminal.say(created.id, *invites, f"To watch: {created.watch}", f"For the host only: {created.host}")
    terminal.note("Send each player their link. It opens in a browser, or with: gamestore join LINK")
    warn_if_local(terminal, created.watch)
