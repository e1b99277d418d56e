"""Checking what a program passes in, as Click does for the command line and msgspec for the server."""

import operator
from collections.abc import Iterable
from numbers import Integral
from typing import Any, SupportsIndex, TypeVar

from msgspec import ValidationError, convert

from gamestore.errors import InputError
from gamestore.game import Deck
from gamestore.text import printable, shortened

T = TypeVar("T")


def checked(kind: type[T], **fields: Any) -> T:
    """A struct whose fields have the types that it declares."""
    try:
        return convert(_with_plain_integers(fields), kind)
    except (ValidationError, UnicodeError) as error:
        raise InputError(f"An argument cannot be used. {printable(str(error)).replace('$.', '')}.") from error


def _with_plain_integers(value: Any) -> Any:
    """In place of NumPy's, which msgspec does not take."""
    if isinstance(value, dict):
        return dict(zip(value, map(_with_plain_integers, value.values()), strict=True))
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value


def whole(what: str, number: SupportsIndex) -> int:
    """NumPy's integers will do too."""
    try:
        return int(operator.index(number))
    except TypeError:
        raise InputError(f"A {what} is a whole number, not {shortened(repr(number), 70)}.") from None


def between(what: str, number: SupportsIndex, most: int) -> int:
    """From 1 to `most`."""
    counted = whole(f"number of {what}", number)
    if not 1 <= counted <= most:
        raise InputError(f"The number of {what} runs from 1 to {most:,}.")
    return counted


def text(what: str, given: str) -> str:
    if not isinstance(given, str):
        raise InputError(f"A {what} is a string, not {shortened(repr(given), 70)}.")
    return given


def decks_from(deck: Iterable[str | int] | None) -> tuple[Deck, ...]:
    if deck is None:
        return ()
    if isinstance(deck, str | bytes) or not isinstance(deck, Iterable):
        raise InputError("A deck is a sequence of cards, such as [17, 4, 98] or ['1R', '10G'].")
    return (tuple(map(str, deck)),)
