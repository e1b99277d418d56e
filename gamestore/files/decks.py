"""Deck files: cards front first, separated by line ends, spaces, commas or semicolons."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import chain, filterfalse, takewhile
from pathlib import Path

from more_itertools import first
from msgspec import Struct

from gamestore.errors import InputError
from gamestore.files.reading import MEGABYTE, MOST_TYPED_LINES, Line, read_lines
from gamestore.game import Deck
from gamestore.text import printable, quoted

TOKEN = re.compile(r"""[^\s,;|"'\u2018\u2019\u201c\u201d\[\]\u200b]+""")
LABEL = re.compile(r"^[^\d:]{1,40}:")  # as in `Deck: 1R 2R`
# A spreadsheet's 17.0 or 17,0, but not the stray 0 of 5,17,0 or 17,0,5.
ZERO_DECIMALS = re.compile(r"(?<!\w)(?:(\d+)\.0+(?![\w.])|(?<!\d,)(\d+),0+(?![\w.]|,\d))")
LEADING_ZEROS = re.compile(r"\b0+(?=\d)")
WORD = re.compile(r"[A-Z]{3}|[^\x00-\x7f]")  # too long or too foreign to be a mistyped card


class DeckFile(Struct, frozen=True):
    deck: Deck
    titles: tuple[Line, ...]  # the lines above the cards, which were passed over


def read_deck(path: Path, cards: Deck) -> DeckFile:
    found = parse_deck(read_lines(path, MEGABYTE, MOST_TYPED_LINES), cards)
    if not found.deck:
        raise InputError(f"{printable(str(path))} has no cards; list them front first, from {cards[0]} to {cards[-1]}.")
    return found


def parse_deck(lines: Sequence[Line], cards: Deck) -> DeckFile:
    """Whether the deck is complete is for the game's opening to say."""
    content = tuple(filter(lambda line: not line.is_comment and _tokens(line), lines))
    titles = tuple(takewhile(partial(_is_title, cards), content))
    return DeckFile(tuple(chain.from_iterable(map(partial(_cards_on, cards), content[len(titles) :]))), titles)


def _tokens(line: Line) -> list[str]:
    text = LABEL.sub("", line.plain.upper())
    return TOKEN.findall(LEADING_ZEROS.sub("", ZERO_DECIMALS.sub(r"\1\2", text)))


def _is_title(cards: Deck, line: Line) -> bool:
    """It has a word, and is not mostly cards: `Friday, game 3`, but not `oops 17 22 5`."""
    tokens = _tokens(line)
    has_word = any(map(WORD.search, tokens)) and not line.text.startswith("#")  # as #N/A, in place of a card
    return has_word and 2 * sum(map(cards.__contains__, tokens)) <= len(tokens)


def _cards_on(cards: Deck, line: Line) -> list[str]:
    tokens = _tokens(line)
    unknown = first(filterfalse(cards.__contains__, tokens), None)
    if unknown is not None:
        raise line.error(
            f"{quoted(unknown)} is not a card of this game, whose cards run from {cards[0]} to {cards[-1]}."
        )
    return tokens
