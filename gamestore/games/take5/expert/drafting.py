"""Judge the picks of a draft: finish it at random many times, play each deal out, and see which cards did well.

A deal counts for every card that the chooser ended up with, so one set of playouts serves a pool of any size.
"""

from functools import partial
from itertools import accumulate
from math import hypot
from statistics import fmean, variance

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from gamestore.game import Appraisal, Move
from gamestore.games.appraising.chances import Floats
from gamestore.games.appraising.ranking import Estimate
from gamestore.games.appraising.sampling import bits_for, draws, standard_error
from gamestore.games.take5.board import HAND_SIZE
from gamestore.games.take5.expert.allowance import allowance_for, forecast
from gamestore.games.take5.expert.boards import Bytes, fresh_boards
from gamestore.games.take5.expert.conditions import conditions_of
from gamestore.games.take5.expert.guessing import guess_styles, holding
from gamestore.games.take5.expert.pick_reasons import explained_picks
from gamestore.games.take5.expert.playouts import play_out
from gamestore.games.take5.expert.reading import Reading, known_hands, read, seats_from
from gamestore.games.take5.expert.search import MOST_PLACEMENTS
from gamestore.games.take5.expert.standings import chance_of_winning, worths
from gamestore.games.take5.expert.styles import HANDICAPS
from gamestore.games.take5.view import View

MOST_DRAFTS = 4_000
LEAST_TRUST = 0.1  # above nothing, so that the cards keep their order


class Drafts(Struct, frozen=True):
    """The last axis is the deal."""

    hands: Bytes  # the chooser's
    scores: NDArray[np.int32]  # at the end of the deal, by player
    worths: Floats


def appraise_picks(view: View, moves: tuple[Move, ...]) -> tuple[Appraisal, ...]:
    reading = read(view)
    drafts = _played_out(view, reading, min(MOST_DRAFTS, MOST_PLACEMENTS // (HAND_SIZE * len(view.scores))))
    by_card = tuple(map(partial(_with_card, drafts), view.pool))
    leader = max(by_card, key=lambda one: float(one.worths.mean()))
    trust = _trust(by_card)
    picks = tuple(map(partial(_estimate, view, reading.styles, leader, trust), moves, by_card))
    usual = fmean(map(lambda pick: pick.expected, picks))
    return explained_picks(view, map(lambda one: replace(one, expected=usual + trust * (one.expected - usual)), picks))


def _played_out(view: View, reading: Reading, deals: int) -> Drafts:
    bits, conditions = bits_for(view.pool, view.open_hands, view.seat), conditions_of(view)
    picked, pool = known_hands(view), np.array(view.pool, np.uint32)
    shuffled = np.sort(draws(bits, deals, len(pool)).astype(np.uint32) << 8 | pool).T.astype(np.uint8)
    *to_come, left_over = np.split(shuffled, tuple(accumulate(map(lambda hand: HAND_SIZE - len(hand), picked))))
    cards = np.stack(tuple(map(_completed, picked, to_come)), axis=1)
    guesses = holding(bits, view, guess_styles(bits, reading, deals), cards)
    playouts = play_out(conditions, fresh_boards(np.sort(left_over, axis=0)[:, None], conditions), guesses, None)
    scores = np.array(view.scores, np.int32)[list(seats_from(view)), None] + playouts.heads[:, 0]
    return Drafts(cards[:, 0], scores, worths(view, scores))


def _completed(hand: tuple[int, ...], to_come: Bytes) -> Bytes:
    return np.vstack((np.array(hand, np.uint8)[:, None].repeat(to_come.shape[1], axis=1), to_come))


def _with_card(drafts: Drafts, card: int) -> Drafts:
    held = np.flatnonzero((drafts.hands == card).any(axis=0))
    return Drafts(drafts.hands[:, held], drafts.scores[:, held], drafts.worths[held])


def _trust(by_card: tuple[Drafts, ...]) -> float:
    """The share of the cards' differences that is not chance. In a large pool, the luckiest looks far too good."""
    chance = fmean(map(lambda one: standard_error(one.worths) ** 2, by_card))
    spread = variance(map(lambda one: float(one.worths.mean()), by_card))
    return max(1 - chance / spread, LEAST_TRUST) if spread else 1.0


def _estimate(view: View, styles: Floats, leader: Drafts, trust: float, move: Move, drafts: Drafts) -> Estimate:
    heads = drafts.scores[0] - view.scores[move.seat - 1]
    expected = forecast(heads, allowance_for(styles))
    return Estimate(
        move=move,
        name=move.answer,
        forced=False,
        unbeaten=False,  # the others will not draft at random, so winning every playout shows little
        worth=trust * float(drafts.worths.mean()),
        stderr=trust * hypot(standard_error(drafts.worths), standard_error(leader.worths)),
        win=chance_of_winning(view, drafts.scores, (styles * HANDICAPS).sum(axis=1), expected - float(heads.mean())),
        expected=expected,
        due=0.0,  # no heads are taken before the seat's next choice
    )
