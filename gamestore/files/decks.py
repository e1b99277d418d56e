"""Deck files: cards front first, separated by line ends, spaces, commas or semicolons.

Letter case, quotes, brackets, empty cells, leading zeros, `17.0` or `17,0`, titles and comments make no difference.
"""

import csv
import re
from collections.abc import Sequence
from functools import partial
from itertools import chain, count, filterfalse, takewhile, zip_longest
from pathlib import Path

from more_itertools import first
from msgspec import Struct
from msgspec.structs import replace

from gamestore.errors import InputError
from gamestore.files.reading import MEGABYTE, MOST_TYPED_LINES, Line, read_lines
from gamestore.game import Deck
from gamestore.sequences import among, find
from gamestore.text import printable, quoted

TOKEN = re.compile(r"""[^\s,;|"'\u2018\u2019\u201c\u201d\[\]\u200b]+""")
LABEL = re.compile(r"^[^\d:]{1,40}:")  # as in `Deck: 1R 2R`
# A spreadsheet's 17.0 or 17,0, but not the stray 0 of 5,17,0 or 17,0,5.
ZERO_DECIMALS = re.compile(r"(?<!\w)(?:(\d+)\.0+(?![\w.])|(?<!\d,)(\d+),0+(?![\w.]|,\d))")
LEADING_ZEROS = re.compile(r"\b0+(?=\d)")
WORD = re.compile(r"[A-Z]{3}|[^\x00-\x7f]")  # too long or too foreign to be a mistyped card
NOTE = re.compile(r"(?<![\w#/])[^\W\d_]{2}")  # the start of a word, but not of a spreadsheet's error
DELIMITERS = "\t;,"
MOST_COLUMNS = 20


class DeckFile(Struct, frozen=True):
    deck: Deck
    titles: tuple[Line, ...]  # the lines above the cards, which were passed over
    column: int | None = None  # the one that was read, from 1, if the others hold notes

    @property
    def notes(self) -> tuple[str, ...]:
        """What was passed over, for whoever gave the file."""
        titles = tuple(map(lambda line: f"Line {line.number} of {line.source} is taken as a title.", self.titles))
        column = f"The cards are taken from column {self.column}, and the other columns as notes."
        return (*titles, column) if self.column else titles


def read_deck(path: Path, cards: Deck) -> DeckFile:
    found = parse_deck(read_lines(path, MEGABYTE, MOST_TYPED_LINES), cards)
    if not found.deck:
        raise InputError(f"{printable(str(path))} has no cards; list them front first, from {cards[0]} to {cards[-1]}.")
    return found


def parse_deck(lines: Sequence[Line], cards: Deck) -> DeckFile:
    """Whether the deck is complete is for the game's opening to say."""
    content = tuple(filter(lambda line: not line.is_comment and _tokens(line), lines))
    return first(filter(None, map(partial(_beside_notes, content, cards), DELIMITERS)), None) or _listed(content, cards)


def _listed(lines: Sequence[Line], cards: Deck) -> DeckFile:
    titles = tuple(takewhile(partial(_is_title, cards), lines))
    deck = tuple(chain.from_iterable(map(partial(_cards_on, cards), lines[len(titles) :])))
    mixed = find(lambda line: set(_tokens(line)).intersection(cards), titles)
    if mixed and not deck:
        raise mixed.error("its cards are mixed with words; keep notes in a column of their own, or on lines after #.")
    return DeckFile(deck, titles)


def _beside_notes(lines: Sequence[Line], cards: Deck, delimiter: str) -> DeckFile | None:
    """A table with cards all the way down one column, and in the others only notes or the rows' numbers."""
    are_cards = partial(_are_cards, cards)
    cells = partial(_cells, delimiter)
    titles = tuple(takewhile(lambda line: _is_title(cards, line) and not any(map(are_cards, cells(line))), lines))
    rows = tuple(map(cells, lines[len(titles) :]))
    if len(rows) < 2 or max(map(len, rows)) > MOST_COLUMNS:
        return None
    columns = dict(enumerate(zip_longest(*rows, fillvalue=Line("", 0, "")), 1))
    with_cards = tuple(filter(lambda number: any(map(are_cards, columns[number])), columns))
    candidates = with_cards[1:] if len(with_cards) > 1 and _counts_rows(columns[with_cards[0]]) else with_cards
    if len(candidates) != 1:
        return None
    column = columns.pop(candidates[0])
    if not any(map(lambda cell: NOTE.search(cell.text), chain.from_iterable(columns.values()))):
        return None
    return DeckFile(tuple(chain.from_iterable(map(partial(_cards_on, cards), column))), titles, candidates[0])


def _cells(delimiter: str, line: Line) -> tuple[Line, ...]:
    try:
        texts = first(csv.reader((line.text,), delimiter=delimiter, skipinitialspace=True))
    except csv.Error:  # a cell of over 128 kB
        return (line,)
    return tuple(map(lambda text: replace(line, text=text), texts[: MOST_COLUMNS + 1]))


def _are_cards(cards: Deck, cell: Line) -> bool:
    tokens = _tokens(cell)
    return bool(tokens) and all(map(among(cards), tokens))


def _counts_rows(column: Sequence[Line]) -> bool:
    return all(map(lambda cell, number: cell.text.strip() == str(number), column, count(1)))


def _tokens(line: Line) -> list[str]:
    text = LABEL.sub("", line.plain.upper())
    return TOKEN.findall(LEADING_ZEROS.sub("", ZERO_DECIMALS.sub(r"\1\2", text)))


def _is_title(cards: Deck, line: Line) -> bool:
    """It has a word, and is not mostly cards: `Friday, game 3`, but not `oops 17 22 5`."""
    tokens = _tokens(line)
    has_word = any(map(WORD.search, tokens)) and not line.text.startswith("#")  # as #N/A, in place of a card
    return has_word and 2 * sum(map(among(cards), tokens)) <= len(tokens)


def _cards_on(cards: Deck, line: Line) -> list[str]:
    tokens = _tokens(line)
    unknown = first(filterfalse(among(cards), tokens), None)
    if unknown is not None:
        raise line.error(
            f"{quoted(unknown)} is not a card of this game, whose cards run from {cards[0]} to {cards[-1]}."
        )
    return tokens
