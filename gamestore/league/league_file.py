"""A league's file: its proof on the first line, and then its logs. It is written and read a log at a time."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from io import BytesIO, TextIOWrapper
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple, TextIO

from more_itertools import first, split_before
from msgspec import DecodeError, json

from gamestore.core.records import Record
from gamestore.errors import InputError
from gamestore.files.logs import LARGEST_LOG, log_bytes, parse_log
from gamestore.files.reading import MEGABYTE, Line
from gamestore.league.proof import SeasonProof
from gamestore.text import printable, shortened

LONGEST_LINE = LARGEST_LOG  # the proof's, which holds the whole journal
REMEDY = "copy the whole file, or export the league again."
FIRST_KEY = re.compile(r'\s*\{\s*"(season|league|key|signer|head|standings|journal)"')  # no event has any of them


class LeagueFile(NamedTuple):
    proof: SeasonProof
    logs: Iterator[tuple[Record, ...]]


def league_bytes(proof: SeasonProof, logs: Iterable[Sequence[Record]]) -> Iterator[bytes]:
    return chain((json.encode(proof) + b"\n",), map(log_bytes, logs))


def is_league_file(path: Path) -> bool:
    """A pipe is not, since looking would use up its start."""
    if not path.is_file():
        return False
    with _opened(path) as file:
        return bool(FIRST_KEY.match(file.read(100)))


@contextmanager
def read_league(path: Path) -> Iterator[LeagueFile]:
    with _opened(path) as file:
        yield parse_league(iter(partial(file.readline, LONGEST_LINE + 1), ""), printable(str(path)))


def league_in(content: bytes, source: str) -> LeagueFile | None:
    """None if it is some other kind of file."""
    text = TextIOWrapper(BytesIO(content), _encoding(content[:2]), errors="replace")
    is_league = FIRST_KEY.match(text.read(100))
    text.seek(0)
    return parse_league(text, source) if is_league else None


def parse_league(texts: Iterable[str], source: str) -> LeagueFile:
    lines = filter(lambda line: line.text, map(partial(_line, source), count(1), texts))
    proof = _proof(first(lines, Line(source, 1, "")))
    return LeagueFile(proof, map(tuple, split_before(map(_record, lines), lambda record: record.seq == 1)))


def _line(source: str, number: int, text: str) -> Line:
    line = Line(source, number, text.strip())
    if len(text) > LONGEST_LINE:
        raise line.error(f"it is over the limit of {LONGEST_LINE // MEGABYTE} MB.")
    return line


def _record(line: Line) -> Record:
    if FIRST_KEY.match(line.text):
        raise line.error("a second league starts here; keep each export in a file of its own.")
    if line.text.startswith("{") and not line.text.endswith("}"):
        raise line.error(f"it is cut short; {REMEDY}")
    return parse_log((line,))[0]


def _proof(line: Line) -> SeasonProof:
    try:
        return json.decode(line.text, type=SeasonProof)
    except (DecodeError, UnicodeError, RecursionError) as error:
        cause = printable(shortened(str(error), 200))
        raise line.error(f"this is not a proof from 'gamestore export --league' ({cause}); {REMEDY}") from error


def _encoding(start: bytes) -> str:
    return "utf-16" if start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"


def _opened(path: Path) -> TextIO:
    try:
        with path.open("rb") as file:
            return path.open(encoding=_encoding(file.read(2)), errors="replace")
    except OSError as error:
        raise InputError(f"{printable(str(path))} cannot be read ({error.strerror}); check its path.") from error
