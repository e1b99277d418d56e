"""What the games share in turning a view into numbers, for an agent that learns."""

from collections.abc import Iterable
from itertools import repeat
from typing import TypeVar

from gamestore.sequences import picked

T = TypeVar("T")

LARGEST = 255  # an observation has a byte for each number

_ONE_HOT = (0, *map(lambda place: 256**place, range(LARGEST)))


def histogram(numbers: Iterable[int], highest: int) -> bytes:
    """How often each number from 1 to `highest` occurs. A count is one digit of a sum in base 256."""
    return sum(picked(_ONE_HOT, numbers)).to_bytes(highest, "little")


def padded(numbers: Iterable[int], size: int) -> bytes:
    return bytes(numbers).ljust(size, b"\0")


def clipped(numbers: tuple[int, ...]) -> bytes:
    return bytes(numbers if max(numbers) <= LARGEST else map(min, numbers, repeat(LARGEST)))


def from_seat(by_seat: tuple[T, ...], seat: int) -> tuple[T, ...]:
    """The seat's own first, then the others' in turn, so that one policy suits every seat."""
    return by_seat[seat - 1 :] + by_seat[: seat - 1]
