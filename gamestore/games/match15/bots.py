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


def expert(view: View, moves: tuple[Move, ...], _seed: int) -> Move:
    return appraise(view, moves)[0].move


def appraise(view: View, moves: tuple[Move, ...]) -> tuple[Appraisal, ...]:
    # Imported here because NumPy is slow to load, and most commands never ask the expert.
    from gamestore.games.match15.expert.appraisal import appraise as search

    return search(view, moves)
