"""Why one card of a draft is better to hold than another."""

from collections.abc import Iterable
from functools import partial

from gamestore.game import Appraisal
from gamestore.games.appraising.ranking import Coach, Estimate, Reason, ranked
from gamestore.games.take5.board import HAND_SIZE, heads
from gamestore.games.take5.view import View
from gamestore.sequences import find

EDGE = 0.15  # the share of the deck, at each end, whose cards are very low or very high
HEAVY = 3  # heads on one card


def explained_picks(view: View, picks: Iterable[Estimate]) -> tuple[Appraisal, ...]:
    return ranked(picks, Coach("fewest", partial(_merit, view), partial(_fault, view)))


def _merit(view: View, pick: Estimate) -> str:
    card, hand = int(pick.name), view.hand or ()
    if neighbour := find(lambda held: abs(held - card) == 1, hand):
        return f"{card} is next to your {neighbour}, so nobody can slip in between the two."
    if EDGE < card / view.highest_card <= 1 - EDGE:
        return f"{card} is neither very low nor very high, so it usually finds a place."
    return f"Of the cards that are left, {card} goes as well as any with your hand."


def _fault(view: View, worse: Estimate, better: Estimate) -> Reason | None:
    more = worse.expected - better.expected
    if round(more, 1) <= 0:
        return None
    card = int(worse.name)
    if drawback := _drawback(view, card, int(better.name)):
        idea = f"Leave {card} where it is: {drawback}."
    elif len(view.hand or ()) == HAND_SIZE - 1:
        idea = f"Your last pick also decides which cards can start the rows, and {better.name} does better there."
    else:
        idea = _merit(view, better)
    return Reason("weak pick", f"{idea} Holding {card} costs about {more:.1f} heads more than {better.name}.")


def _drawback(view: View, card: int, rival: int) -> str:
    """One that the rival does not share."""
    if card <= EDGE * view.highest_card < rival and not view.professional:
        return "a very low card seldom fits a row, and so has to take one"
    if heads(card) >= HEAVY > heads(rival):
        return f"its {heads(card)} heads go into a row that you may have to take"
    if card > (1 - EDGE) * view.highest_card >= rival:
        return "a very high card is placed late in a turn, so it is often the sixth"
    return ""
