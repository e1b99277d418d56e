"""audit and journal."""

from collections.abc import Iterable
from functools import partial
from itertools import chain
from pathlib import Path

import click
from msgspec import json
from msgspec.structs import replace

from gamestore.core.audit import Fault, audit_stream
from gamestore.core.journal import JournalEntry
from gamestore.core.records import Record, as_document
from gamestore.files.logs import read_log
from gamestore.files.notes import parse_signer
from gamestore.files.receipts import read_receipts
from gamestore.files.scores import ScoreFile, differences, read_scores
from gamestore.history import auditor
from gamestore.history.audit_report import AuditReport
from gamestore.history.auditor import Receipts, ReportedLog
from gamestore.history.promises import Promises
from gamestore.history.stream_audit import WITH_RECEIPTS
from gamestore.league.league_file import is_league_file
from gamestore.play.names import LAST
from gamestore.sequences import each
from gamestore.store.journal import NEW_JOURNAL

from ..backend.examining import examine_named, examine_one, other_receipts
from ..options import FILE, complete_games, json_option, key_option
from ..session import Session, pass_session
from .audit_report import report_all, report_one
from .season_audit import of_file, of_league, report_season

games_argument = click.argument("games", nargs=-1, metavar="[GAME]...", shell_complete=complete_games)


@click.command()
@games_argument
@click.option("--scores", type=FILE, metavar="FILE", help="Compare a score file with one game, by default the last.")
@click.option(
    "--receipts", "receipts_file", type=FILE, metavar="FILE", help="Check that these histories are unchanged."
)
@click.option("--signer", metavar="KEY", help="The public key that must have signed the receipts, or the season.")
@click.option("--log", "log_file", type=FILE, metavar="FILE", help="Audit an exported log or league, with no database.")
@click.option("--league", metavar="NAME", help="Audit a league's season, and work its standings out again.")
@key_option
@json_option
@pass_session
def audit(
    session: Session,
    games: tuple[str, ...],
    scores: Path | None,
    receipts_file: Path | None,
    signer: str | None,
    log_file: Path | None,
    league: str | None,
    as_json: bool,
) -> None:
    """Check every event of the named games, or of all of them, against the rules.

    For one game, also print a ledger that traces each point to its turn and cards. GAME may also be journal or
    corrections. A fault exits with 1.

    \b
    Examples:
      gamestore audit
      gamestore audit friday --scores game_score.txt
      gamestore audit --league spring
      gamestore audit --log friday.jsonl --receipts receipts.txt
    """
    league_file = log_file if log_file and is_league_file(log_file) else None
    if (league is not None and (games or scores or log_file)) or (league_file and scores):
        raise click.UsageError("A season is audited whole, from --league or from --log; leave out the rest.")
    if log_file and games:
        raise click.UsageError("--log audits the game in its file; leave out GAME.")
    if scores and len(games) > 1:
        raise click.UsageError("--scores compares one game; name just one.")
    if signer is not None and not (receipts_file or league_file or league is not None):
        raise click.UsageError("--signer checks signed receipts; add --receipts FILE.")
    key = None if signer is None else parse_signer(signer)
    claimed = read_scores(scores) if scores else None
    each(session.terminal.note, claimed.notes if claimed else ())
    receipts = read_receipts(receipts_file) if receipts_file else ()
    needs_key = league is None and not log_file and any(map(lambda one: one.signatures, receipts))
    promises = Promises.of(receipts, key, session.backend.signer() if needs_key else None)
    promised = promises.by_id
    if league is not None:
        sound = report_season(session.terminal, of_league(session.backend, league, receipts, key), as_json)
    elif league_file:
        sound = report_season(session.terminal, of_file(league_file, receipts, key), as_json)
    elif log_file:
        examined = _with_scores(claimed, _from_file(log_file, promised))
        sound = _report_one(session, promises, examined, as_json)
    elif claimed or len(games) == 1:
        backend = session.backend
        examined = examine_one(backend, promised, games[0] if games else LAST)
        others = other_receipts(backend, promised, (examined.report,)) + _streams(session, promised, (examined.report,))
        sound = _report_one(session, promises, _with_scores(claimed, examined), as_json, others)
    else:
        reports = chain(map(promises.explained, reports_of(session, games, promised)), promises.refused)
        sound = report_all(session.terminal, reports, as_json, promised)
    click.get_current_context().exit(0 if sound else 1)


@click.command()
@json_option
@pass_session
def journal(session: Session, as_json: bool) -> None:
    """List the journal, which has an entry for each game that ends, each import and each correction.

    An entry hides what it is about, so all of it can be published. audit opens each one and checks it.

    \b
    Example:
      gamestore journal
    """

    def row(record: Record) -> tuple[object, ...]:
        entry = json.decode(record.data, type=JournalEntry)
        return record.seq, record.at[:10], record.type, entry.tag[:16], entry.commitment[:16]

    records = session.backend.records(NEW_JOURNAL)
    audit_stream(NEW_JOURNAL, records).or_raise()
    if as_json:
        session.terminal.json(tuple(map(as_document, records)))
    elif records:
        session.terminal.table(("SEQ", "DAY", "ENTRY", "TAG", "COMMITMENT"), map(row, records), right=("SEQ",))
    else:
        session.terminal.say("The journal is empty, since no game has ended yet.")


def reports_of(session: Session, games: tuple[str, ...], promised: Receipts) -> Iterable[AuditReport]:
    named = examine_named(session.backend, promised, games) if games else ()
    return chain(named or session.backend.examine_all(promised), _streams(session, promised, named))


def _report_one(
    session: Session, promises: Promises, examined: ReportedLog, as_json: bool, others: Iterable[AuditReport] = ()
) -> bool:
    explained = replace(examined, report=promises.explained(examined.report))
    return report_one(session.terminal, explained, as_json, (*map(promises.explained, others), *promises.refused))


def _streams(session: Session, promised: Receipts, named: tuple[AuditReport, ...]) -> tuple[AuditReport, ...]:
    """The corrections and the journal are checked with a whole database, and whenever they have a receipt."""
    owed = promised.keys() - set(map(lambda report: report.id, named))
    wanted = filter(lambda stream: not named or stream.ref.id in owed, WITH_RECEIPTS.values())
    return tuple(filter(None, map(partial(session.backend.examine_stream, promised), wanted)))


def _from_file(path: Path, promised: Receipts) -> ReportedLog:
    examined = auditor.examine_records(read_log(path), promised, click.format_filename(path))
    if promised and examined.log and examined.report.id not in promised:
        fault = Fault(None, f"a receipt for the game {examined.report.id}", "only receipts for other games")
        return replace(examined, report=examined.report.with_faults((fault,)))
    return examined


def _with_scores(claimed: ScoreFile | None, examined: ReportedLog) -> ReportedLog:
    report = examined.report
    if claimed is None or not report.ok:
        return examined
    compared = replace(report, scores_checked=True)
    return replace(examined, report=compared.with_faults(differences(claimed, report.scores, report.winners)))


COMMANDS = {"audit": audit, "journal": journal}
