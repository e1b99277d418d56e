"""Text files as people save them: any common encoding and line ending, within stated limits."""

import codecs
import re
import sys
import unicodedata
from functools import partial
from itertools import count
from pathlib import Path

from msgspec import Struct

from gamestore.errors import InputError
from gamestore.sequences import find
from gamestore.text import printable

MEGABYTE = 1_000_000
LONGEST_LINE = MEGABYTE
MOST_LINES = 1_000_000
MOST_TYPED_LINES = 10_000  # of a deck or score file
LINE_END = re.compile(r"\r{0,2}\n|\r")  # not str.splitlines, which also breaks inside JSON strings
COMMENT = re.compile(r"#(?!(?:DIV/0|NULL|NUM|REF|VALUE)!|NAME\?|N/A)")  # but not a spreadsheet's error
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


class Line(Struct, frozen=True):
    source: str
    number: int
    text: str
    raw: str = ""  # with the white space at its ends, where a tab may stand for an empty cell

    @property
    def is_comment(self) -> bool:
        return bool(COMMENT.match(self.text))

    @property
    def plain(self) -> str:
        """With full-width and other fancy characters in their usual form."""
        # One at a time, since normalising a long run of accents takes quadratic time.
        return self.text if self.text.isascii() else "".join(map(partial(unicodedata.normalize, "NFKC"), self.text))

    def error(self, complaint: str) -> InputError:
        return InputError(f"{self.source}, line {self.number}: {complaint}")


def read_lines(path: Path, most_bytes: int, most_lines: int = MOST_LINES) -> tuple[Line, ...]:
    """The lines that are not blank. The path `-` is standard input."""
    source = printable(str(path))
    try:
        content = _start_of(path, most_bytes + 1)
    except OSError as error:
        raise InputError(f"{source} cannot be read ({error.strerror}); check its path.") from error
    if len(content) > most_bytes:
        raise InputError(f"{source} is over the limit of {most_bytes // MEGABYTE} MB for such a file.")
    return lines_of(content, source, most_lines)


def lines_of(content: bytes, source: str, most_lines: int = MOST_LINES) -> tuple[Line, ...]:
    text = decoded(content)
    if "\0" in text or content.startswith(b"PK\3\4"):
        raise InputError(f"{source} is not a text file; save it as plain text or CSV.")
    texts = LINE_END.split(text.rstrip("\x1a\r\n"), maxsplit=most_lines)
    if len(texts) > most_lines:
        raise InputError(f"{source} is over the limit of {most_lines:,} lines.")
    unmarked = map(lambda raw: raw.lstrip("\ufeff"), texts)
    numbered = map(lambda number, raw: Line(source, number, raw.strip(), raw), count(1), unmarked)
    lines = tuple(filter(lambda line: line.text, numbered))
    too_long = find(lambda line: len(line.text) > LONGEST_LINE, lines)
    if too_long:
        raise too_long.error(f"it is over the limit of {LONGEST_LINE:,} characters.")
    return lines


def _start_of(path: Path, size: int) -> bytes:
    if str(path) == "-":
        return sys.stdin.buffer.read(size)
    with path.open("rb") as file:
        return file.read(size)


def decoded(content: bytes) -> str:
    mark = find(content.startswith, MARKS)
    try:
        return content.decode(MARKS[mark] if mark else _unmarked_encoding(content))
    except UnicodeDecodeError:
        # Cards, numbers and keywords are ASCII, which every Windows code page spells alike.
        return content.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def _unmarked_encoding(content: bytes) -> str:
    """UTF-16 without a mark gives itself away by the zero beside each ASCII character."""
    start = content[:4000]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if abs(even - odd) <= len(start) // 10:
        return "utf-8"
    return "utf-16-be" if even > odd else "utf-16-le"
