"""Small pieces of English, and keeping other people's text harmless."""

import re
from collections.abc import Iterable, Sequence

# Control codes, line breaks, lone surrogates and the marks that reorder text. They are listed, not looked
# up by category, so that every Python version judges a name alike.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
LINK_TOKEN = re.compile(r"#(?:key=\S+|[0-9a-f]{32,})")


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


def aligned(column: Sequence[str], right: bool = False) -> tuple[str, ...]:
    """A column of a table: each text, padded to the width of the widest."""
    widest = max(map(width, column), default=0)

    def padded(text: str) -> str:
        gap = " " * (widest - width(text))
        return gap + text if right else text + gap

    return tuple(map(padded, column))


def wrapped(line: str, cells: int) -> tuple[str, ...]:
    """The line, broken at spaces, with a hanging indent. No word or link is cut."""
    if width(line) <= cells:
        return (line,)
    import wcwidth

    indent = " " * (len(line) - len(line.lstrip()) + 2)
    return tuple(
        wcwidth.wrap(
            line, cells, subsequent_indent=indent, line_break="ascii", break_long_words=False, break_on_hyphens=False
        )
    )
