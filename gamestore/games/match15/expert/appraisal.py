"""Find the best plan that starts with each answer, and judge it on fresh guesses."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from gamestore.game import Appraisal, Move
from gamestore.games.appraising.chances import Floats, first_share
from gamestore.games.appraising.ranking import DIGITS
from gamestore.games.appraising.sampling import bits_for, standard_error
from gamestore.games.match15.cards import MATCH, PLAYERS, TURNS
from gamestore.games.match15.expert.endings import wins_by_force
from gamestore.games.match15.expert.guessing import FORESIGHT, HANDICAPS, Guesses, Mask, guess, read
from gamestore.games.match15.expert.playouts import Playouts, plans_for, play_out
from gamestore.games.match15.expert.reasons import Figures, explained
from gamestore.games.match15.view import View

PLANNING_GUESSES = 500
JUDGING_GUESSES = 2_000
# Worth is in points. In an even game, a match is worth about its 15: a part for itself, and the rest for the game.
OWN_POINT = 0.25
WIN = 50.0
DOUBT = 0.12  # in matches: the spread, for each round to come, of what the playouts get wrong
NAMES = ("discarding", "swapping")


def appraise(view: View, moves: tuple[Move, ...]) -> tuple[Appraisal, ...]:
    if not moves:
        return ()
    bits = bits_for(view.table, view.stacks, view.queues, view.held)
    # Fresh guesses judge the chosen plans, so that a plan's luck in being chosen is not counted.
    plans = _best_plans(view, guess(bits, view, PLANNING_GUESSES))
    playouts = play_out(view, plans, guess(bits, view, JUDGING_GUESSES))
    return explained(view, map(partial(_figures, view, playouts, _worths(view, playouts)), range(len(moves)), moves))


def _best_plans(view: View, guesses: Guesses) -> Mask:
    """The best plan that starts with a discard, and the best that starts with a swap."""
    plans = plans_for(view)
    means = _worths(view, play_out(view, plans, guesses)).mean(axis=1).round(DIGITS)
    chosen: Mask = plans.reshape(2, -1, plans.shape[1])[(0, 1), means.reshape(2, -1).argmax(axis=1)]
    return chosen


def _worths(view: View, playouts: Playouts) -> Floats:
    points = MATCH * playouts.matches[view.turn % PLAYERS].astype(np.float64)
    return WIN * _chances(view, playouts, own_handicap=0.0) + OWN_POINT * points


def _chances(view: View, playouts: Playouts, own_handicap: float) -> Floats:
    turns_left = np.bincount(np.arange(1, TURNS - view.turn) % PLAYERS, minlength=PLAYERS)
    # Foresight pays on a later turn, so it is worth nothing on a player's last.
    to_come = (read(view) * FORESIGHT).sum(axis=1) * np.maximum(turns_left - 1, 0)
    to_come[0] = -own_handicap * turns_left[0]
    return first_share(_final_matches(view, playouts) + to_come[:, None, None], DOUBT * int(turns_left[0]))


def _final_matches(view: View, playouts: Playouts) -> NDArray[np.int64]:
    """By player (the chooser first), plan and guess."""
    matches: NDArray[np.int64] = np.array(playouts.matches) + np.array(view.scores)[:, None, None] // MATCH
    return np.roll(matches, -view.turn, axis=0)


def _figures(view: View, playouts: Playouts, worths: Floats, index: int, move: Move) -> Figures:
    points = MATCH * np.array(playouts.matches)[:, index].mean(axis=1)
    own, final = float(points[move.seat - 1]), _final_matches(view, playouts)[:, index]
    handicap = float((read(view)[0] * HANDICAPS).sum())
    is_swap = move.answer == "s"
    return Figures(
        move=move,
        name=NAMES[is_swap],
        forced=wins_by_force(view, is_swap),
        unbeaten=bool((final[0] > final[1:].max(axis=0)).all()),
        worth=float(worths[index].mean()),
        stderr=standard_error(worths[0] - worths[1]),
        win=float(_chances(view, playouts, handicap)[index].mean()),
        expected=own,
        due=MATCH * float(playouts.due[index].mean()),
        others_points=(float(points.sum()) - own) / (PLAYERS - 1),
    )
