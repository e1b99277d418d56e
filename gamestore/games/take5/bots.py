"""The Take5 opponents. All but the expert always take the cheapest row."""

from functools import partial

from gamestore.game import Appraisal, Move
from gamestore.games.take5.board import cheapest_row, discomfort
from gamestore.games.take5.view import View


def random(view: View, moves: tuple[Move, ...], seed: int) -> Move:
    return moves[cheapest_row(view.rows) - 1] if view.unplaced else moves[seed % len(moves)]


def greedy(view: View, moves: tuple[Move, ...], _seed: int) -> Move:
    if view.pool:
        return pick(view, moves)
    if view.unplaced:
        return moves[cheapest_row(view.rows) - 1]
    hand = view.hand or ()
    return moves[hand.index(min(hand, key=partial(discomfort, view.rows, row_for=view.row_for)))]


def pick(view: View, moves: tuple[Move, ...]) -> Move:
    """In a draft: the card farthest from those in hand, since a hand that is spread out has a card for any board."""

    def distance(card: int) -> int:
        return min(map(lambda held: abs(card - held), view.hand or (0,)))

    return moves[view.pool.index(max(reversed(view.pool), key=distance))]


def medium(view: View, moves: tuple[Move, ...], seed: int) -> Move:
    """Like a casual player, it starts to count ahead only when its hand gets small."""
    return _glance(view, moves, seed, turns=1 if len(moves) > 6 else 2, deals=30)


def hard(view: View, moves: tuple[Move, ...], seed: int) -> Move:
    return _glance(view, moves, seed, turns=5, deals=250)


def expert(view: View, moves: tuple[Move, ...], _seed: int) -> Move:
    return moves[0] if len(moves) == 1 else appraise(view, moves)[0].move


def appraise(view: View, moves: tuple[Move, ...]) -> tuple[Appraisal, ...]:
    # Imported here because NumPy is slow to load, and most commands never ask the expert.
    from gamestore.games.take5.expert.appraisal import appraise as search
    from gamestore.games.take5.expert.drafting import appraise_picks

    return appraise_picks(view, moves) if view.pool and moves else search(view, moves)


def _glance(view: View, moves: tuple[Move, ...], seed: int, turns: int, deals: int) -> Move:
    from gamestore.games.take5.expert.glance import safest_card

    if view.pool or view.unplaced or len(moves) == 1:
        return greedy(view, moves, seed)
    return moves[(view.hand or ()).index(safest_card(view, turns, deals))]
