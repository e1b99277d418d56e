"""A game as numbers, for an agent that learns. It is made from views, so it cannot tell what a seat may not know."""

from collections.abc import Callable, Iterable, Mapping
from itertools import repeat
from typing import Generic, TypeVar

from msgspec import Struct

T = TypeVar("T")
ViewT = TypeVar("ViewT", bound=Struct)

LARGEST = 255  # an observation has a byte for each number

_ONE_HOT = (0, *map(lambda place: 256**place, range(LARGEST)))


class Feature(Struct, frozen=True):
    """A stretch of an observation: `size` whole numbers, each from 0 to `most`."""

    name: str
    size: int
    most: int = 1


class Encoding(Struct, Generic[ViewT], frozen=True, kw_only=True):
    view_type: type[ViewT]
    features: Callable[[int], tuple[Feature, ...]]  # given the number of players
    observe: Callable[[ViewT, int], bytes]  # a seat's view and its number -> the features, end to end
    actions: int  # how many there are
    numbering: Callable[[ViewT], Mapping[str, int]]  # each answer's action, in the view of a seat that is asked
    wait: int | None = None  # the action of a seat that is not asked; only a game of simultaneous moves has one


def tally(numbers: Iterable[int], highest: int) -> bytes:
    """How often each number from 1 to `highest` occurs. A count is one digit of a sum in base 256."""
    return sum(map(_ONE_HOT.__getitem__, numbers)).to_bytes(highest, "little")


def padded(numbers: Iterable[int], size: int) -> bytes:
    return bytes(numbers).ljust(size, b"\0")


def clipped(numbers: tuple[int, ...]) -> bytes:
    return bytes(numbers if max(numbers) <= LARGEST else map(min, numbers, repeat(LARGEST)))


def from_seat(by_seat: tuple[T, ...], seat: int) -> tuple[T, ...]:
    """The seat's own first, then the others' in turn, so that one policy suits every seat."""
    return by_seat[seat - 1 :] + by_seat[: seat - 1]
