"""Take5 as numbers. An action is a card, then a row, then waiting."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import count, repeat
from operator import attrgetter

from gamestore.game import Encoding, Feature
from gamestore.games.encoding import LARGEST, clipped, from_seat, histogram, padded
from gamestore.games.take5.board import HAND_SIZE, HIGHEST_CARD, ROW_LENGTH, ROWS, Board, heads, total_heads
from gamestore.games.take5.view import View

ALL_CARDS = range(1, HIGHEST_CARD + 1)
CARD_ACTIONS = dict(zip(map(str, ALL_CARDS), count()))
ROW_ACTIONS = dict(zip(map(str, range(1, ROWS + 1)), count(HIGHEST_CARD)))
WAIT = HIGHEST_CARD + ROWS
MOST_HEADS = sum(sorted(map(heads, ALL_CARDS))[-ROW_LENGTH:])


def features(players: int) -> tuple[Feature, ...]:
    return (
        Feature("hand", HIGHEST_CARD),
        Feature("seen", HIGHEST_CARD),
        Feature("costs", HAND_SIZE, MOST_HEADS),
        Feature("rows", ROWS * ROW_LENGTH, HIGHEST_CARD),
        Feature("row_ends", ROWS, HIGHEST_CARD),
        Feature("row_lengths", ROWS, ROW_LENGTH),
        Feature("row_heads", ROWS, MOST_HEADS),
        Feature("revealed", players, HIGHEST_CARD),
        Feature("unplaced", players, HIGHEST_CARD),
        Feature("scores", players, LARGEST),
        Feature("deals_left", 1, LARGEST),
    )


def observe(view: View, seat: int) -> bytes:
    """It leaves out who has chosen, so the order in which the seats are asked makes no difference."""
    players = len(view.scores)
    return b"".join(
        (
            histogram(view.hand or (), HIGHEST_CARD),
            _seen(view.seen),
            padded(map(attrgetter("heads"), view.prospects or ()), HAND_SIZE),
            _board(view.rows),
            bytes(from_seat(view.reveals[-1].cards, seat)) if view.reveals else bytes(players),
            padded(view.unplaced, players),
            clipped((*from_seat(view.scores, seat), view.last_deal - view.deal)),
        )
    )


def numbering(view: View) -> Mapping[str, int]:
    return ROW_ACTIONS if view.unplaced else CARD_ACTIONS


@lru_cache(maxsize=256)  # this and the board are the same for every seat
def _seen(cards: tuple[int, ...]) -> bytes:
    return histogram(cards, HIGHEST_CARD)


@lru_cache(maxsize=256)
def _board(rows: Board) -> bytes:
    cards = b"".join(map(padded, rows, repeat(ROW_LENGTH)))
    return cards + bytes((*map(max, rows), *map(len, rows), *map(total_heads, rows)))


ENCODING = Encoding(
    view_type=View, features=features, observe=observe, actions=WAIT + 1, numbering=numbering, wait=WAIT
)
