"""The expert's playouts, cut short and with no thought for the scores: how the levels below it pick a card."""

import numpy as np

from gamestore.games.appraising.sampling import bits_for
from gamestore.games.take5.board import discomfort
from gamestore.games.take5.expert.boards import boards_of
from gamestore.games.take5.expert.conditions import conditions_of
from gamestore.games.take5.expert.guessing import guess
from gamestore.games.take5.expert.playouts import play_out
from gamestore.games.take5.expert.reading import read
from gamestore.games.take5.view import View


def safest_card(view: View, turns: int, deals: int) -> int:
    """The card that takes the fewest heads in these turns of so many guessed deals, or of equals the safest now."""
    hand = view.hand or ()
    guesses = guess(bits_for(view.rows, hand), view, read(view), deals)
    boards = boards_of((view.rows,), conditions_of(view))
    playouts = play_out(conditions_of(view), boards, guesses, np.array(hand, np.uint8)[:, None], turns)
    heads = dict(zip(hand, playouts.heads[0].sum(axis=1).tolist(), strict=True))
    return min(hand, key=lambda card: (heads[card], discomfort(view.rows, card, view.row_for)))
