"""Guess the order of the deck, and what the opponents will answer.

Cards that went to the back of the deck are remembered, so only the eight that were left after the deal are unknown.
"""

from collections import Counter
from functools import partial
from itertools import chain
from math import prod
from typing import TypeAlias

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple
from numpy.typing import NDArray

from gamestore.games.appraising.chances import Floats, styles_from
from gamestore.games.appraising.sampling import DRAW_RANGE, drawn, draws
from gamestore.games.match15.cards import DECK, PLAYERS, TURNS, number
from gamestore.games.match15.state import Choice
from gamestore.games.match15.view import View

Numbers: TypeAlias = NDArray[np.int8]
Mask: TypeAlias = NDArray[np.bool_]


class Style(Struct, frozen=True):
    """How often a player swaps, when the front of the queue would match and when it would not."""

    prior: float
    for_a_match: float
    otherwise: float
    foresight: float  # the matches a turn that it gains by swapping at the right times, which playouts do not show
    handicap: float  # the matches a turn by which it falls short of a fixed plan; planning afresh each turn gains


GREEDY = Style(0.35, 0.995, 0.005, foresight=0.0, handicap=0.03)
RANDOM = Style(0.3, 0.5, 0.5, foresight=0.0, handicap=0.24)
PLANNER = Style(0.35, 0.85, 0.45, foresight=0.14, handicap=-0.12)
STYLES = (GREEDY, RANDOM, PLANNER)
PRIORS, FOR_A_MATCH, OTHERWISE, FORESIGHT, HANDICAPS = np.array(tuple(map(astuple, STYLES))).T


class Guesses(Struct, frozen=True):
    """The last axis is the guess."""

    decks: Numbers  # front first
    swaps_for_a_match: Mask  # by turn
    swaps_otherwise: Mask


def back_of_deck(view: View) -> tuple[int, ...]:
    """The numbers that were put back, and have not come round again."""
    return view.returned[-view.deck_size :]


def unseen_numbers(view: View) -> tuple[int, ...]:
    face_up = map(number, chain(filter(None, view.table), view.held, *view.stacks, *view.queues))
    return tuple(sorted((Counter(map(number, DECK)) - Counter(chain(face_up, back_of_deck(view)))).elements()))


def read(view: View) -> Floats:
    """The chances of the styles, by player with the chooser first, from the answers so far."""
    evidence = np.array(tuple(map(partial(_evidence, view), range(1, PLAYERS + 1))))
    return styles_from(np.roll(evidence, -view.turn, axis=0), PRIORS)


def guess(bits: np.random.PCG64, view: View, count: int) -> Guesses:
    unseen, returned = np.array(unseen_numbers(view), np.int8), np.array(back_of_deck(view), np.int8)
    shuffles = unseen[np.argsort(draws(bits, len(unseen), count), axis=0, kind="stable")]
    styles = np.tile(drawn(bits, np.roll(read(view), view.turn, axis=0), count), (TURNS // PLAYERS, 1))
    whims = draws(bits, TURNS, count) / DRAW_RANGE
    return Guesses(
        decks=np.vstack((shuffles, returned[:, None].repeat(count, axis=1))),
        swaps_for_a_match=whims < FOR_A_MATCH[styles],
        swaps_otherwise=whims < OTHERWISE[styles],
    )


def _evidence(view: View, seat: int) -> tuple[float, ...]:
    answers = tuple(filter(lambda choice: choice.seat == seat, view.choices))
    return tuple(map(lambda style: prod(map(partial(_likelihood, style), answers)), STYLES))


def _likelihood(style: Style, choice: Choice) -> float:
    swaps = style.for_a_match if choice.would_match else style.otherwise
    return swaps if choice.swapped else 1 - swaps
