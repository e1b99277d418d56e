"""Printing what an audit found."""

from collections.abc import Collection, Iterable
from functools import partial, reduce
from typing import Any

from more_itertools import partition
from msgspec import Struct
from msgspec.structs import asdict, replace

from gamestore.history.audit_report import AuditReport
from gamestore.history.auditor import ReportedLog
from gamestore.play.audit import AuditedLog
from gamestore.play.game_stream import GAME
from gamestore.play.replay import LedgerLine, ledger
from gamestore.play.views.narration import introduction
from gamestore.play.views.screens import standing
from gamestore.sequences import each
from gamestore.text import counted, listed, spaced

from ..terminal.output import Terminal

SOUND_GAMES_LISTED = 50


class Count(Struct, frozen=True):
    games: int = 0
    faulty: int = 0
    faulty_games: int = 0
    unsupported: int = 0
    printed: int = 0
    events: int = 0

    @property
    def ok(self) -> bool:
        return not (self.faulty or self.unsupported)

    @property
    def finding(self) -> str:
        games, others = self.faulty_games, self.faulty - self.faulty_games
        places = filter(
            None, (games and counted(games, "game"), others and f"{others:,} of the receipts and other logs")
        )
        faults = f"faults in {listed(places)}" if self.faulty else "no faults"
        return f"{faults}, and {self.unsupported:,} unsupported" if self.unsupported else faults


def report_one(terminal: Terminal, examined: ReportedLog, as_json: bool, others: tuple[AuditReport, ...] = ()) -> bool:
    """True when there is no fault. `others` are the games that only a receipt brought in."""
    log, reports = examined.log, (examined.report, *others)
    sound = all(map(lambda report: report.ok, reports))
    if as_json:
        first = {**_document(examined.report), "ledger": ledger(log) if log else ()}
        terminal.json({"ok": sound, "games": (first, *map(_document, others))})
        return sound
    if log:
        _print_ledger(terminal, log)
    each(lambda report: terminal.say(*_lines(report)), reports)
    return sound


def report_all(
    terminal: Terminal, reports: Iterable[AuditReport], as_json: bool, promised: Collection[str] = ()
) -> bool:
    """Each report is printed and forgotten, so memory does not grow with the database.

    Those of a few `promised` ids are held back to the end, since they answer what was asked.
    """
    asked = () if as_json or len(promised) > SOUND_GAMES_LISTED else promised
    others, held = partition(lambda report: report.id in asked, reports)
    if as_json:
        terminal.raw(b'{"games":[\n')
    count = reduce(partial(_printed, terminal, as_json), others, Count())
    answers = tuple(held)
    count = reduce(_counted, answers, count)
    if as_json:
        terminal.raw(b'],"ok":%s}\n' % (b"true" if count.ok else b"false"))
    else:
        terminal.say(f"Audited {counted(count.games, 'game')} and {counted(count.events, 'event')}: {count.finding}.")
    each(lambda report: terminal.say(*_lines(report)), answers)
    return count.ok


def _printed(terminal: Terminal, as_json: bool, count: Count, report: AuditReport) -> Count:
    is_game = report.category == GAME
    # A stream that is not a game is checked with the games, and is reported if it is wrong or has a receipt.
    is_printed = not report.ok or (is_game and (as_json or count.games < SOUND_GAMES_LISTED))
    is_printed |= not (is_game or as_json or report.receipt is None)
    if is_printed and as_json:
        terminal.raw(b"," if count.printed else b"")
        terminal.json(_document(report))
    elif is_printed:
        terminal.say(*_lines(report))
    return replace(_counted(count, report), printed=count.printed + is_printed)


def _counted(count: Count, report: AuditReport) -> Count:
    is_game, is_unsupported = report.category == GAME, report.status == "unsupported"
    is_faulty = not (report.ok or is_unsupported)
    return replace(
        count,
        games=count.games + is_game,
        faulty=count.faulty + is_faulty,
        faulty_games=count.faulty_games + (is_faulty and is_game),
        unsupported=count.unsupported + is_unsupported,
        events=count.events + report.valid_events,
    )


def _document(report: AuditReport) -> dict[str, Any]:
    has_ended = report.status in ("finished", "abandoned")
    return {**asdict(report), "receipt": str(report.receipt) if has_ended else None}


def _lines(report: AuditReport) -> tuple[str, ...]:
    game = report.name if report.id in ("", report.name) else f"{report.name} ({report.id})"
    extent = counted(report.valid_events, "event")
    extent += f", {counted(report.valid_turns, 'turn')}" if report.category == GAME else ""
    if report.status == "unsupported":
        return (f"UNSUPPORTED {game}: {report.faults[0].found.removeprefix('that ')}",)
    proves = tuple(map("      {}".format, report.proves))
    if not report.ok:
        breaks_off = not proves and report.valid_events and report.faults[0].seq == report.valid_events + 1
        prefix = (f"      Its valid prefix has {extent}; the rest must come from a backup.",) if breaks_off else ()
        return *map(lambda fault: f"FAULT {game}: {fault}", report.faults), *prefix, *proves
    checked = (report.receipts_checked and "matches its receipt", report.scores_checked and "matches the score file")
    facts = filter(None, (report.status, extent, *report.labels, *checked))
    return f"OK    {game}: {', '.join(map(str, facts))}", *map("      {}".format, report.scope), *proves


def _print_ledger(terminal: Terminal, log: AuditedLog) -> None:
    names = log.position.names

    def row(line: LedgerLine) -> tuple[object, ...]:
        return line.turn, line.seq, names[line.seat - 1], line.points, line.total, spaced(line.cards)

    terminal.say(*introduction(log.stream), "")
    step, cards = ("LINE", "") if log.position.game.is_reported else ("TURN", "CARDS")
    heading = (step, "EVENT", "PLAYER", "POINTS", "TOTAL", cards)
    terminal.table(heading, map(row, ledger(log)), right=(step, "EVENT", "POINTS", "TOTAL"))
    terminal.say("", *standing(log.stream), "")
