"""Helpers for tuples, and the two ways to repeat an action. Places count from 1, as seats and rows do."""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import repeat
from operator import call
from typing import Any, TypeVar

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


def each(action: Callable[..., object], *items: Iterable[Any]) -> None:
    """Do something to every item, in order: `map`, run for its effects."""
    deque(map(action, *items), maxlen=0)


def until(step: Callable[[], T | None]) -> T:
    """Run `step` again and again until it gives something true, and give that."""
    return next(filter(None, map(call, repeat(step))))
