"""Receipt files: plain receipts, a line each, and signed ones, in any order."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from more_itertools import rstrip, split_before

from gamestore.core.receipts import Receipt
from gamestore.errors import InputError
from gamestore.files.logs import LARGEST_LOG
from gamestore.files.reading import Line, read_lines
from gamestore.files.signed_receipts import HEADING, SignedReceipt, parse_signed
from gamestore.play.creation import ID
from gamestore.text import printable, quoted

# The line that play prints may be pasted in as it is.
RECEIPT = re.compile(
    rf"(?:receipt: *)?({ID.pattern}|corrections|journal)[\s,;]+([1-9][0-9]{{0,8}})[\s,;]+([0-9a-f]{{64}})[,;]*"
)


def read_receipts(path: Path) -> tuple[SignedReceipt, ...]:
    """A plain receipt comes back as one with no signatures."""
    lines = filter(lambda line: not line.is_comment, read_lines(path, LARGEST_LOG))
    receipts = tuple(chain.from_iterable(map(_receipts, split_before(lines, _is_heading))))
    if not receipts:
        raise InputError(f"{printable(str(path))} has no receipts; 'gamestore receipts' prints them.")
    return receipts


def _is_heading(line: Line) -> bool:
    return line.text == HEADING


def _receipts(lines: Sequence[Line]) -> Iterable[SignedReceipt]:
    """Of the lines from one heading to the next."""
    if not (lines and _is_heading(lines[0])):
        return map(_plain, lines)
    note = tuple(rstrip(lines, lambda line: not line.text.startswith("—")))
    try:
        signed = parse_signed("".join(map(lambda line: f"{line.text}\n", note)))
    except InputError as error:
        raise lines[0].error(str(error)) from error
    return signed, *map(_plain, lines[len(note) :])


def _plain(line: Line) -> SignedReceipt:
    found = RECEIPT.fullmatch(line.text.lower().replace('"', ""))
    if found is None:
        raise line.error(f"{quoted(line.text)} is not a receipt, which is an id, an event count and a hash.")
    game_id, events, head = found.groups()
    return SignedReceipt(Receipt(game_id, int(events), head))
