"""What an audit says of one stream."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from gamestore.core.audit import Fault, StreamAudit
from gamestore.core.receipts import Receipt, broken_promise, receipt
from gamestore.core.records import Record
from gamestore.core.stream import StreamRef
from gamestore.play.audit import Audit
from gamestore.play.game_stream import GAME
from gamestore.play.position import Position
from gamestore.play.views.summary import labels
from gamestore.text import printable

REPORTED_SCOPE = (
    "Checked: the hash chain, that each deal's points are possible, the totals and the winner.",
    "Not checked: the cards and the play. The names, the date and the points are as reported.",
)
TOTALS_SCOPE = (
    "Checked: the hash chain, that the totals are possible, and the winner.",
    "Not checked: the cards and the play, and no deals were given. The names, date and totals are as reported.",
)
MISSING = Fault(None, "the game on the receipt", "that it is missing")
UNFINISHED = Fault(None, "an ended game to hold against the receipt", "an unfinished one")


class AuditReport(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    ok: bool
    faults: tuple[Fault, ...]
    status: str | None = None  # this and the rest describe the valid prefix
    labels: tuple[str, ...] = ()
    valid_events: int = 0
    valid_turns: int = 0
    scores: tuple[int, ...] = ()
    winners: tuple[int, ...] = ()
    receipts_checked: int = 0
    scores_checked: bool = False
    category: str = GAME
    scope: tuple[str, ...] = ()  # what was and was not checked, if that is less than usual
    proves: tuple[str, ...] = ()  # what signed receipts add
    receipt: Receipt | None = None  # its hash could give hidden cards away, so reports leave it out

    @classmethod
    def unreadable(cls, game_id: str, name: str, fault: Fault) -> Self:
        return cls(id=printable(str(game_id)), name=printable(str(name)), ok=False, faults=(fault,))

    @classmethod
    def unsupported(cls, ref: StreamRef, reason: str) -> Self:
        """Its chain holds, but its rules are not here. That is neither a pass nor damage."""
        unchecked = cls.unreadable(ref.id, ref.name, Fault(None, "rules to check it by", f"that {reason}"))
        return replace(unchecked, status="unsupported", category=printable(ref.category))

    @classmethod
    def missing(cls, game_id: str) -> Self:
        return cls.unreadable(game_id, game_id, MISSING)

    def with_faults(self, faults: tuple[Fault, ...]) -> Self:
        return replace(self, ok=self.ok and not faults, faults=self.faults + faults)


def report(
    checked: Audit, ref: StreamRef, receipts: Iterable[Receipt] = (), others: tuple[Fault, ...] = ()
) -> AuditReport:
    log = checked.log
    if checked.unsupported:
        return AuditReport.unsupported(ref, checked.unsupported)
    if log is None:
        return AuditReport.unreadable(ref.id, ref.name, checked.fault or Fault(1, "a log", "none"))
    promised = tuple(receipts)
    broken = map(partial(broken_promise, log.records), promised)
    faults = tuple(filter(None, (checked.fault, *broken, *others)))
    position = log.position
    return AuditReport(
        id=printable(str(ref.id)),
        name=printable(str(ref.name)),
        ok=not faults,
        faults=faults,
        status=position.status,
        labels=labels(log.stream),
        valid_events=len(log.records),
        valid_turns=position.outcome.turns,
        scores=position.outcome.scores,
        winners=position.winners,
        receipts_checked=len(promised),
        scope=scope(log.position),
        receipt=receipt(log.stream),
    )


def scope(position: Position) -> tuple[str, ...]:
    if position.created.totals_only:
        return TOTALS_SCOPE
    return REPORTED_SCOPE if position.game.is_reported else ()


def stream_report(
    checked: StreamAudit[Any], records: Sequence[Record], promised: Sequence[Receipt], has_receipts: bool = True
) -> AuditReport:
    """For a stream that is not a game. One that has receipts is the only one of its category, and goes by its name."""
    stream = checked.valid
    if checked.unsupported:
        return AuditReport.unsupported(stream.ref, checked.unsupported)
    broken = map(partial(broken_promise, records[: stream.last.seq]), promised)
    faults = tuple(filter(None, (checked.fault, *broken)))
    return AuditReport(
        id=printable(stream.ref.id),
        name=stream.ref.category if has_receipts else printable(stream.ref.name),
        ok=not faults,
        faults=faults,
        valid_events=stream.last.seq,
        category=stream.ref.category,
        receipts_checked=len(promised),
        receipt=receipt(stream) if has_receipts and stream.last.seq else None,
    )
