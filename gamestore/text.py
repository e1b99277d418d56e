"""Small pieces of English, and keeping other people's text harmless."""

import re
from collections.abc import Iterable
from functools import reduce
from itertools import chain

# Control codes, line breaks, lone surrogates and the marks that reorder text. They are listed, not looked
# up by category, so that every Python version judges a name alike.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
LINK_TOKEN = re.compile(r"#(?:key=\S+|[0-9a-f]{32,})")
AFTER_CLAUSE = re.compile(r"(?<=[,.;] )(?! )")
AFTER_WORD = re.compile(r"(?<=[^ ] )(?! )")


def printable(text: str) -> str:
    """The text, with anything that could drive a terminal spelled out."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def shortened(text: str, most: int) -> str:
    return printable(text if len(text) <= most else f"{text[:most]}...")


def quoted(text: str) -> str:
    """Someone's input, fit to repeat in a message. A link's token is left out."""
    return f"'{shortened(LINK_TOKEN.sub('#...', text), 70)}'"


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
    if text.isascii():
        return len(text)
    import wcwidth  # slow to load, and most text never needs it

    return wcwidth.width(text)


def padded(text: str, cells: int) -> str:
    return text + " " * (cells - width(text))


def right_aligned(text: str, cells: int) -> str:
    return " " * (cells - width(text)) + text


def wrapped(line: str, cells: int) -> tuple[str, ...]:
    """The line, broken between short clauses or else between words, with a hanging indent. No word is cut."""
    if width(line) <= cells:
        return (line,)
    indent = " " * (len(line) - len(line.lstrip()) + 2)

    def unbroken(clause: str) -> Iterable[str]:
        return (clause,) if width(clause) <= cells * 3 // 5 else filter(None, AFTER_WORD.split(clause))

    def added(lines: tuple[str, ...], piece: str) -> tuple[str, ...]:
        longer = lines[-1] + piece
        return (*lines[:-1], longer) if width(longer.rstrip()) <= cells else (*lines, indent + piece)

    start, *pieces = chain.from_iterable(map(unbroken, filter(None, AFTER_CLAUSE.split(line))))
    lines: tuple[str, ...] = (start,)
    return tuple(map(str.rstrip, reduce(added, pieces, lines)))
