"""Match 15 as numbers. A card's colour makes no difference to the game, so it is left out."""

from functools import lru_cache

from gamestore.game import Encoding, Feature
from gamestore.games.encoding import from_seat, histogram, padded
from gamestore.games.match15.cards import DECK, MATCH, PILE_SIZE, TABLE_SIZE, TURNS, Card, number
from gamestore.games.match15.view import View

ACTIONS = {"d": 0, "s": 1}
HIGHEST = max(map(number, DECK))


def features(players: int) -> tuple[Feature, ...]:
    return (
        Feature("held", HIGHEST),
        Feature("front", HIGHEST),
        Feature("table", HIGHEST, TABLE_SIZE),
        Feature("stacks", players * PILE_SIZE, HIGHEST),
        Feature("queues", players * PILE_SIZE, HIGHEST),
        Feature("returned", HIGHEST, 2 * TURNS),
        Feature("scores", players, MATCH * PILE_SIZE),
        Feature("turn", 1, TURNS),
    )


def observe(view: View, seat: int) -> bytes:
    return b"".join(
        (
            _tally(view.held),
            _tally(view.queues[seat - 1][:1]),
            _tally(view.table),
            *map(_top_first, from_seat(view.stacks, seat)),
            *map(_pile, from_seat(view.queues, seat)),
            histogram(view.returned, HIGHEST),
            bytes((*from_seat(view.scores, seat), view.turn)),
        )
    )


@lru_cache(maxsize=256)  # a turn leaves most piles as they were
def _tally(cards: tuple[Card | None, ...]) -> bytes:
    return histogram(map(number, filter(None, cards)), HIGHEST)


@lru_cache(maxsize=256)
def _pile(cards: tuple[Card, ...]) -> bytes:
    return padded(map(number, cards), PILE_SIZE)


@lru_cache(maxsize=256)
def _top_first(stack: tuple[Card, ...]) -> bytes:
    return _pile(stack[::-1])


ENCODING = Encoding(view_type=View, features=features, observe=observe, actions=2, numbering=lambda _view: ACTIONS)
