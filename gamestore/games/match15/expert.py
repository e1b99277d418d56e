"""The Match 15 expert: it plays the open stacks and queues to the end, over many orders of the deck.

Opponents are taken to be greedy. So is the expert on its later turns, except that it may also swap without
a match, to bring a better card to the front of its queue. A plan says on which turns it does that.
"""

from functools import partial, reduce
from itertools import chain, product
from math import sqrt
from typing import TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from gamestore.game import Appraisal, Move
from gamestore.games.match15.cards import DECK, MATCH, PILE_SIZE, PLAYERS, TABLE_SIZE, TURNS, Card, number
from gamestore.games.match15.view import View
from gamestore.sequences import put

Numbers: TypeAlias = NDArray[np.int8]
Mask: TypeAlias = NDArray[np.bool_]

PLANNING_DECKS = 1_000
JUDGING_DECKS = 1_000
PLACES = np.arange(TABLE_SIZE, dtype=np.int8).reshape(-1, 1)


class Rollouts(Struct, frozen=True):
    """Card numbers only, since colours never matter. The last axis is the rollout."""

    table: Numbers
    queues: tuple[Numbers, ...]
    refills: NDArray[np.intp]  # how many cards have left the deck
    own_matches: NDArray[np.int64]


def appraise(view: View, moves: tuple[Move, ...], seed: int) -> tuple[Appraisal, ...]:
    if not moves:
        return ()
    bits = np.random.PCG64(seed % 2**64)
    # Fresh decks judge the chosen plans, so that a plan's luck in being chosen is not counted.
    plans = _best_plans(view, _decks(view, bits, PLANNING_DECKS))
    points = MATCH * _matches(view, plans, _decks(view, bits, JUDGING_DECKS))
    best, other = np.argsort(-points.sum(axis=1), kind="stable").tolist()
    expected = (points.sum(axis=1) / JUDGING_DECKS).tolist()
    return (
        Appraisal(moves[best], expected[best], 0.0),
        Appraisal(moves[other], expected[other], _stderr(points[best] - points[other])),
    )


def _best_plans(view: View, decks: Numbers) -> Mask:
    """The best plan that starts with a discard, and the best that starts with a swap."""
    own_turns = len(range(view.turn, TURNS, PLAYERS))
    plans = np.array(tuple(product((False, True), repeat=own_turns)))
    totals = _matches(view, plans, decks).sum(axis=1)
    best_of_each = totals.reshape(2, -1).argmax(axis=1)
    chosen: Mask = plans.reshape(2, -1, own_turns)[(0, 1), best_of_each]
    return chosen


def _decks(view: View, bits: np.random.PCG64, count: int) -> Numbers:
    """Shuffles of the cards that are not face up, from the raw stream that NumPy promises never to change."""
    face_up = frozenset(chain(view.table, view.held, *view.stacks, *view.queues))
    hidden = _numbers(tuple(filter(lambda card: card not in face_up, DECK)))
    return hidden[np.argsort(bits.random_raw((count, len(hidden))), kind="stable")]


def _matches(view: View, plans: Mask, decks: Numbers) -> NDArray[np.int64]:
    """The expert's matches from here on, by plan and deck."""
    count = len(plans) * len(decks)
    start = Rollouts(
        table=_copies(count, tuple(filter(None, view.table))),
        queues=tuple(map(partial(_copies, count), view.queues)),
        refills=np.zeros(count, np.intp),
        own_matches=np.zeros(count, np.int64),
    )
    play_turn = partial(_turn, view, plans.T.repeat(len(decks), axis=1), np.tile(decks, (len(plans), 1)))
    return reduce(play_turn, range(view.turn, TURNS), start).own_matches.reshape(len(plans), -1)


def _turn(view: View, plans: Mask, decks: Numbers, now: Rollouts, turn: int) -> Rollouts:
    player, popped = turn % PLAYERS, np.int8(number(_popped(view, turn)))
    own_turn, is_own = (turn - view.turn) // PLAYERS, player == view.turn % PLAYERS
    queue = now.queues[player]

    front_matches = (now.table + queue[0] == MATCH).any(axis=0)
    wants_swap = plans[0] if turn == view.turn else front_matches | (plans[own_turn] & is_own)
    swaps = wants_swap & (now.table + popped != MATCH).all(axis=0)
    tried = popped + swaps * (queue[0] - popped)
    rotated = np.vstack((queue[1:], np.full_like(queue[0], popped)))

    place = (PLACES + (now.table + tried != MATCH) * np.int8(TABLE_SIZE)).min(axis=0)
    matched = place < TABLE_SIZE
    # Going round the deck again stands in for the cards put back from now on, which hardly ever come up.
    refill = decks[np.arange(len(decks)), now.refills % decks.shape[1]]
    return Rollouts(
        table=now.table + (place == PLACES) * (refill - now.table),
        queues=put(now.queues, player + 1, queue + swaps * (rotated - queue)),
        refills=now.refills + matched,
        own_matches=now.own_matches + (matched & is_own),
    )


def _popped(view: View, turn: int) -> Card:
    return view.held[0] if turn == view.turn else view.stacks[turn % PLAYERS][PILE_SIZE - 1 - turn // PLAYERS]


def _numbers(cards: tuple[Card, ...]) -> Numbers:
    return np.fromiter(map(number, cards), np.int8)


def _copies(count: int, cards: tuple[Card, ...]) -> Numbers:
    return _numbers(cards)[:, None].repeat(count, axis=1)


def _stderr(differences: NDArray[np.int64]) -> float:
    count = len(differences)
    spread = count * int((differences * differences).sum()) - int(differences.sum()) ** 2
    return sqrt(spread / (count - 1)) / count
