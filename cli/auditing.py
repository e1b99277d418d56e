"""audit and receipts."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import click
from more_itertools import map_reduce
from msgspec.structs import replace

from gamestore import auditor
from gamestore.auditor import Examined, Receipts
from gamestore.errors import DamagedError, NotFoundError
from gamestore.files.logs import read_log
from gamestore.files.receipts import read_receipts
from gamestore.files.scores import ScoreFile, differences, read_scores
from gamestore.history.audit import Fault
from gamestore.history.names import LAST
from gamestore.history.verdict import Verdict

from .audit_report import report_all, report_one
from .options import FILE, complete_games, json_option
from .progress import with_progress
from .session import Session, pass_session

games_argument = click.argument("games", nargs=-1, metavar="[GAME]...", shell_complete=complete_games)


@click.command()
@games_argument
@click.option("--scores", type=FILE, metavar="FILE", help="Compare a score file with one game, by default the last.")
@click.option(
    "--receipts", "receipts_file", type=FILE, metavar="FILE", help="Check that these histories are unchanged."
)
@click.option("--log", "log_file", type=FILE, metavar="FILE", help="Audit an exported log. Needs no database.")
@json_option
@pass_session
def audit(
    session: Session,
    games: tuple[str, ...],
    scores: Path | None,
    receipts_file: Path | None,
    log_file: Path | None,
    as_json: bool,
) -> None:
    """Re-derive every event of the named games, or of all of them, from the rules.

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
    promised: Receipts = map_reduce(read_receipts(receipts_file), lambda one: one.id) if receipts_file else {}
    if log_file:
        sound = report_one(session.terminal, _with_scores(claimed, _from_file(log_file, promised)), as_json)
    elif claimed or len(games) == 1:
        examined = _examine(session, promised, games[0] if games else LAST)
        others = _other_receipts(session, promised, (examined.verdict,))
        sound = report_one(session.terminal, _with_scores(claimed, examined), as_json, others)
    else:
        sound = report_all(session.terminal, _verdicts(session, games, promised), as_json)
    click.get_current_context().exit(0 if sound else 1)


@click.command()
@games_argument
@pass_session
def receipts(session: Session, games: tuple[str, ...]) -> None:
    """Print each game's id, event count and head hash, to keep somewhere else.

    With them, audit --receipts can later see a cut tail, a legal rewrite or a deleted game.

    \b
    Example:
      gamestore receipts > receipts.txt
    """

    def printed(verdict: Verdict) -> bool:
        if verdict.ok:
            session.terminal.say(str(verdict.receipt))
        else:
            session.terminal.note(f"{verdict.name} gets no receipt: {verdict.faults[0]}")
        return verdict.ok

    damaged = tuple(map(printed, _verdicts(session, games, {}))).count(False)
    if damaged:
        raise DamagedError("Not every game passes the audit; 'gamestore audit' says more.")


def _examine(session: Session, promised: Receipts, game: str) -> Examined:
    if session.server:
        from .remote import RemoteArchive

        return RemoteArchive(session.server).examine(promised, game)
    return auditor.examine(session.host, promised, session.host.find(game))


def _verdicts(session: Session, games: tuple[str, ...], promised: Receipts) -> Iterable[Verdict]:
    if games:
        named = tuple(map(lambda game: _examine(session, promised, game).verdict, games))
        return named + _other_receipts(session, promised, named)
    if session.server:
        from .remote import RemoteArchive

        ended = RemoteArchive(session.server).ended_games()
        return _verdicts(session, ended, promised) if ended else _other_receipts(session, promised, ())
    host = session.host
    parts = auditor.jobs(host)
    examined = with_progress("Auditing", auditor.examine_all(host, promised, parts), len(parts))
    return chain(chain.from_iterable(examined), auditor.orphans(host), auditor.missing(host, promised))


def _other_receipts(session: Session, promised: Receipts, done: tuple[Verdict, ...]) -> tuple[Verdict, ...]:
    """Every receipt is checked, whichever games were named."""

    def checked(game_id: str) -> Verdict:
        try:
            found = _examine(session, promised, game_id).verdict
        except NotFoundError:
            return Verdict.missing(game_id)
        return found if found.id == game_id else Verdict.missing(game_id)  # not an impostor named after it

    return tuple(map(checked, sorted(set(promised) - set(map(lambda verdict: verdict.id, done)))))


def _from_file(path: Path, promised: Receipts) -> Examined:
    examined = auditor.examine_records(read_log(path), promised, click.format_filename(path))
    if promised and examined.log and examined.verdict.id not in promised:
        fault = Fault(None, f"a receipt for the game {examined.verdict.id}", "only receipts for other games")
        return replace(examined, verdict=examined.verdict.with_faults((fault,)))
    return examined


def _with_scores(claimed: ScoreFile | None, examined: Examined) -> Examined:
    verdict = examined.verdict
    if claimed is None or not verdict.ok:
        return examined
    compared = replace(verdict, scores_checked=True)
    return replace(examined, verdict=compared.with_faults(differences(claimed, verdict.scores, verdict.winners)))


COMMANDS = {"audit": audit, "receipts": receipts}
