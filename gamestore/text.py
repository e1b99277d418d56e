"""Small pieces of English, and keeping other people's text harmless."""

import re
import unicodedata
from collections.abc import Iterable

# Control codes, line breaks, lone surrogates and the marks that reorder text. They are listed, not looked
# up by category, so that every Python version judges a name alike.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")


def printable(text: str) -> str:
    """The text, with anything that could drive a terminal spelled out."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def shortened(text: str, most: int) -> str:
    return printable(text if len(text) <= most else f"{text[:most]}...")


def quoted(text: str) -> str:
    """Someone's input, fit to repeat in a message."""
    return f"'{shortened(text, 70)}'"


def listed(items: Iterable[object], joint: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    words = tuple(map(str, items))
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def spaced(items: Iterable[object]) -> str:
    return " ".join(map(str, items))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def width(text: str) -> int:
    """The terminal cells that the text fills."""
    return len(text) if text.isascii() else sum(map(_cells, text))


def padded(text: str, cells: int) -> str:
    return text + " " * (cells - width(text))


def _cells(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
