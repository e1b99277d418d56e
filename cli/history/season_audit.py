"""audit --league, and audit --log on a league's file. The answer is short enough to paste into a chat."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from operator import itemgetter
from pathlib import Path

from gamestore.core.records import Record
from gamestore.errors import DamagedError, DeniedError, NotFoundError, UnsupportedError
from gamestore.files.notes import Signer
from gamestore.files.signed_receipts import SignedReceipt
from gamestore.game import Lines
from gamestore.history.season_audit import SeasonReport, audit_season, promises_for, with_signatures
from gamestore.league.league_file import read_league
from gamestore.league.rename_reach import RENAMES
from gamestore.play.creation import ID
from gamestore.play.views.summary import Filter
from gamestore.text import counted, printable

from ..backend.interface import Backend
from ..terminal.output import Terminal

MOST_TOLD = 5  # faults, renames or leaders; --json has them all
LATEST_GAMES = 200


def of_league(backend: Backend, league: str, receipts: Sequence[SignedReceipt], signer: Signer | None) -> SeasonReport:
    """A game that was filed under another league shows only by its log, so any that is known of is fetched too."""
    listed_games = backend.games(Filter(league=league, status="finished", limit=LATEST_GAMES))  # before any more end
    proof = backend.season_proof(league)
    promises = promises_for(proof, receipts, signer)
    known = set(filter(ID.fullmatch, chain(promises.by_id, map(itemgetter("id"), listed_games))))

    def log(game_id: str) -> Sequence[Record]:
        with suppress(NotFoundError, DeniedError, DamagedError, UnsupportedError):
            return backend.log(game_id).records
        return ()

    others = filter(None, map(log, sorted(known.difference(proof.listed_ids))))
    logs = chain(backend.season_logs(proof), others)
    return with_signatures(audit_season(proof, logs, promises.by_id, signer), proof, promises)


def of_file(path: Path, receipts: Sequence[SignedReceipt], signer: Signer | None) -> SeasonReport:
    with read_league(path) as (proof, logs):
        promises = promises_for(proof, receipts, signer)
        return with_signatures(audit_season(proof, logs, promises.by_id, signer), proof, promises)


def report_season(terminal: Terminal, report: SeasonReport, as_json: bool) -> bool:
    if as_json:
        terminal.json(report)
    else:
        terminal.say(*map(printable, _passed(report) if report.ok else _failed(report)))
    return report.ok


def _failed(report: SeasonReport) -> Lines:
    return f"The season of {report.league} FAILS its audit.", *_first(report.faults, "fault")


def _passed(report: SeasonReport) -> Iterator[str]:
    yield f"The season of {report.league} passes its audit."
    kinds = {"void": report.void, "with real cards, scored as reported": report.reported, "imported": report.imported}
    among_them = "; ".join(map(lambda kind: f"{kinds[kind]:,} {kind}", filter(kinds.get, kinds)))
    abandoned = f", and {report.abandoned:,} abandoned" if report.abandoned else ""
    games = counted(report.games, "finished game") + (f" ({among_them})" if among_them else "") + abandoned
    yield f"It has {games}. No game or void that the journal files under it is missing."
    leaders = map(lambda row: f"{row.rank}. {row.player} {row.league_points:.2f}", report.standings[:MOST_TOLD])
    if report.standings:
        yield f"The standings were worked out again, and agree: {', '.join(leaders)}."
    if report.unseen:
        yield f"Checked by the journal alone, with no log seen: {counted(report.unseen, 'unlisted game')}."
    renamings = filter(lambda correction: correction.type in RENAMES, report.corrections)
    renames = tuple(map(lambda renaming: renaming.effect, renamings))
    yield " ".join(
        ("Renames:", *_first(renames or ("none.",), "rename"), "That there are no others is taken on trust.")
    )
    if report.receipts_checked:
        yield "It agrees with the receipts."
    if report.unchecked_signatures:
        others = counted(report.unchecked_signatures, "receipt")
        yield f"Another key signed {others}, which this journal was not held to; give the posted key with --signer."
    if report.other_receipts:
        yield f"It says nothing of {counted(len(report.other_receipts), 'game')} on the receipts; --json names them."
    if report.journal:
        yield f"{report.journal}, " + (f"signed by {report.signer}" if report.signer else "not signed")


def _first(sentences: Lines, noun: str) -> Lines:
    more = len(sentences) - MOST_TOLD
    return sentences if more < 1 else (*sentences[:MOST_TOLD], f"And {counted(more, f'more {noun}')}; see --json.")
