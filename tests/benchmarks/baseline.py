"""A searching opponent for Take5 that owes nothing to the expert's judgement: flat Monte Carlo.

Every move is played out 500 times, with the unseen cards dealt at random and every later card picked at random.
The `cautious` one minds its own heads; the `competitive` one minds its heads less its opponents' mean.
"""

import numpy as np

from gamestore.games.take5.expert.boards import boards_of, place_all
from gamestore.games.take5.expert.conditions import conditions_of
from gamestore.games.take5.expert.endings import after_row, ending_of

PLAYOUTS = 500


def mean_heads(view, seed):
    """By player (the chooser first) and move."""
    chance, size, opponents = np.random.default_rng(seed), len(view.hand), len(view.scores) - 1
    now = ending_of(view)
    starts = [after_row(view, row) for row in (1, 2, 3, 4)] if view.unplaced else [now] * size
    boards = boards_of(tuple(start.rows for start in starts), conditions_of(view))
    heads = (np.array([start.scores for start in starts]) - now.scores).T.astype(float)

    def shuffles(cards):
        keys = chance.integers(1 << 24, size=(PLAYOUTS, len(cards)), dtype=np.uint32) << 8
        return np.sort(keys | np.array(sorted(cards), np.uint32)).T.astype(np.uint8)

    turns = np.empty((size, 1 + opponents, len(starts), PLAYOUTS), np.uint8)
    turns[:, 1:] = shuffles(now.unseen)[: size * opponents].reshape(size, opponents, 1, PLAYOUTS)
    turns[:, 0] = shuffles(view.hand)[:, None]
    if not view.unplaced:
        for move, card in enumerate(view.hand):
            order = turns[:, 0, move]
            order[:] = np.where(order == card, order[0], order)
            order[0] = card
    total = np.zeros(turns.shape[1:], np.uint8)
    for cards in turns:
        placed = place_all(boards, cards)
        boards, total = placed.boards, total + placed.heads
    return heads + total.mean(axis=-1)


def costs(view, seed):
    """What each move costs the cautious and the competitive player."""
    heads = mean_heads(view, seed)
    return heads[0], heads[0] - heads[1:].mean(axis=0)


def cautious(view, moves, seed):
    return moves[costs(view, seed)[0].argmin()] if len(moves) > 1 else moves[0]


def competitive(view, moves, seed):
    return moves[costs(view, seed)[1].argmin()] if len(moves) > 1 else moves[0]
