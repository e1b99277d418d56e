"""Changed copies of tuples. Places count from 1, as seats and rows do."""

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
