"""The expert's playouts, cut short and with no thought for the scores: how the levels below it answer."""

from gamestore.games.appraising.sampling import bits_for
from gamestore.games.match15.cards import PLAYERS
from gamestore.games.match15.expert.guessing import guess
from gamestore.games.match15.expert.playouts import plans_for, play_out
from gamestore.games.match15.view import View

GUESSES = 100


def gain_from_swapping(view: View, turns: int) -> int:
    """How many more matches the best plan for the chooser's next turns makes, over all guesses, if it swaps now."""
    guesses = guess(bits_for(view.table, view.stacks, view.queues, view.held), view, GUESSES)
    matches = play_out(view, plans_for(view, turns), guesses).matches[view.turn % PLAYERS]
    discarding, swapping = matches.sum(axis=1).reshape(2, -1).max(axis=1)
    return int(swapping - discarding)
