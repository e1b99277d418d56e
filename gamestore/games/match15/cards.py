"""Match 15's cards, written as a number and a colour's letter: `1R`, `13P`."""

from itertools import product, starmap
from typing import TypeAlias

from more_itertools import first, locate

Card: TypeAlias = str

MATCH = 15
PLAYERS = 4
PILE_SIZE = 5  # of each stack and each queue
TABLE_SIZE = 4
TURNS = PLAYERS * PILE_SIZE
DECK: tuple[Card, ...] = tuple(starmap("{1}{0}".format, product("RGOP", range(1, 14))))


def number(card: Card) -> int:
    return int(card[:-1])


def matching_place(table: tuple[Card | None, ...], card: Card) -> int | None:
    """The first place on the table, from 1, whose card makes 15 with this one."""
    matching = locate(table, lambda other: other is not None and number(card) + number(other) == MATCH)
    index = first(matching, None)
    return None if index is None else index + 1
