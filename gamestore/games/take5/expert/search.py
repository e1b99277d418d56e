"""Play every move out on the same guessed deals, and then the best few on more."""

from functools import partial

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from gamestore.games.appraising.chances import Floats
from gamestore.games.appraising.sampling import bits_for
from gamestore.games.take5.expert.boards import Bytes, boards_of
from gamestore.games.take5.expert.conditions import conditions_of
from gamestore.games.take5.expert.endings import after_row, ending_of
from gamestore.games.take5.expert.guessing import guess
from gamestore.games.take5.expert.playouts import Playouts, play_out
from gamestore.games.take5.expert.reading import Reading
from gamestore.games.take5.expert.standings import worths
from gamestore.games.take5.view import View
from gamestore.sequences import picked, places

# The budget of each of the two rounds.
MOST_DEALS = 1_500
MOST_PLACEMENTS = 200_000
PROFESSIONAL_SHARE = 0.7  # of that budget, since a card has twice as many places to try
FINALISTS = 3


class Trial(Struct, frozen=True):
    """One move's playouts. The last axis is the deal, and all moves share the deals that they have."""

    scores: NDArray[np.int32]  # at the end of the deal, by player
    worths: Floats
    first_heads: Bytes
    too_low: NDArray[np.bool_]
    cards: Bytes  # the chooser's, by turn
    taken: Bytes  # the heads that each of them took


def search(view: View, reading: Reading) -> tuple[Trial, ...]:
    """A trial for each move, in the order of the moves."""
    # Who has already chosen, and whatever else a fuller view shows, must not change the figures.
    bits = bits_for(view.rows, view.hand, view.reveals)
    everything = tuple(range(len(view.rows if view.unplaced else view.hand or ())))
    first = _round(view, reading, bits, everything)
    if not view.hand:
        return first
    finalists = tuple(sorted(everything, key=lambda move: -first[move].worths.sum())[:FINALISTS])
    second = dict(zip(finalists, _round(view, reading, bits, finalists), strict=True))
    return tuple(map(_joined, first, map(second.get, everything)))


def _round(view: View, reading: Reading, bits: np.random.PCG64, moves: tuple[int, ...]) -> tuple[Trial, ...]:
    hand = view.hand or ()
    if view.unplaced:
        starts = tuple(map(partial(after_row, view), picked(places(view.rows), moves)))
        opening = None
    else:
        starts, opening = (ending_of(view),), np.array(hand, np.uint8)[list(moves), None]
    if hand:
        deals = min(MOST_DEALS, MOST_PLACEMENTS // (len(moves) * len(view.scores) * len(hand)))
        deals = int(deals * PROFESSIONAL_SHARE) if view.professional else deals
        boards = boards_of(tuple(map(lambda start: start.rows, starts)), conditions_of(view))
        playouts = play_out(conditions_of(view), boards, guess(bits, view, reading, deals), opening)
    else:
        nothing = np.zeros((len(moves), 1), np.uint8)
        playouts = Playouts(nothing[None], nothing, nothing > 0, nothing[:, None], nothing[:, None])
    scores = np.array(tuple(map(lambda start: start.scores, starts)), np.int32).T[..., None] + playouts.heads
    own = playouts.first_heads, playouts.too_low, playouts.cards, playouts.taken
    return tuple(map(Trial, scores.swapaxes(0, 1), worths(view, scores), *own))


def _joined(first: Trial, second: Trial | None) -> Trial:
    if second is None:
        return first
    return Trial(
        scores=np.hstack((first.scores, second.scores)),
        worths=np.hstack((first.worths, second.worths)),
        first_heads=np.hstack((first.first_heads, second.first_heads)),
        too_low=np.hstack((first.too_low, second.too_low)),
        cards=np.hstack((first.cards, second.cards)),
        taken=np.hstack((first.taken, second.taken)),
    )
