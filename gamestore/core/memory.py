"""An event store that lasts as long as the program."""

from collections.abc import Callable, Sequence
from typing import Any

from more_itertools import all_unique

from gamestore.core.records import Record, Tail
from gamestore.core.stream import Addition, StreamRef
from gamestore.errors import ConflictError
from gamestore.sequences import each


class MemoryStore:
    def __init__(self, clock: Callable[[], str], after: int = 0) -> None:
        """With `after`, it takes up a stream at that version, and holds only the later records."""
        self._clock = clock
        self._after = after
        self._records: dict[StreamRef, list[Record]] = {}

    def now(self) -> str:
        return self._clock()

    def read(self, ref: StreamRef) -> tuple[Record, ...]:
        return tuple(self._records.get(ref, ()))

    def read_after(self, ref: StreamRef, version: int) -> Tail | None:
        later = self._records.get(ref, [])[version - self._after :]
        return Tail.of(later) if later else None

    def append(self, additions: Sequence[Addition[Any]]) -> None:
        changed = tuple(filter(lambda addition: addition.records, additions))
        if any(map(self._is_out_of_date, changed)) or not all_unique(
            map(lambda addition: addition.change.after.ref, changed)
        ):
            raise ConflictError("Another writer got there first; try again.")
        each(lambda addition: self._log_of(addition).extend(addition.records), changed)

    def _is_out_of_date(self, addition: Addition[Any]) -> bool:
        return addition.records[0].seq != self._after + len(self._log_of(addition)) + 1

    def _log_of(self, addition: Addition[Any]) -> list[Record]:
        return self._records.setdefault(addition.change.after.ref, [])
