"""The audit of some named games, which is the same on either back end."""

from collections.abc import Iterable

from gamestore.errors import NotFoundError
from gamestore.history.audit_report import AuditReport
from gamestore.history.auditor import Receipts
from gamestore.history.stream_audit import WITH_RECEIPTS

from .interface import Backend


def examine_named(backend: Backend, receipts: Receipts, games: Iterable[str]) -> tuple[AuditReport, ...]:
    named = tuple(map(lambda game: backend.examine(receipts, game).report, games))
    return named + other_receipts(backend, receipts, named)


def other_receipts(backend: Backend, receipts: Receipts, done: Iterable[AuditReport]) -> tuple[AuditReport, ...]:
    """Every game's receipt is checked, whichever games were named."""

    def checked(game_id: str) -> AuditReport:
        try:
            found = backend.examine(receipts, game_id).report
        except NotFoundError:
            return AuditReport.missing(game_id)
        return found if found.id == game_id else AuditReport.missing(game_id)  # not an impostor named after it

    return tuple(map(checked, sorted(receipts.keys() - WITH_RECEIPTS.keys() - set(map(lambda one: one.id, done)))))
