"""The Match 15 opponents."""

from gamestore.game import Appraisal, Move
from gamestore.games.match15.cards import matching_place
from gamestore.games.match15.view import View


def random(_view: View, moves: tuple[Move, ...], seed: int) -> Move:
    return moves[seed % len(moves)]


def greedy(view: View, moves: tuple[Move, ...], _seed: int) -> Move:
    discard, swap = moves
    front = view.queues[swap.seat - 1][0]
    return swap if matching_place(view.table, front) else discard


def medium(view: View, moves: tuple[Move, ...], seed: int) -> Move:
    return _glance(view, moves, seed, turns=2)


def hard(view: View, moves: tuple[Move, ...], seed: int) -> Move:
    return _glance(view, moves, seed, turns=3)


def expert(view: View, moves: tuple[Move, ...], _seed: int) -> Move:
    return appraise(view, moves)[0].move


def appraise(view: View, moves: tuple[Move, ...]) -> tuple[Appraisal, ...]:
    # Imported here because NumPy is slow to load, and most commands never ask the expert.
    from gamestore.games.match15.expert.appraisal import appraise as search

    return search(view, moves)


def _glance(view: View, moves: tuple[Move, ...], seed: int, turns: int) -> Move:
    from gamestore.games.match15.expert.glance import gain_from_swapping

    gain = gain_from_swapping(view, turns)
    return moves[gain > 0] if gain else greedy(view, moves, seed)
