"""What the scores at the end of a deal are worth to the chooser, whose score comes first."""

from math import sqrt

import numpy as np
from numpy.typing import NDArray

from gamestore.games.appraising.chances import Floats, first_share
from gamestore.games.take5.board import HAND_SIZE
from gamestore.games.take5.view import View

# What one deal gives a player, at tables of searching bots.
HEADS_A_DEAL = (0, 0, 8.0, 10.0, 11.5, 12.5, 13.0, 13.5, 14.0, 14.5, 14.5)  # by the number of players
SPREAD = 6.0  # of the Gumbel distribution that has the same variance

# Worth is in heads. At an even table, one head more costs about 1: a part for itself, and the rest for the game.
OWN_HEAD = 0.12
EARLY_HEAD = 0.055  # more for each choice to come, since the others' scores are then hard to foresee
WIN = 11.0
BLUR = 0.3  # for each card in hand. Blurring a close finish steadies the ranking while playouts are still rough.
DOUBT = 0.3  # the spread, for each choice to come, of what the playouts get wrong


def worths(view: View, scores: NDArray[np.int32]) -> Floats:
    """In a long game a head moves the chance of winning less, so a win is worth more heads."""
    usual_end = np.array(max(view.scores) + HEADS_A_DEAL[len(view.scores)])
    win = WIN * sqrt(1 + float(_deals_left(view, usual_end)))
    spread = np.maximum(SPREAD * np.sqrt(_deals_left(view, scores.max(axis=0))), BLUR * choices_left(view))
    own_head = OWN_HEAD + EARLY_HEAD * choices_left(view)
    worth: Floats = win * first_share(-scores.astype(np.float64), spread) - own_head * scores[0]
    return worth


def chance_of_winning(view: View, scores: NDArray[np.int32], handicaps: Floats, unforeseen: float) -> float:
    """If everyone goes on as they have played. Each player's handicap is in heads a deal.

    The playouts already hold the opponents' faults in this deal, but not the chooser's, nor its `unforeseen` heads.
    """
    deals = _deals_left(view, scores.max(axis=0))
    to_come = handicaps[:, None] * deals
    if choices_left(view):  # after the last choice, a part of a head would only break ties
        to_come[0] += unforeseen + handicaps[0] * choices_left(view) / (HAND_SIZE - 1)
    spread = np.maximum(SPREAD * np.sqrt(deals), DOUBT * choices_left(view))
    return float(first_share(-scores - to_come, spread).mean())


def won(view: View, scores: NDArray[np.int32]) -> bool:
    """Whether every one of these ends the game, with the chooser alone in front."""
    return bool((scores[0] < scores[1:].min(axis=0)).all() and not _deals_left(view, scores.max(axis=0)).any())


def is_over(view: View, highest_score: int) -> bool:
    return view.deal == view.last_deal or (view.target is not None and highest_score >= view.target)


def choices_left(view: View) -> int:
    """The choices of a card that follow this move. The last card is no choice."""
    if view.pool:
        return HAND_SIZE - 1
    return max(len(view.hand or ()) - (1 if view.unplaced else 2), 0)


def _deals_left(view: View, highest_score: NDArray[np.int32]) -> Floats:
    """About how many deals will follow this one."""
    at_most = np.array(view.last_deal - view.deal, np.float64)
    if view.target is None:
        return at_most
    short = view.target - highest_score
    to_target = np.maximum(short / HEADS_A_DEAL[len(view.scores)], 1) * (short > 0)
    left: Floats = np.minimum(to_target, at_most)
    return left
