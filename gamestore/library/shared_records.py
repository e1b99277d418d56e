"""A log that shares its past with the one that it grew from, so a move costs the same however long the game is."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from more_itertools import flatten
from rpds import List

from gamestore.core.records import Record


class SharedRecords(Sequence[Record]):
    """The records are put in a row only when someone reads them."""

    def __init__(self, earlier: Sequence[Record], later: Sequence[Record]) -> None:
        batches = earlier._latest_first if isinstance(earlier, SharedRecords) else List((earlier,))
        self._latest_first: List[Sequence[Record]] = batches.push_front(later)

    def __getitem__(self, index: Any) -> Any:
        return self._in_order[index]

    def __iter__(self) -> Iterator[Record]:
        return iter(self._in_order)

    def __len__(self) -> int:
        return len(self._in_order)

    @cached_property
    def _in_order(self) -> tuple[Record, ...]:
        return tuple(flatten(reversed(tuple(self._latest_first))))
