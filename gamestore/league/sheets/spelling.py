"""Whether the names on a sheet were read in the right code page. A misspelt one would be stored for good."""

import re
from itertools import filterfalse

from gamestore.files.reading import Line
from gamestore.game import Names
from gamestore.sequences import find
from gamestore.text import listed, quoted

ADVICE = "save the file as UTF-8, or name its encoding, as in --encoding windows-1250"
# What other encodings look like when they are read as Windows-1252.
GARBLED = re.compile(
    r"""
    [^\x00-\x7fÀ-ÖØ-öø-ÿŠšŽžŒœª\xa0\xb4\u2013\u2018\u2019\u201c\u201d]  # a sign for a letter: Pawe³
    | [Œœ](?![uUiI])  # Polish: Staœ
    | [Â-Å][^\x00-\x7fÀ-ÿ]  # UTF-8: Ãšrsula
    | ^[^A-Za-z]*$ | [À-ÿ]{4}  # another alphabet: Èâàí
    """,
    re.VERBOSE,
)


def check_spelling(line: Line, names: Names) -> None:
    garbled = find(lambda name: "\ufffd" in name, names) or find(GARBLED.search, _guessed(line, names))
    if garbled:
        raise line.error(f"the name {quoted(garbled)} seems to be misread; {ADVICE}.")


def doubts_of_spelling(line: Line, names: Names) -> tuple[str, ...]:
    """Some misreadings look like names: the Czech Jiří becomes Jiøí."""
    guessed = listed(map(quoted, _guessed(line, names)))
    note = (
        f"The file is not Unicode, and Windows-1252 gives {guessed}. If that is misspelt, void the game, and {ADVICE}."
    )
    return (note,) if guessed else ()


def _guessed(line: Line, names: Names) -> Names:
    return tuple(filterfalse(str.isascii, names)) if line.is_guessed else ()
