"""What an audit says of one game."""

from collections.abc import Iterable
from functools import partial
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from gamestore.history.audit import Audit, Fault
from gamestore.history.receipts import Receipt, broken_promise, receipt
from gamestore.history.summary import labels
from gamestore.history.table import Entry
from gamestore.text import printable


class Verdict(Struct, frozen=True, kw_only=True):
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
    receipt: Receipt | None = None  # its hash could give hidden cards away, so reports leave it out

    @classmethod
    def unreadable(cls, game_id: str, name: str, fault: Fault) -> Self:
        return cls(id=printable(str(game_id)), name=printable(str(name)), ok=False, faults=(fault,))

    @classmethod
    def missing(cls, game_id: str) -> Self:
        return cls.unreadable(game_id, game_id, Fault(None, "the game on the receipt", "that it is missing"))

    def with_faults(self, faults: tuple[Fault, ...]) -> Self:
        return replace(self, ok=self.ok and not faults, faults=self.faults + faults)


def verdict(checked: Audit, entry: Entry, receipts: Iterable[Receipt] = (), others: tuple[Fault, ...] = ()) -> Verdict:
    log = checked.log
    if log is None:
        return Verdict.unreadable(entry.id, entry.name, checked.fault or Fault(1, "a log", "none"))
    promised = tuple(receipts)
    broken = map(partial(broken_promise, log.records), promised)
    faults = tuple(filter(None, (checked.fault, *broken, *others)))
    position = log.table.position
    return Verdict(
        id=printable(str(entry.id)),
        name=printable(str(entry.name)),
        ok=not faults,
        faults=faults,
        status=position.status,
        labels=labels(log.table),
        valid_events=len(log.records),
        valid_turns=position.outcome.turns,
        scores=position.outcome.scores,
        winners=position.winners,
        receipts_checked=len(promised),
        receipt=receipt(log.table),
    )
