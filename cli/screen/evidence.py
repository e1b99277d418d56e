"""What backs a result: the ledger of points, and the audit with the commitment and receipt."""

from functools import partial

from gamestore.game import Lines
from gamestore.play.audit import AuditedLog
from gamestore.play.replay import LedgerLine, ledger
from gamestore.play.views.narration import introduction
from gamestore.text import counted, spaced

from ..backend.interface import Backend
from .drawing import cell
from .page import Sheet, SlowSheet


def ledger_sheet(log: AuditedLog) -> Sheet:
    return SlowSheet("Every point, and its cards", partial(_ledger, log), log.position.game.wording.paint)


def audit_sheet(backend: Backend, log: AuditedLog) -> Sheet:
    return SlowSheet("Audit", partial(_audit, backend, log))


def _ledger(log: AuditedLog) -> Lines:
    def line(entry: LedgerLine) -> str:
        name = cell(log.position.names[entry.seat - 1], 18).plain
        return f"{entry.turn:>4} {entry.seq:>6}  {name} {entry.points:>6} {entry.total:>6}  {spaced(entry.cards)}"

    step, cards = ("LINE", "") if log.position.game.is_reported else ("TURN", "  CARDS")
    heading = f"{step}  EVENT  {'PLAYER':<18} POINTS  TOTAL{cards}"
    return heading, *map(line, ledger(log))


def _audit(backend: Backend, log: AuditedLog) -> Lines:
    report, position = backend.examine({}, log.ref.id).report, log.position
    passed = (f"The audit passes: {counted(report.valid_events, 'event')}, each chained to the last and legal.",)
    found = passed if report.ok else tuple(map("FAULT: {}".format, report.faults))
    has_secret = position.secret_shown and not position.game.is_reported
    secret = ("", "The secret behind the deals:", position.kept.secret) if has_secret else ()
    proof = ("", "The receipt:", str(report.receipt)) if position.ended and report.receipt else ()
    commitment = ("", "The commitment, made before the first deal:", position.created.commitment)
    opening = filter(lambda line: position.created.commitment not in line, introduction(log.stream))
    return *found, *report.scope, "", *opening, *commitment, *secret, *proof
