"""audit and receipts."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import click
from more_itertools import map_reduce
from msgspec.structs import replace

from gamestore import auditor
from gamestore.auditor import Receipts, ReportedLog
from gamestore.club.rules import CLUB_ID
from gamestore.core.audit import Fault
from gamestore.errors import DamagedError, DeniedError, NotFoundError
from gamestore.files.logs import read_log
from gamestore.files.receipts import read_receipts
from gamestore.files.scores import ScoreFile, differences, read_scores
from gamestore.gameplay.names import LAST
from gamestore.projections.audit_report import AuditReport
from gamestore.projections.voids import void_notice
from gamestore.sequences import each

from ..options import FILE, complete_games, json_option, key_option
from ..session import Session, pass_session
from ..ui.audit_report import report_all, report_one
from ..ui.progress import with_progress

games_argument = click.argument("games", nargs=-1, metavar="[GAME]...", shell_complete=complete_games)


@click.command()
@games_argument
@click.option("--scores", type=FILE, metavar="FILE", help="Compare a score file with one game, by default the last.")
@click.option(
    "--receipts", "receipts_file", type=FILE, metavar="FILE", help="Check that these histories are unchanged."
)
@click.option("--log", "log_file", type=FILE, metavar="FILE", help="Audit an exported log. Needs no database.")
@key_option
@json_option
@pass_session
def audit(
    session: Session,
    games: tuple[str, ...],
    scores: Path | None,
    receipts_file: Path | None,
    log_file: Path | None,
    key: str | None,
    as_json: bool,
) -> None:
    """Check every event of the named games, or of all of them, against the rules.

    For one game, also print a ledger that traces each point to its turn and cards. A fault exits with 1.

    \b
    Examples:
      gamestore audit
      gamestore audit friday --scores game_score.txt
      gamestore audit --log friday.jsonl --receipts receipts.txt
    """
    if log_file and games:
        raise click.UsageError("--log audits the game in its file; leave out GAME.")
    if scores and len(games) > 1:
        raise click.UsageError("--scores compares one game; name just one.")
    claimed = read_scores(scores) if scores else None
    each(session.terminal.note, claimed.notes if claimed else ())
    promised: Receipts = map_reduce(read_receipts(receipts_file), lambda one: one.id) if receipts_file else {}
    if log_file:
        sound = report_one(session.terminal, _with_scores(claimed, _from_file(log_file, promised)), as_json)
    elif claimed or len(games) == 1:
        examined = _examine(session, promised, games[0] if games else LAST)
        others = _other_receipts(session, promised, (examined.report,)) + _club(session, promised, key, False)
        sound = report_one(session.terminal, _with_scores(claimed, examined), as_json, others)
        if examined.log and not session.server:
            each(session.terminal.note, void_notice(session.writer.void_reason(examined.log.ref)))
    else:
        reports = chain(_reports(session, games, promised), _club(session, promised, key, not games))
        sound = report_all(session.terminal, reports, as_json)
    click.get_current_context().exit(0 if sound else 1)


@click.command()
@games_argument
@key_option
@pass_session
def receipts(session: Session, games: tuple[str, ...], key: str | None) -> None:
    """Print each game's id, event count and head hash, to keep somewhere else.

    With them, audit --receipts can later see a cut tail, a legal rewrite or a deleted game. Corrections to
    results get one line of their own.

    \b
    Example:
      gamestore receipts > receipts.txt
    """

    def printed(report: AuditReport) -> bool:
        if report.ok and report.receipt:
            session.terminal.say(str(report.receipt))
        elif not report.ok:
            session.terminal.note(f"{report.name} gets no receipt: {report.faults[0]}")
        return report.ok

    damaged = tuple(map(printed, chain(_reports(session, games, {}), _club(session, {}, key, not games)))).count(False)
    if damaged:
        raise DamagedError("Not every game passes the audit; 'gamestore audit' says more.")


def _examine(session: Session, promised: Receipts, game: str) -> ReportedLog:
    if session.server:
        from ..sources.remote import RemoteSource

        return RemoteSource(session.server).examine(promised, game)
    return auditor.examine(session.writer, promised, session.writer.find(game))


def _reports(session: Session, games: tuple[str, ...], promised: Receipts) -> Iterable[AuditReport]:
    if games:
        named = tuple(map(lambda game: _examine(session, promised, game).report, games))
        return named + _other_receipts(session, promised, named)
    if session.server:
        from ..sources.remote import RemoteSource

        ended = RemoteSource(session.server).ended_games()
        return _reports(session, ended, promised) if ended else _other_receipts(session, promised, ())
    writer = session.writer
    parts = auditor.jobs(writer)
    examined = with_progress("Auditing", auditor.examine_all(writer, promised, parts), len(parts))
    others = (*auditor.other_streams(writer), *auditor.orphans(writer), *auditor.missing(writer, promised))
    return chain(chain.from_iterable(examined), others)


def _club(session: Session, promised: Receipts, key: str | None, with_all_games: bool) -> tuple[AuditReport, ...]:
    """The corrections are checked with a whole database, and whenever there is a receipt for them."""
    if not (with_all_games or CLUB_ID in promised):
        return ()
    if not session.server:
        return (auditor.examine_club(session.writer, promised),)
    from ..sources.remote import RemoteSource

    try:
        return (RemoteSource(session.server).examine_club(promised, key),)
    except DeniedError:
        if key or CLUB_ID in promised:
            raise
        session.terminal.note("The corrections are left out, since a server gives them only with its --key.")
        return ()


def _other_receipts(session: Session, promised: Receipts, done: tuple[AuditReport, ...]) -> tuple[AuditReport, ...]:
    """Every receipt is checked, whichever games were named."""

    def checked(game_id: str) -> AuditReport:
        try:
            found = _examine(session, promised, game_id).report
        except NotFoundError:
            return AuditReport.missing(game_id)
        return found if found.id == game_id else AuditReport.missing(game_id)  # not an impostor named after it

    return tuple(map(checked, sorted(set(promised) - {CLUB_ID} - set(map(lambda report: report.id, done)))))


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


COMMANDS = {"audit": audit, "receipts": receipts}
