"""Match 15's cards, written as a number and a colour's letter: `1R`, `13P`."""

from functools import cache
from itertools import product, starmap
from typing import TypeAlias

Card: TypeAlias = str

MATCH = 15
PLAYERS = 4
PILE_SIZE = 5  # of each stack and each queue
TABLE_SIZE = 4
TURNS = PLAYERS * PILE_SIZE
DECK: tuple[Card, ...] = tuple(starmap("{1}{0}".format, product("RGOP", range(1, 14))))


@cache
def number(card: Card) -> int:
    return int(card[:-1])


def matching_place(table: tuple[Card | None, ...], card: Card) -> int | None:
    """The first place on the table, from 1, whose card makes 15 with this one."""
    numbers, wanted = tuple(map(lambda other: other and number(other), table)), MATCH - number(card)
    return numbers.index(wanted) + 1 if wanted in numbers else None
