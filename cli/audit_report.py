"""Printing what an audit found."""

from collections.abc import Iterable
from functools import partial, reduce
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from gamestore.auditor import Examined
from gamestore.history.audit import Log
from gamestore.history.narration import introduction
from gamestore.history.presentation import standing
from gamestore.history.replay import LedgerLine, ledger
from gamestore.history.verdict import Verdict
from gamestore.sequences import each
from gamestore.text import counted, spaced

from .terminal import Terminal

SOUND_GAMES_LISTED = 50


class Tally(Struct, frozen=True):
    games: int = 0
    faulty: int = 0
    events: int = 0


def report_one(terminal: Terminal, examined: Examined, as_json: bool, others: tuple[Verdict, ...] = ()) -> bool:
    """True when there is no fault. `others` are the games that only a receipt brought in."""
    log, verdicts = examined.log, (examined.verdict, *others)
    sound = all(map(lambda verdict: verdict.ok, verdicts))
    if as_json:
        first = {**_document(examined.verdict), "ledger": ledger(log) if log else ()}
        terminal.json({"ok": sound, "games": (first, *map(_document, others))})
        return sound
    if log:
        _print_ledger(terminal, log)
    each(lambda verdict: terminal.say(*_lines(verdict)), verdicts)
    return sound


def report_all(terminal: Terminal, verdicts: Iterable[Verdict], as_json: bool) -> bool:
    """Each verdict is printed and forgotten, so memory does not grow with the database."""
    if as_json:
        terminal.raw(b'{"games":[\n')
    tally = reduce(partial(_printed, terminal, as_json), verdicts, Tally())
    if as_json:
        terminal.raw(b'],"ok":%s}\n' % (b"false" if tally.faulty else b"true"))
    else:
        finding = f"faults in {tally.faulty:,}" if tally.faulty else "no faults"
        terminal.say(f"Audited {counted(tally.games, 'game')} and {counted(tally.events, 'event')}: {finding}.")
    return not tally.faulty


def _printed(terminal: Terminal, as_json: bool, tally: Tally, verdict: Verdict) -> Tally:
    if as_json:
        terminal.raw(b"," if tally.games else b"")
        terminal.json(_document(verdict))
    elif not verdict.ok or tally.games < SOUND_GAMES_LISTED:
        terminal.say(*_lines(verdict))
    return Tally(tally.games + 1, tally.faulty + (not verdict.ok), tally.events + verdict.valid_events)


def _document(verdict: Verdict) -> dict[str, Any]:
    has_ended = verdict.status in ("finished", "abandoned")
    return {**asdict(verdict), "receipt": str(verdict.receipt) if has_ended else None}


def _lines(verdict: Verdict) -> tuple[str, ...]:
    game = verdict.name if verdict.id in ("", verdict.name) else f"{verdict.name} ({verdict.id})"
    extent = f"{counted(verdict.valid_events, 'event')}, {counted(verdict.valid_turns, 'turn')}"
    if not verdict.ok:
        prefix = (f"      Its valid prefix has {extent}.",) if verdict.valid_events else ()
        return *map(lambda fault: f"FAULT {game}: {fault}", verdict.faults), *prefix
    checked = (verdict.receipts_checked and "matches its receipt", verdict.scores_checked and "matches the score file")
    facts = filter(None, (verdict.status, extent, *verdict.labels, *checked))
    return (f"OK    {game}: {', '.join(map(str, facts))}",)


def _print_ledger(terminal: Terminal, log: Log) -> None:
    names = log.table.names

    def row(line: LedgerLine) -> tuple[object, ...]:
        return line.turn, line.seq, names[line.seat - 1], line.points, line.total, spaced(line.cards)

    terminal.say(*introduction(log.table), "")
    heading = ("TURN", "EVENT", "PLAYER", "POINTS", "TOTAL", "CARDS")
    terminal.table(heading, map(row, ledger(log)), right=("TURN", "EVENT", "POINTS", "TOTAL"))
    terminal.say("", *standing(log.table), "")
