"""The back end for a database."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

import click
from msgspec import to_builtins
from msgspec.structs import asdict, replace

from gamestore.core.decider import Events
from gamestore.core.records import Record
from gamestore.core.stream import Stream, StreamRef
from gamestore.errors import DamagedError
from gamestore.features import open_writer
from gamestore.game import PUBLIC, AnyGame, Names
from gamestore.games import game_named
from gamestore.history import listing
from gamestore.history.perspective import Perspective, Shown
from gamestore.league import leagues, snapshots, voids
from gamestore.play import moving
from gamestore.play.audit import AuditedLog
from gamestore.play.creation import Plan, rematch
from gamestore.play.names import BOT
from gamestore.play.views.summary import Filter
from gamestore.play.views.visibility import snapshot
from gamestore.sequences import each
from gamestore.store.writer import Writer

from ..terminal.output import Terminal
from .interface import Replay, Started, ViewRequest

if TYPE_CHECKING:  # a command loads only the features that it uses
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
    from gamestore.study.choices import Effort
    from gamestore.study.review import Review
    from gamestore.web.protocol.sheets import NewSheet, Recorded

GIVE_A_PROGRAM = "give its program with --bot NAME=COMMAND"
PLAIN_NAME = re.compile(r"\w[\w.-]*")


class LocalBackend:
    def __init__(self, writer: Writer, terminal: Terminal, db_was_typed: bool, at_exit: Callable[..., object]) -> None:
        self._writer, self._terminal, self._db_was_typed, self._at_exit = writer, terminal, db_was_typed, at_exit
        self._damage: str | None = None

    def start(self, plan: Plan, events: Events = ()) -> Started:
        from gamestore.league.players import name_notes

        terminal = self._terminal
        if plan.turn_seconds is not None:
            raise click.UsageError("Only a server keeps time; add --server URL, or leave out --turn-seconds.")
        self._check_bots(game_named(plan.game), plan.seats or ())
        notes = () if plan.parent else name_notes(self._writer, plan.seats or (), league=plan.league)
        stream = moving.with_bots(self._writer, self._writer.create(plan, events)).after
        each(terminal.note, notes)
        verb = "replay" if stream.state.ended else "resume"
        next_steps = (f"Next: {self.command(verb, stream.ref)}",) if terminal.interactive else ()
        return Started(snapshot(stream, PUBLIC), (stream.ref.id,), next_steps)

    def rematch(self, game: str) -> Plan:
        return replace(rematch(asdict(self._writer.load(self._writer.find(game)).position.created)), turn_seconds=None)

    def command(self, verb: str, ref: StreamRef) -> str:
        database = self._writer.database
        db = f" --db {_for_shell(database.public_location)}" if self._db_was_typed else ""
        if db and database.public_location != database.location:
            self._terminal.note("The next command leaves out the database's password; put it in PGPASSWORD.")
        return f"gamestore{db} {verb} {ref.name if PLAIN_NAME.fullmatch(ref.name) else ref.id}"

    def games(self, wanted: Filter) -> Sequence[Mapping[str, Any]]:
        return tuple(map(to_builtins, listing.newest(self._writer.database, wanted)))

    def position(self, request: ViewRequest, turn: int | None) -> Shown:
        return self._seen(request, self.log(request.game)).position(turn)

    def replay(self, request: ViewRequest) -> Replay:
        log = self.log(request.game)
        seen, position = self._seen(request, log), log.position
        return Replay(position.game.name, log.ref.name, position.outcome.turns, seen.frames(), seen.void_reason)

    def export(self, request: ViewRequest, form: str) -> bytes:
        from gamestore.web.page.exporting import in_format

        return in_format(self._seen(request, self._writer.load(self._writer.find(request.game))), form, self.review)

    def review(self, log: AuditedLog, seats: Collection[int], effort: Effort | None = None) -> Review:
        from gamestore.study.review_cache import kept_review

        from ..study.effort import FULL_EFFORT

        return kept_review(self._writer, log, seats, effort or FULL_EFFORT)

    def log(self, game: str) -> AuditedLog:
        """The valid prefix."""
        ref = self._writer.find(game)
        checked = self._writer.audit(ref)
        if checked.log and checked.fault:
            self._damage = f"{ref.name} is damaged at {checked.fault}; only the events before that are shown."
            return checked.log
        return checked.or_raise(ref.name)

    def check_undamaged(self) -> None:
        if self._damage:
            raise DamagedError(self._damage)

    def name_of(self, game_id: str) -> str | None:
        ref = self._writer.with_id(game_id)
        return ref.name if ref else None

    def void_reason(self, ref: StreamRef) -> str | None:
        return voids.reason_for(self._writer.database, ref)

    def records(self, empty: Stream[Any]) -> Sequence[Record]:
        return self._writer.read(empty.ref)

    def examine(self, receipts: Receipts, game: str) -> ReportedLog:
        from gamestore.history.auditor import examine

        return examine(self._writer, receipts, self._writer.find(game))

    def examine_stream(self, receipts: Receipts, empty: Stream[Any]) -> AuditReport:
        from gamestore.history.stream_audit import examine_stream

        return examine_stream(self._writer, receipts, empty)

    def examine_all(self, receipts: Receipts) -> Iterable[AuditReport]:
        from gamestore.history import auditor
        from gamestore.history.stream_audit import WITH_RECEIPTS, examine_others

        from ..terminal.progress import with_progress

        writer, parts = self._writer, auditor.jobs(self._writer)
        games = with_progress("Auditing", auditor.examine_all(open_writer, writer, receipts, parts), len(parts))
        missing = auditor.missing(writer, sorted(receipts.keys() - WITH_RECEIPTS.keys()))
        void_ids = voids.ids(writer.database)

        def labelled(report: AuditReport) -> AuditReport:
            return replace(report, labels=(*report.labels, "void")) if report.id in void_ids else report

        reports = map(labelled, chain.from_iterable(games))
        return chain(reports, examine_others(writer), auditor.orphans(writer), missing)

    def signer(self, make: bool = False) -> Signer | None:
        from gamestore.store import signing

        if make:
            signing.ensure_key(self._writer.database)
        with self._writer.database.connection() as connection:
            return signing.signer(connection)

    def signed(self, game: str | None) -> SignedReceipt:
        from gamestore.store import signing

        log = None if game is None else self._writer.load(self._writer.find(game))
        with self._writer.database.reading() as connection:
            return signing.signed_game(connection, log.stream) if log else signing.signed_head(connection)

    def record_all(self, sheets: Sequence[NewSheet], dry_run: bool = False) -> tuple[Recorded, ...]:
        from gamestore.league.recording import prepared, record, rehearsed
        from gamestore.web.protocol.sheets import NewSheet, Recorded

        ready = prepared(self._writer, tuple(map(NewSheet.report, sheets)))
        if dry_run:
            return tuple(map(Recorded.preview, rehearsed(self._writer, ready), ready.notes))
        stored = record(self._writer, ready)
        if ready.replacement.additions:
            self._at_exit(snapshots.renew, self._writer.database)
        return tuple(map(Recorded.of, stored, ready.notes))

    def correct(self, wanted: Request) -> Corrected:
        from gamestore.league.correcting import enact, proposal

        corrected = enact(self._writer, proposal(self._writer, wanted))
        self._at_exit(snapshots.renew, self._writer.database)  # last, since a large database takes seconds
        return corrected

    def league_file(self, league: str) -> Iterable[bytes]:
        from gamestore.league.league_file import league_bytes
        from gamestore.league.proving import logs_of, proof_of

        proof = proof_of(self._writer, league)
        return league_bytes(proof, logs_of(self._writer, proof))

    def import_files(self, files: Sequence[File]) -> Sequence[Added | Merged]:
        from gamestore.history.importing import import_files

        return import_files(files, self._writer)

    def leagues(self) -> Sequence[League]:
        return leagues.leagues(self._writer, public=False)

    def standings(self, scope: Scope, ranking: Ranking) -> tuple[StandingsRow, ...]:
        return leagues.table_of(self._writer, scope, ranking)

    def season(self, scope: Scope, player: str, ranking: Ranking) -> Season:
        return leagues.season_of(self._writer, scope, player, ranking)

    def season_proof(self, league: str) -> SeasonProof:
        from gamestore.league.proving import proof_of

        return proof_of(self._writer, league)

    def season_logs(self, proof: SeasonProof) -> Iterator[Sequence[Record]]:
        from gamestore.league.proving import logs_of

        return logs_of(self._writer, proof)

    def results(self, query: ResultsQuery) -> Iterator[ResultsPage]:
        from gamestore.league.results import Results, pages

        return pages(Results(self._writer, query).page)

    def _check_bots(self, game: AnyGame, seats: Names) -> None:
        def note(player: str) -> None:
            name = player.removeprefix(BOT)
            self._terminal.note(f"{player} is not built in; give its program to resume with --bot {name}=COMMAND.")

        moving.check_bot_names(game, seats, GIVE_A_PROGRAM)
        each(note, dict.fromkeys(moving.outside_bots(game, seats)))

    def _seen(self, request: ViewRequest, log: AuditedLog) -> Perspective:
        return replace(request.of(log), void_reason=self.void_reason(log.ref))


def _for_shell(word: str) -> str:
    """Windows's cmd knows only double quotes."""
    return f'"{word}"' if os.name == "nt" else shlex.quote(word)
