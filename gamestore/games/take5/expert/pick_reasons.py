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
    card = int(pick.name)
    if virtue := _virtue(view, card):
        return f"{card} {virtue}."
    return f"Of the cards that are left, {card} goes as well as any with your hand."


def _fault(view: View, worse: Estimate, better: Estimate) -> Reason | None:
    more = worse.expected - better.expected
    if round(more, 1) <= 0:
        return None
    card, rival = int(worse.name), int(better.name)
    if drawback := _drawback(view, card, rival):
        idea = drawback
    elif len(view.hand or ()) == HAND_SIZE - 1:
        idea = "your last pick also decides which cards can start the rows"
    elif (virtue := _virtue(view, rival)) and not _virtue(view, card):
        idea = f"{rival} {virtue}"
    elif rival > card and not view.professional:
        idea = "a higher card is less often too low for every row"
    else:
        idea = f"the hands that you can still pick around {rival} play better"
    return Reason("weak pick", f"Pick {rival} rather than {card}: {idea}. That saves about {more:.1f} heads.")


def _virtue(view: View, card: int) -> str:
    """A clause that follows the card's name. Under Professional it is a middling card that can fit nowhere."""
    if neighbour := find(lambda held: abs(held - card) == 1, view.hand or ()):
        return f"is next to your {neighbour}, so nobody can slip in between the two"
    if EDGE < card / view.highest_card <= 1 - EDGE and not view.professional:
        return "is neither very low nor very high, so it usually finds a place"
    return ""


def _drawback(view: View, card: int, rival: int) -> str:
    """One that the rival does not share."""
    if card <= EDGE * view.highest_card < rival and not view.professional:
        return "a very low card seldom fits a row, and so has to take one"
    if heads(card) >= HEAVY > heads(rival):
        return f"the {heads(card)} heads on {card} go into a row that you may have to take"
    if card > (1 - EDGE) * view.highest_card >= rival:
        return "a very high card is placed late in a turn, so it is often the sixth"
    return ""
