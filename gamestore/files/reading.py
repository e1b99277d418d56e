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
from gamestore.text import printable, quoted

MEGABYTE = 1_000_000
LONGEST_LINE = MEGABYTE
MOST_LINES = 1_000_000
MOST_TYPED_LINES = 10_000  # of a deck or score file
LINE_END = re.compile(r"\r{0,2}\n|\r")  # not str.splitlines, which also breaks inside JSON strings
COMMENT = re.compile(r"#(?!(?:DIV/0|NULL|NUM|REF|VALUE)!|NAME\?|N/A)")  # but not a spreadsheet's error
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
WESTERN = "cp1252"  # cards, numbers and keywords are ASCII, which every other code page spells alike


class Line(Struct, frozen=True):
    source: str
    number: int
    text: str
    raw: str = ""  # with the white space at its ends, where a tab may stand for an empty cell
    is_guessed: bool = False  # the file is not Unicode, and nobody named its code page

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


def read_lines(
    path: Path, most_bytes: int, most_lines: int = MOST_LINES, code_page: str | None = None
) -> tuple[Line, ...]:
    """The lines that are not blank."""
    return lines_of(read_bytes(path, most_bytes), printable(str(path)), most_lines, code_page)


def read_bytes(path: Path, most_bytes: int) -> bytes:
    """The path `-` is standard input."""
    source = printable(str(path))
    try:
        content = _start_of(path, most_bytes + 1)
    except OSError as error:
        raise InputError(f"{source} cannot be read ({error.strerror}); check its path.") from error
    if len(content) > most_bytes:
        raise InputError(f"{source} is over the limit of {most_bytes // MEGABYTE} MB for such a file.")
    return content


def lines_of(
    content: bytes, source: str, most_lines: int = MOST_LINES, code_page: str | None = None
) -> tuple[Line, ...]:
    encoding = _encoding_of(content, code_page or WESTERN)
    if encoding is None or "\0" in (text := content.removeprefix(codecs.BOM_UTF8).decode(encoding, errors="replace")):
        raise InputError(f"{source} is not a text file; save it as plain text or CSV.")
    texts = LINE_END.split(text.rstrip("\x1a\r\n"), maxsplit=most_lines)
    if len(texts) > most_lines:
        raise InputError(f"{source} is over the limit of {most_lines:,} lines.")
    unmarked = map(lambda raw: raw.lstrip("\ufeff"), texts)
    is_guessed = encoding == WESTERN and not code_page
    numbered = map(lambda number, raw: Line(source, number, raw.strip(), raw, is_guessed), count(1), unmarked)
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


def _encoding_of(content: bytes, code_page: str) -> str | None:
    """None if it is not text. A short file cannot show which code page it is in, so only one is on offer."""
    import chardet  # slow to load

    try:
        return chardet.detect(
            content.rstrip(b"\x1a"),  # the Ctrl-Z with which DOS ends a text file
            include_encodings=(*UNICODE, code_page),
            no_match_encoding=code_page,
            max_bytes=len(content) + 1,
            compat_names=False,
            prefer_superset=False,
        )["encoding"]
    except ValueError as error:
        raise InputError(f"{quoted(code_page)} is not a known encoding; give one such as windows-1250.") from error
