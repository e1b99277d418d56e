"""Why to swap or to discard, told by the cards that are face up."""

from collections.abc import Iterable
from functools import partial
from itertools import chain

from gamestore.game import Appraisal
from gamestore.games.appraising.ranking import Coach, Estimate, Reason, ranked
from gamestore.games.match15.cards import MATCH, PLAYERS, TURNS, Card, matching_place, number
from gamestore.games.match15.view import View
from gamestore.sequences import find, put

NOTABLE_POINTS = 0.5


class Figures(Estimate, frozen=True, kw_only=True):
    others_points: float  # for each opponent


def explained(view: View, figures: Iterable[Figures]) -> tuple[Appraisal, ...]:
    return ranked(figures, Coach("most", partial(_merit, view), partial(_fault, view)))


def _merit(view: View, figures: Figures) -> str:
    is_swap = figures.move.answer == "s"
    if partner := _partner(view, _queue(view)[0]):
        return _match(view, partner) if is_swap else _wait(view, partner)
    return _move_on(view) if is_swap else _hold(view)


def _fault(view: View, worse: Figures, better: Figures) -> Reason | None:
    """It gives a difference, since the table of moves has each one's own points."""
    own, given = better.expected - worse.expected, worse.others_points - better.others_points
    if max(own, given) < NOTABLE_POINTS or own + given < 0:
        return None
    if own < given:
        return Reason("helped the others", f"{_denial(view, better)} After {worse.name}, they make more matches.")
    match_kind = "missed match" if better.move.answer == "s" else "hasty match"
    kind = match_kind if _partner(view, _queue(view)[0]) else "queue order"
    return Reason(kind, f"{_merit(view, better)} By the end, {worse.name} makes about {own:.1f} points fewer.")


def _match(view: View, partner: Card) -> str:
    return f"Swap for the match: {_queue(view)[0]}, at the front of your queue, makes 15 with {partner} on the table."


def _wait(view: View, partner: Card) -> str:
    front = _queue(view)[0]
    if twin := find(lambda card: number(card) == number(front), view.stacks[view.turn % PLAYERS]):
        return f"Leave {partner} on the table: {twin} in your stack can match it later, without using up {front}."
    return f"The match can wait: {front} stays at the front of your queue, and {partner} stays on the table for now."


def _move_on(view: View) -> str:
    front, *behind = _queue(view)
    if not _turns_left(view):
        return f"Neither {view.held[0]} nor {front} matches, and this is your last turn."
    if useful := find(partial(_partner, view), behind[: _turns_left(view)]):
        nearer = "to the front" if useful == behind[0] else "nearer the front"
        return f"Move your queue on: a swap brings {useful} {nearer}, and it makes 15 with {_partner(view, useful)}."
    return f"Move your queue on: {front} matches nothing on the table, and a swap gives {behind[0]} its turn."


def _hold(view: View) -> str:
    front = _queue(view)[0]
    if not _turns_left(view):
        return _move_on(view)
    if number(front) == 1:  # no card makes 15 with it
        return f"Do not move your queue on yet: {front} matches nothing, and {_queue(view)[1]} is better played later."
    return f"Keep {front} at the front of your queue: it scores if a card numbered {MATCH - number(front)} turns up."


def _denial(view: View, better: Figures) -> str:
    front, is_swap = _queue(view)[0], better.move.answer == "s"
    partner = _partner(view, front)
    if partner is None:
        returned = view.held[0] if is_swap else front
        return f"Mind what goes back into the deck: {returned} can come round to the table, where the others want it."
    if not is_swap:
        return f"Leave the table as it is: matching {partner} turns up a new card for the others."
    theirs = chain(*put(view.stacks, view.turn % PLAYERS + 1, ()), *put(view.queues, view.turn % PLAYERS + 1, ()))
    if rival := find(lambda card: number(card) == number(front), theirs):
        return f"Take {partner} with your {front} before someone else does: their {rival} makes 15 with it too."
    return f"Match {partner} with your {front} now, which changes the table for the others."


def _queue(view: View) -> tuple[Card, ...]:
    return view.queues[view.turn % PLAYERS]


def _partner(view: View, card: Card) -> Card | None:
    place = matching_place(view.table, card)
    return view.table[place - 1] if place else None


def _turns_left(view: View) -> int:
    """The chooser's own, after this one."""
    return (TURNS - 1 - view.turn) // PLAYERS
