"""Portable logs: JSON Lines, an event a line."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from msgspec import DecodeError, Raw, Struct, json

from gamestore.core.records import Record, canonical
from gamestore.errors import InputError
from gamestore.files.reading import MEGABYTE, Line, lines_of, read_bytes
from gamestore.play.creation import DIGEST
from gamestore.sequences import picked
from gamestore.text import printable, shortened

LARGEST_LOG = 100 * MEGABYTE
DEEPEST = 16
ESCAPE = re.compile(r"\\.")
NOT_A_BRACKET = re.compile(r"[^][{}]+")
DEPTH_CHANGE = {"[": 1, "{": 1, "]": -1, "}": -1}


class _LogLine(Struct, frozen=True, forbid_unknown_fields=True):
    seq: int
    at: str
    type: str
    data: dict[str, Any]
    hash: str


_decode = json.Decoder(_LogLine).decode


def log_bytes(records: Iterable[Record]) -> bytes:
    return b"".join(map(_line, records))


def read_log(path: Path) -> tuple[Record, ...]:
    return log_in(read_bytes(path, LARGEST_LOG), printable(str(path)))


def log_in(content: bytes, source: str) -> tuple[Record, ...]:
    records = parse_log(lines_of(content, source))
    if not records:
        raise InputError(f"{source} is empty; make a log with 'gamestore export GAME --format log'.")
    return records


def parse_log(lines: Sequence[Line]) -> tuple[Record, ...]:
    return tuple(map(_record, lines))


def _line(record: Record) -> bytes:
    fields = {"seq": record.seq, "at": record.at, "type": record.type, "data": Raw(record.data)}
    return json.encode({**fields, "hash": record.hash.hex()}) + b"\n"


def _record(line: Line) -> Record:
    if _is_too_deep(line.text):
        raise line.error(f"it nests deeper than the limit of {DEEPEST} levels.")
    try:
        event = _decode(line.text)
    except (DecodeError, UnicodeError) as error:
        cause = shortened(str(error), 200)
        raise line.error(f"this is not an event from 'gamestore export --format log' ({cause}).") from error
    if not DIGEST.fullmatch(event.hash):
        raise line.error("the hash is not 64 lower-case hex digits.")
    # The hash is over canonical JSON, so a tool that only respaces or reorders a line does no harm.
    return Record(event.seq, event.at, event.type, canonical(event.data), bytes.fromhex(event.hash))


def _is_too_deep(text: str) -> bool:
    if text.count("[") + text.count("{") <= DEEPEST:
        return False
    outside_strings = "".join(ESCAPE.sub("", text).split('"')[::2])
    depths = accumulate(picked(DEPTH_CHANGE, NOT_A_BRACKET.sub("", outside_strings)))
    return max(depths, default=0) > DEEPEST
