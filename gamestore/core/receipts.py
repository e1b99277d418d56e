"""A receipt pins a history: kept elsewhere, it shows up a cut tail, a legal rewrite or a deleted stream."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from gamestore.core.audit import Fault
from gamestore.core.records import Record
from gamestore.core.stream import Stream


class Receipt(Struct, frozen=True):
    id: str
    events: int
    head: str

    def __str__(self) -> str:
        return f"{self.id} {self.events} {self.head}"


def receipt(stream: Stream[Any]) -> Receipt:
    return Receipt(stream.ref.id, stream.last.seq, stream.last.hash.hex())


def broken_promise(valid: Sequence[Record], promised: Receipt) -> Fault | None:
    """A stream may have gone on since its receipt was made, but what came before must be unchanged."""
    if len(valid) < promised.events:
        return Fault(len(valid) + 1, _its_length(promised), f"only {len(valid)}")
    found = valid[promised.events - 1].hash.hex()
    return None if found == promised.head else Fault(promised.events, _its_hash(promised), found)


def is_breach(promised: Sequence[Receipt], fault: Fault) -> bool:
    """Whether the fault is that one of these receipts for its stream does not hold."""
    return fault.expected in (*map(_its_length, promised), *map(_its_hash, promised))


def _its_length(promised: Receipt) -> str:
    return f"{promised.events} events, as on the receipt"


def _its_hash(promised: Receipt) -> str:
    return f"the receipt's hash {promised.head}"
