"""Helpers for tuples. Places count from 1, as seats and rows do."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def put(items: tuple[T, ...], place: int, item: T) -> tuple[T, ...]:
    changed = list(items)
    changed[place - 1] = item
    return tuple(changed)


def without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    index = items.index(item)
    return items[:index] + items[index + 1 :]


def places(items: tuple[object, ...]) -> range:
    return range(1, len(items) + 1)


def each(action: Callable[[T], object], items: Iterable[T]) -> None:
    """Do something to every item, in order. The one place where `map` runs for its effects."""
    deque(map(action, items), maxlen=0)
