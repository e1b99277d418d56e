"""Receipt files: a stream's id, its event count and its head hash, on each line."""

import re
from pathlib import Path

from gamestore.core.receipts import Receipt
from gamestore.errors import InputError
from gamestore.files.logs import LARGEST_LOG
from gamestore.files.reading import Line, read_lines
from gamestore.play.creation import ID
from gamestore.text import printable, quoted

# The line that play prints may be pasted in as it is.
RECEIPT = re.compile(
    rf"(?:receipt: *)?({ID.pattern}|corrections|journal)[\s,;]+([1-9][0-9]{{0,8}})[\s,;]+([0-9a-f]{{64}})[,;]*"
)


def read_receipts(path: Path) -> tuple[Receipt, ...]:
    lines = filter(lambda line: not line.is_comment, read_lines(path, LARGEST_LOG))
    receipts = tuple(map(_receipt, lines))
    if not receipts:
        raise InputError(f"{printable(str(path))} has no receipts; 'gamestore receipts' prints them.")
    return receipts


def _receipt(line: Line) -> Receipt:
    found = RECEIPT.fullmatch(line.text.lower().replace('"', ""))
    if found is None:
        raise line.error(f"{quoted(line.text)} is not a receipt, which is an id, an event count and a hash.")
    game_id, events, head = found.groups()
    return Receipt(game_id, int(events), head)
