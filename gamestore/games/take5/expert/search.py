"""Appraise each move by its mean over the same guessed deals."""

from functools import partial, reduce
from itertools import repeat
from math import sqrt

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from gamestore.game import Appraisal, Move
from gamestore.games.take5.board import Board, cards_taken, place, row_for
from gamestore.games.take5.expert.boards import Boards, Bytes, boards_of
from gamestore.games.take5.expert.costs import costs_for
from gamestore.games.take5.expert.guessing import guess
from gamestore.games.take5.expert.reading import Reading, read_opponents, unseen_cards
from gamestore.games.take5.expert.rollouts import play_out
from gamestore.games.take5.view import View
from gamestore.sequences import places

# The budget. It is spent in batches that are small enough for the processor's cache.
BATCHES = 2
MOST_DEALS = 1_000  # guessed in one batch
MOST_PLACEMENTS = 180_000  # cards placed in all the rollouts of one batch


class Branches(Struct, frozen=True):
    """Where each move leads before any guessing."""

    boards: Boards
    heads: tuple[int, ...]  # taken at once
    opening: Bytes | None  # the cards, when the choice is of a card


def appraise(view: View, moves: tuple[Move, ...], seed: int) -> tuple[Appraisal, ...]:
    if not moves:
        return ()
    branches = _row_branches(view) if view.unplaced else _card_branches(view)
    heads = np.array(branches.heads)[:, None] + _later_heads(view, branches, seed)
    ranking = np.argsort(heads.sum(axis=1), kind="stable").tolist()
    return tuple(map(partial(_appraisal, moves, heads, ranking[0]), ranking))


def _card_branches(view: View) -> Branches:
    hand = view.hand or ()
    opening = np.array(hand, np.uint8).reshape(1, -1, 1)
    return Branches(boards_of((view.rows,), view.rules == "simple"), (0,) * len(hand), opening)


def _row_branches(view: View) -> Branches:
    boards = tuple(map(partial(_after_taking, view), places(view.rows)))
    return Branches(boards_of(boards, view.rules == "simple"), view.row_heads, opening=None)


def _after_taking(view: View, row: int) -> Board:
    own_card, *others = view.unplaced
    return reduce(_placed, others, place(view.rows, row, own_card, view.rows[row - 1]))


def _placed(board: Board, card: int) -> Board:
    row = row_for(board, card)
    assert row is not None, "the turn's lowest card already ends a row"
    return place(board, row, card, cards_taken(board, row, card))


def _later_heads(view: View, branches: Branches, seed: int) -> Bytes:
    if not view.hand:
        return np.zeros((1, 1), np.uint8)
    batch = partial(_batch, view, branches, read_opponents(view))
    return np.hstack(tuple(map(batch, repeat(np.random.PCG64(seed % 2**64), BATCHES))))


def _batch(view: View, branches: Branches, readings: tuple[Reading, ...], bits: np.random.PCG64) -> Bytes:
    hand = np.array(view.hand, np.uint8).reshape(-1, 1, 1, 1)
    placements_per_deal = len(branches.heads) * len(view.scores) * len(hand)
    deals = min(MOST_DEALS, MOST_PLACEMENTS // placements_per_deal)
    guesses = guess(bits, readings, unseen_cards(view), len(hand), deals)
    costs = costs_for(view.rules, len(readings), view.highest_card)
    return play_out(costs, branches.boards, hand, guesses, branches.opening)


def _appraisal(moves: tuple[Move, ...], heads: NDArray[np.int64], best: int, index: int) -> Appraisal:
    deals = heads.shape[1]
    losses = heads[index] - heads[best]
    spread = deals * int((losses * losses).sum()) - int(losses.sum()) ** 2
    stderr = sqrt(spread / (deals - 1)) / deals if spread else 0.0
    return Appraisal(moves[index], int(heads[index].sum()) / deals, stderr)
