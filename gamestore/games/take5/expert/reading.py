"""What the cards played in this deal say about each player's style and hand, by Bayes' rule.

A pick is seen as a race. Each card in the hand runs for a random time, shorter the more the player likes it, and
the first to finish is played. Given the winner's time, each other card lost on its own, so the evidence about a
hand splits into evidence about single cards. The winner's time is summed over a grid.
"""

from functools import lru_cache, partial, reduce

import numpy as np
from msgspec import Struct

from gamestore.games.appraising.chances import Floats, shares, styles_from
from gamestore.games.take5.board import HIGHEST_CARD
from gamestore.games.take5.expert.boards import boards_of
from gamestore.games.take5.expert.conditions import Conditions, conditions_of
from gamestore.games.take5.expert.spots import spots
from gamestore.games.take5.expert.styles import GREEDY, PRIORS, STYLES, UNIT, WHIMSICAL, card_costs, spot_costs
from gamestore.games.take5.state import Reveal
from gamestore.games.take5.view import View
from gamestore.sequences import picked

SLIP = 0.01  # the chance that a player of any style picks at random
CARDS = np.arange(HIGHEST_CARD + 1, dtype=np.uint8)
TIMES = np.exp(np.arange(-7.0, 3.0))
TIME_CHANCES = TIMES * np.exp(-TIMES)


class Reading(Struct, frozen=True):
    styles: Floats  # the chances, by player and style
    holdings: Floats  # how likely each card is to be held, by player, style and card; each set adds up to 1


def unseen_cards(view: View) -> frozenset[int]:
    return frozenset(range(1, view.highest_card + 1)).difference(view.seen, view.hand or ())


def seats_from(view: View) -> tuple[int, ...]:
    """Indexes of the seats, with the chooser's first."""
    return tuple(sorted(range(len(view.scores)), key=lambda index: index + 1 != view.seat))


def known_hands(view: View) -> tuple[tuple[int, ...], ...]:
    """The hands that everyone saw picked, the chooser's first. Without a draft, there are none."""
    return tuple(picked(view.open_hands, seats_from(view))) if view.open_hands else ()


def read(view: View) -> Reading:
    """Every player, the chooser first."""
    players, seats, hand = len(view.scores), list(seats_from(view)), view.hand or ()
    played = np.array(tuple(map(lambda reveal: reveal.cards, view.reveals)), np.intp).reshape(-1, players)
    possible = np.zeros((players, len(STYLES), len(CARDS)))
    possible[..., [*unseen_cards(view), *played[:, seats[1:]].flat]] = 1
    possible[seats[0]] = np.isin(CARDS, (*hand, *played[:, seats[0]]))
    if view.open_hands:
        dealt = map(lambda held, gone: np.isin(CARDS, (*held, *gone, *view.pool)), view.open_hands, played.T)
        possible[:] = np.array(tuple(dealt))[:, None]
    start = Reading(np.ones((players, len(STYLES))), shares(possible))
    kept = reversed(range(len(hand), len(hand) + len(view.reveals)))
    end = reduce(partial(_after, conditions_of(view)), zip(view.reveals, kept, strict=True), start)
    return Reading(styles_from(end.styles[seats], PRIORS), end.holdings[seats])


def _after(conditions: Conditions, before: Reading, turn: tuple[Reveal, int]) -> Reading:
    reveal, others_held = turn
    if not others_held:
        return before
    was_held = before.holdings[np.arange(len(reveal.cards)), :, reveal.cards]
    rest = before.holdings.copy()
    rest[..., reveal.cards] = 0
    rest, losing = shares(rest), _losing(conditions, reveal, others_held + 1)
    one_loses = np.einsum("pstc,psc->pst", losing, rest)
    all_but_one_lose = (1 - SLIP) * TIME_CHANCES * one_loses ** (others_held - 1)
    if_held = np.einsum("pstc,pst->psc", losing, all_but_one_lose) + SLIP / (others_held + 1)
    holdings = rest * if_held
    return Reading(shares(before.styles * was_held * holdings.sum(axis=-1)), shares(holdings))


@lru_cache(maxsize=32)  # every later turn of the deal asks again
def _losing(conditions: Conditions, reveal: Reveal, hand_size: int) -> Floats:
    """The chance that a card loses to the one played, by player, style, the winner's time and card."""
    is_greedy = (np.arange(len(STYLES)) == GREEDY).reshape(-1, 1)
    landing = spots(boards_of((reveal.rows,), conditions), CARDS[None], is_greedy)
    costs = np.take_along_axis(spot_costs(conditions, hand_size), landing, axis=1) + card_costs(conditions)
    # Without whims, the cheaper card always wins, and the lower of two that cost the same.
    disliked = np.where(WHIMSICAL[:, None], costs / UNIT, (costs * float(len(CARDS)) + CARDS) * UNIT)
    speeds = np.exp(np.clip(disliked[:, reveal.cards].T[..., None] - disliked, -20, 20))
    chances: Floats = np.exp(-np.minimum(TIMES[:, None] * speeds[:, :, None], 20))
    return chances
