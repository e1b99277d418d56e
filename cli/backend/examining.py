"""The audit of some named games, which is the same on either back end."""

from collections.abc import Iterable

from msgspec.structs import replace

from gamestore.errors import DeniedError, NotFoundError
from gamestore.history.audit_report import AuditReport
from gamestore.history.auditor import Receipts, ReportedLog
from gamestore.history.stream_audit import WITH_RECEIPTS
from gamestore.play.views.voids import void_notice

from .interface import Backend


def examine_one(backend: Backend, receipts: Receipts, name: str) -> ReportedLog:
    """A game, or failing that the journal or the corrections. A void game is sound, but its report must say void."""
    try:
        examined = backend.examine(receipts, name)
    except NotFoundError:
        if name not in WITH_RECEIPTS:
            raise
        if stream := backend.examine_stream(receipts, WITH_RECEIPTS[name]):
            return ReportedLog(None, stream)
        raise DeniedError(f"Add --key to check the {name}.") from None
    report = examined.report
    notice = void_notice(backend.void_reason(examined.log.ref)) if examined.log else ()
    voided = replace(report, labels=(*report.labels, "void"), scope=(*report.scope, *notice))
    return replace(examined, report=voided) if notice else examined


def examine_named(backend: Backend, receipts: Receipts, games: Iterable[str]) -> tuple[AuditReport, ...]:
    named = tuple(map(lambda game: examine_one(backend, receipts, game).report, games))
    return named + other_receipts(backend, receipts, named)


def other_receipts(backend: Backend, receipts: Receipts, done: Iterable[AuditReport]) -> tuple[AuditReport, ...]:
    """Every game's receipt is checked, whichever games were named."""

    def checked(game_id: str) -> AuditReport:
        try:
            found = examine_one(backend, receipts, game_id).report
        except NotFoundError:
            return AuditReport.missing(game_id)
        return found if found.id == game_id else AuditReport.missing(game_id)  # not an impostor named after it

    return tuple(map(checked, sorted(receipts.keys() - WITH_RECEIPTS.keys() - set(map(lambda one: one.id, done)))))
