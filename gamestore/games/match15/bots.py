"""The two plain Match 15 opponents."""

from gamestore.game import Move
from gamestore.games.match15.cards import matching_place
from gamestore.games.match15.view import View


def random(_view: View, moves: tuple[Move, ...], seed: int) -> Move:
    return moves[seed % len(moves)]


def greedy(view: View, moves: tuple[Move, ...], _seed: int) -> Move:
    discard, swap = moves
    front = view.queues[swap.seat - 1][0]
    return swap if matching_place(view.table, front) else discard
