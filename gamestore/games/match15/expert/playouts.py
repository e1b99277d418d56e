"""Play guessed games to their end.

A plan has an answer for this turn, and says on which later turns the chooser swaps even without a match, to bring
a better card to the front of its queue. On those later turns it always swaps for a match.
"""

from functools import partial, reduce
from itertools import product

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from gamestore.games.match15.cards import MATCH, PILE_SIZE, PLAYERS, TABLE_SIZE, TURNS, Card, number
from gamestore.games.match15.expert.guessing import Guesses, Mask, Numbers
from gamestore.games.match15.view import View
from gamestore.sequences import put

PLACES = np.arange(TABLE_SIZE, dtype=np.int8).reshape(-1, 1, 1)


class Playouts(Struct, frozen=True):
    """The last two axes are the plan and the guess."""

    table: Numbers
    queues: tuple[Numbers, ...]
    deck: Numbers  # front first
    matches: tuple[Numbers, ...]  # by seat, from here on
    unasked: Mask  # the chooser has had no further choice yet
    due: Numbers  # its matches until then


def play_out(view: View, plans: Mask, guesses: Guesses) -> Playouts:
    """`plans` is by plan and own turn. Play stops where they do."""
    nothing = np.zeros((len(plans), guesses.decks.shape[1]), np.int8)
    start = Playouts(
        table=_numbers(tuple(filter(None, view.table))) + nothing,
        queues=tuple(map(_numbers, view.queues)),
        deck=guesses.decks[:, None] + nothing,
        matches=(nothing,) * PLAYERS,
        unasked=nothing == 0,
        due=nothing,
    )
    turns = range(view.turn, TURNS)[: PLAYERS * plans.shape[1]]
    return reduce(partial(_turn, view, plans.T[..., None], guesses), turns, start)


def plans_for(view: View, most_turns: int = PILE_SIZE) -> Mask:
    """Every plan for the chooser's next turns. The first half start with a discard."""
    own_turns = range(view.turn, TURNS, PLAYERS)[:most_turns]
    return np.array(tuple(product((False, True), repeat=len(own_turns))))


def popped_on(view: View, turn: int) -> int:
    return number(view.held[0] if turn == view.turn else view.stacks[turn % PLAYERS][PILE_SIZE - 1 - turn // PLAYERS])


def _turn(view: View, plans: Mask, guesses: Guesses, now: Playouts, turn: int) -> Playouts:
    player, popped = turn % PLAYERS, np.int8(popped_on(view, turn))
    queue, is_own = now.queues[player], player == view.turn % PLAYERS
    would_match = (now.table + queue[0] == MATCH).any(axis=0)
    if is_own:
        wants_swap = plans[(turn - view.turn) // PLAYERS] | (would_match & (turn > view.turn))
    else:
        wants_swap = (would_match & guesses.swaps_for_a_match[turn]) | (~would_match & guesses.swaps_otherwise[turn])
    asked = (now.table + popped != MATCH).all(axis=0)
    swaps = _ones(asked & wants_swap)
    tried = popped + swaps * (queue[0] - popped)
    rotated = np.concatenate((queue[1:], np.full_like(queue[:1], popped)))

    place = (PLACES + _ones(now.table + tried != MATCH) * np.int8(TABLE_SIZE)).min(axis=0)
    matched = _ones(place < TABLE_SIZE)
    unasked = now.unasked & ~asked if is_own and turn > view.turn else now.unasked
    return Playouts(
        table=now.table + _ones(place == PLACES) * (now.deck[0] - now.table),
        queues=put(now.queues, player + 1, queue + swaps * (rotated - queue)),
        deck=_deck_after(now.deck, tried, matched, TURNS - turn),
        matches=put(now.matches, player + 1, now.matches[player] + matched),
        unasked=unasked,
        due=now.due + matched * _ones(unasked) if is_own else now.due,
    )


def _deck_after(deck: Numbers, tried: Numbers, matched: Numbers, turns_left: int) -> Numbers:
    """The card that was tried goes to the back. After a match its partner follows, and the front card leaves."""
    longer = np.concatenate((deck, (tried, np.int8(MATCH) - tried)))[: turns_left + 1]  # none deeper is ever drawn
    after: Numbers = longer[:-1] + matched * (longer[1:] - longer[:-1])
    return after


def _ones(mask: NDArray[np.bool_] | np.bool_) -> Numbers:
    return np.asarray(mask).view(np.int8)


def _numbers(cards: tuple[Card, ...]) -> Numbers:
    return np.fromiter(map(number, cards), np.int8).reshape(-1, 1, 1)
