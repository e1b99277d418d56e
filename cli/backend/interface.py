"""All that a command may ask of a database or a server, without knowing which it has."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from msgspec import Struct

from gamestore.game import Lines
from gamestore.history.perspective import Perspective, Shown
from gamestore.play.audit import AuditedLog
from gamestore.play.views.screens import Frame
from gamestore.play.views.visibility import OWNER

if TYPE_CHECKING:  # a command loads only the features that it uses
    from gamestore.core.records import Record
    from gamestore.core.stream import Stream, StreamRef
    from gamestore.files.notes import Signer
    from gamestore.files.signed_receipts import SignedReceipt
    from gamestore.history.audit_report import AuditReport
    from gamestore.history.auditor import Receipts, ReportedLog
    from gamestore.history.importing import Added, File
    from gamestore.league.correcting import Corrected, Request
    from gamestore.league.finished_games import League
    from gamestore.league.leagues import Scope
    from gamestore.league.merging import Merged
    from gamestore.league.proof import SeasonProof
    from gamestore.league.results import ResultsPage, ResultsQuery
    from gamestore.league.season import Season
    from gamestore.league.standings import Ranking, StandingsRow
    from gamestore.play.creation import Plan
    from gamestore.play.views.summary import Filter
    from gamestore.study.choices import Effort
    from gamestore.study.review import Review
    from gamestore.web.protocol.sheets import NewSheet, Recorded


class ViewRequest(Struct, frozen=True):
    """A game, and whose eyes to see it through."""

    game: str
    seat: int | None = None
    reveal: bool = False

    def of(self, log: AuditedLog) -> Perspective:
        """Whoever holds a log may see all of it."""
        return Perspective.of(log, OWNER, self.seat, self.reveal)

    def seats_to_review(self, log: AuditedLog) -> Collection[int]:
        return self.of(log).seats_to_review("name a seat, or add --reveal")


class Replay(Struct, frozen=True):
    game: str
    name: str
    turns: int
    frames: Iterable[Frame]
    void_reason: str | None = None


class Started(Struct, frozen=True):
    """A new game, as JSON and as lines, with what to do next."""

    document: object
    lines: Lines
    next_steps: Lines


class Backend(Protocol):
    # Play
    def start(self, plan: Plan) -> Started: ...
    def rematch(self, game: str) -> Plan: ...
    def command(self, verb: str, ref: StreamRef) -> str:
        """A command line that the player can paste, to do `verb` to this game."""

    # History
    def games(self, wanted: Filter) -> Sequence[Mapping[str, Any]]: ...
    def position(self, request: ViewRequest, turn: int | None) -> Shown: ...
    def replay(self, request: ViewRequest) -> Replay: ...
    def export(self, request: ViewRequest, form: str) -> bytes: ...
    def log(self, game: str) -> AuditedLog: ...
    def name_of(self, game_id: str) -> str | None: ...
    def void_reason(self, ref: StreamRef) -> str | None: ...
    def check_undamaged(self) -> None:
        """Called once the output is done: what was shown of a damaged game was only its valid prefix."""

    def records(self, empty: Stream[Any]) -> Sequence[Record]:
        """Of the journal or the corrections."""

    def examine(self, receipts: Receipts, game: str) -> ReportedLog: ...
    def examine_stream(self, receipts: Receipts, empty: Stream[Any]) -> AuditReport | None:
        """None if it may not be read, and nothing was asked that needs it."""

    def examine_all(self, receipts: Receipts) -> Iterable[AuditReport]:
        """Everything but the journal and the corrections."""

    def signer(self, make: bool = False) -> Signer | None:
        """The public key, if there is one yet."""

    def signed(self, game: str | None) -> SignedReceipt:
        """For an ended game, or else for the journal's head."""

    # League
    def record_all(self, sheets: Sequence[NewSheet], dry_run: bool = False) -> tuple[Recorded, ...]:
        """Together, or not at all. A dry run answers or refuses alike, and stores nothing."""

    def correct(self, wanted: Request) -> Corrected: ...
    def league_file(self, league: str) -> Iterable[bytes]: ...
    def import_files(self, files: Sequence[File]) -> Sequence[Added | Merged]:
        """Together, or not at all."""

    def leagues(self) -> Sequence[League]: ...
    def standings(self, scope: Scope, ranking: Ranking) -> tuple[StandingsRow, ...]: ...
    def season(self, scope: Scope, player: str, ranking: Ranking) -> Season: ...
    def season_proof(self, league: str) -> SeasonProof: ...
    def season_logs(self, proof: SeasonProof) -> Iterator[Sequence[Record]]:
        """Those that can be had, not yet audited. A server keeps back an unlisted game's."""

    def results(self, query: ResultsQuery) -> Iterator[ResultsPage]: ...

    # Study
    def review(self, log: AuditedLog, seats: Collection[int], effort: Effort | None = None) -> Review: ...
