"""What a file of receipts holds a history to, and what its signatures prove."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Self

from more_itertools import map_reduce, partition
from msgspec import Struct
from msgspec.structs import replace

from gamestore.core.audit import Fault
from gamestore.core.journal import JOURNAL
from gamestore.core.receipts import Receipt, is_breach
from gamestore.files.notes import Signer
from gamestore.files.signed_receipts import SignedReceipt
from gamestore.history.audit_report import MISSING, UNFINISHED, AuditReport
from gamestore.history.auditor import Receipts

SIGNED = "It is the history that {} signed."
IMPORTED = "That database had imported the game, so it does not vouch for the play."
UNCHECKED = "Its receipt's signature was not checked; give the public key with --signer."
ELSEWHERE = "This database has another key, so the game's place in the journal was not checked."
LOST = (
    "This proves that the database signed a history that it no longer holds: "
    "it has been rewritten, damaged or restored from an older backup, or its key is in use elsewhere."
)
NOT_THE_ONE = "This proves that it is not the history that {} signed."
TWO_FACED = (
    "This proves that the key's holder signed two histories: "
    "it told two stories, or went on from an older backup or a copy of its database."
)


class Promises(Struct, frozen=True):
    by_id: Receipts = {}  # what the audit holds each stream to
    refused: tuple[AuditReport, ...] = ()  # faults in the receipts themselves
    signer: Signer | None = None
    own: Signer | None = None  # of the database that is being audited
    signed: Mapping[str, Sequence[Receipt]] = {}
    imported: frozenset[str] = frozenset()
    unchecked: frozenset[str] = frozenset()

    @classmethod
    def of(cls, receipts: Sequence[SignedReceipt], wanted: Signer | None, own: Signer | None) -> Self:
        """`wanted` must have signed them all. Without it, those that name the database's `own` key are checked.

        A forged receipt holds nobody to anything. A place in one database's journal says nothing of another's.
        """
        signer = wanted or own
        unclaimed, claimed = map(tuple, partition(lambda one: wanted or (own and one.names(own)), set(receipts)))
        forged, signed = map(tuple, partition(lambda one: signer and one.is_by(signer), claimed))
        vouched = tuple(chain.from_iterable(map(lambda one: one.promises[: 2 if own in (None, signer) else 1], signed)))
        refused = (*map(partial(_forgery, signer), forged), *_contradictions(signed))
        return cls(
            by_id=_by_id((*vouched, *map(lambda one: one.receipt, unclaimed))),
            refused=tuple(sorted(refused, key=lambda report: report.name)),
            signer=signer,
            own=own,
            signed=_by_id(vouched),
            imported=_ids(filter(lambda one: one.imported, signed)),
            unchecked=_ids(filter(lambda one: one.signatures, unclaimed)),
        )

    def explained(self, report: AuditReport) -> AuditReport:
        """With what the signatures add to it."""
        signed = self.signed.get(report.id, ())
        if not signed:
            return replace(report, proves=(UNCHECKED,)) if report.id in self.unchecked else report
        if report.ok:
            limits = {IMPORTED: report.id in self.imported, ELSEWHERE: self.own not in (None, self.signer)}
            return replace(report, proves=(SIGNED.format(self.signer), *filter(limits.get, limits)))
        if any(map(lambda fault: fault in (MISSING, UNFINISHED) or is_breach(signed, fault), report.faults)):
            return replace(report, proves=(LOST if self.own == self.signer else NOT_THE_ONE.format(self.signer),))
        return report


def _by_id(receipts: Iterable[Receipt]) -> dict[str, list[Receipt]]:
    return dict(map_reduce(sorted(set(receipts), key=lambda one: (one.events, one.head)), lambda one: one.id))


def _ids(receipts: Iterable[SignedReceipt]) -> frozenset[str]:
    return frozenset(map(lambda one: one.receipt.id, receipts))


def _forgery(signer: Signer | None, claimed: SignedReceipt) -> AuditReport:
    if signer and claimed.names(signer):
        found = "that the receipt has been forged or altered"
    else:
        found = "another key's" if claimed.signatures else "none"
    return _refused(f"the receipt for {claimed.receipt.id}", Fault(None, f"a signature by {signer}", found))


def _contradictions(signed: Sequence[SignedReceipt]) -> Iterator[AuditReport]:
    """An ended game has one history, and so has the journal up to any one entry."""

    def subject(promise: Receipt) -> str:
        return f"the journal's entry {promise.events}" if promise.id == JOURNAL else promise.id

    def report(what: str) -> AuditReport:
        fault = Fault(None, "one signed history", f"{len(stories[what])} that differ")
        return replace(_refused(f"the receipts for {what}", fault), proves=(TWO_FACED,))

    stories = map_reduce(set(chain.from_iterable(map(lambda one: one.promises, signed))), subject)
    return map(report, filter(lambda what: len(stories[what]) > 1, stories))


def _refused(name: str, fault: Fault) -> AuditReport:
    return replace(AuditReport.unreadable("", name, fault), category="receipt")
