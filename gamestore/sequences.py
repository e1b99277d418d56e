"""What the source uses in place of loops. Places count from 1, as seats and rows do."""

from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import repeat
from operator import call, contains, getitem
from typing import Any, TypeVar

T = TypeVar("T")
V = TypeVar("V")


def put(items: tuple[T, ...], place: int, item: T) -> tuple[T, ...]:
    changed = list(items)
    changed[place - 1] = item
    return tuple(changed)


def without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    index = items.index(item)
    return items[:index] + items[index + 1 :]


def places(items: tuple[object, ...]) -> range:
    return range(1, len(items) + 1)


def find(test: Callable[[T], object], items: Iterable[T]) -> T | None:
    """The first item that passes the test."""
    return next(filter(test, items), None)


def keyed(value_of: Callable[[T], V], keys: Iterable[T]) -> dict[T, V]:
    """A value for each key."""
    all_keys = tuple(keys)
    return dict(zip(all_keys, map(value_of, all_keys), strict=True))


def indexed(key_of: Callable[[V], T], items: Iterable[V]) -> dict[T, V]:
    """The items by their keys. Of two with one key, the later stays."""
    all_items = tuple(items)
    return dict(zip(map(key_of, all_items), all_items, strict=True))


def picked(values: Mapping[Any, V] | Sequence[V], keys: Iterable[Any]) -> Iterator[V]:
    """The value at each key or index."""
    return map(getitem, repeat(values), keys)


def among(members: Container[Any]) -> Callable[[object], bool]:
    """A test for being one of these."""
    return partial(contains, members)


def each(action: Callable[..., object], *items: Iterable[Any]) -> None:
    """Do something to every item, in order: `map`, run for its effects."""
    deque(map(action, *items), maxlen=0)


def until(step: Callable[[], T | None]) -> T:
    """Run `step` again and again until it gives something true, and give that."""
    return next(filter(None, map(call, repeat(step))))
