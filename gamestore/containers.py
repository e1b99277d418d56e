"""Bounded, immutable containers. Every change returns a new one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

T = TypeVar("T")


class FullError(OverflowError):
    """An item was added to a container that is at its capacity."""


class EmptyError(IndexError):
    """An item was asked of an empty container."""


@dataclass(frozen=True, init=False)
class _Bounded(Generic[T]):
    capacity: int
    items: tuple[T, ...]

    def __init__(self, capacity: int, items: Iterable[T] = ()) -> None:
        if isinstance(capacity, bool) or not isinstance(capacity, int) or capacity < 1:
            raise ValueError(f"A capacity must be a whole number from 1 up, not {capacity!r}.")
        object.__setattr__(self, "capacity", capacity)
        object.__setattr__(self, "items", tuple(items))
        if len(self.items) > capacity:
            raise FullError(f"The {type(self).__name__.lower()} is full: its capacity is {capacity}.")

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)

    @property
    def is_empty(self) -> bool:
        return not self.items

    @property
    def is_full(self) -> bool:
        return len(self.items) == self.capacity

    def _holding(self, items: tuple[T, ...]) -> Self:
        return type(self)(self.capacity, items)

    def _at(self, index: int) -> T:
        if not self.items:
            raise EmptyError(f"The {type(self).__name__.lower()} is empty.")
        return self.items[index]


class Stack(_Bounded[T]):
    """Last in, first out. `items` run from the bottom to the top."""

    def push(self, item: T) -> Self:
        return self._holding((*self.items, item))

    def pop(self) -> tuple[T, Self]:
        """The top item, and the stack without it."""
        return self.peek(), self._holding(self.items[:-1])

    def peek(self) -> T:
        return self._at(-1)


class Queue(_Bounded[T]):
    """First in, first out. `items` run from the front to the back."""

    def enqueue(self, item: T) -> Self:
        return self._holding((*self.items, item))

    def dequeue(self) -> tuple[T, Self]:
        """The front item, and the queue without it."""
        return self.peek(), self._holding(self.items[1:])

    def peek(self) -> T:
        return self._at(0)
