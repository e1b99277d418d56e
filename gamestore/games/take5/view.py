"""What a viewer may know of a Take5 position and its events."""

from bisect import bisect_left
from collections.abc import Mapping
from functools import lru_cache, partial
from itertools import chain
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from gamestore.game import TurnEnded, Viewer, withheld
from gamestore.games.take5.board import Board, RowFor, cards_taken, cheapest_row, total_heads
from gamestore.games.take5.events import CardChosen, CardPlaced, CardsDealt, CardsRevealed, RowChosen, Take5Event
from gamestore.games.take5.rules import row_for_low_card
from gamestore.games.take5.setup import PLACEMENTS, Settings, highest_card
from gamestore.games.take5.state import Reveal, State


class Prospect(Struct, frozen=True, omit_defaults=True, gc=False):
    """Where a card would go on the present board, and what that would cost."""

    card: int
    row: int | None  # None when the player would choose; `heads` is then the cheapest row's
    heads: int
    too_low: bool  # it fits in no row
    left: bool = False  # it fits at the left end, as only Professional allows


class View(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    rules: Literal["simple", "official"]
    highest_card: int
    last_deal: int  # the game ends with this deal, or with the one in which a score reaches `target`
    target: int | None
    deal: int
    turn: int
    scores: tuple[int, ...]
    rows: Board
    row_heads: tuple[int, ...]
    seen: tuple[int, ...]
    reveals: tuple[Reveal, ...]
    unplaced: tuple[int, ...]
    chosen: tuple[bool, ...]
    professional: bool = False
    # Only under Logic, where everyone sees every pick.
    pool: tuple[int, ...] = ()  # the cards that lie face up, during the draft
    picker: int | None = None
    open_hands: tuple[tuple[int, ...], ...] | None = None  # each seat's cards that have not been revealed
    # One seat's own.
    seat: int | None = None
    hand: tuple[int, ...] | None = None
    choice: int | None = None
    prospects: tuple[Prospect, ...] | None = None
    # Only for a viewer who may see everything.
    hands: tuple[tuple[int, ...], ...] | None = None
    choices: tuple[int | None, ...] | None = None

    @property
    def row_for(self) -> RowFor:
        return PLACEMENTS[self.professional]


def view(state: State, viewer: Viewer) -> View:
    shown, seat = _public_view(state), viewer.seat
    if seat:
        hand = state.hands[seat - 1]
        prospects = _prospects(state.settings, state.rows, hand)
        shown = replace(shown, seat=seat, hand=hand, choice=state.choices[seat - 1], prospects=prospects)
    return replace(shown, hands=state.hands, choices=state.choices) if viewer.everything else shown


def disclose(event: Take5Event, viewer: Viewer) -> Mapping[str, Any]:
    match event:
        case CardChosen(seat, card):
            return {"seat": seat, "card": card} if viewer.sees(seat) else {"seat": seat}
        case CardPlaced(seat, card, row, taken, heads):
            return {"seat": seat, "card": card, "row": row, "taken": taken, "heads": heads}
        case CardsRevealed(cards):
            return {"cards": cards}
        case TurnEnded(turn):
            return {"turn": turn}
        case RowChosen(seat, row):
            return {"seat": seat, "row": row}
        case CardsDealt(deal, hands, rows):
            if viewer.everything:
                return {"deal": deal, "hands": hands, "rows": rows}
            own = {"hand": hands[viewer.seat - 1]} if viewer.seat else {}
            return {"deal": deal, "rows": rows, **own}
        case _:
            return withheld(event)


@lru_cache(maxsize=1024)  # every seat's view starts from it
def _public_view(state: State) -> View:
    settings = state.settings
    return View(
        rules=settings.rules,
        highest_card=highest_card(len(state.hands), settings.tactics or settings.logic),
        last_deal=settings.deals,
        target=settings.target,
        deal=state.deal,
        turn=state.turn,
        scores=state.scores,
        rows=state.rows,
        row_heads=tuple(map(total_heads, state.rows)),
        seen=_seen(state.reveals[0].rows if state.reveals else state.rows, state.reveals),
        reveals=state.reveals,
        unplaced=state.unplaced or (),
        chosen=tuple(map(bool, state.choices)),
        professional=settings.professional,
    )


@lru_cache(maxsize=1024)
def _seen(starting_rows: Board, reveals: tuple[Reveal, ...]) -> tuple[int, ...]:
    return tuple(sorted(chain(*starting_rows, *map(lambda reveal: reveal.cards, reveals))))


@lru_cache(maxsize=4096)  # a server sends a seat the same ones after each of the others' choices
def _prospects(settings: Settings, board: Board, hand: tuple[int, ...]) -> tuple[Prospect, ...]:
    if not board:
        return ()
    if settings.professional:
        return tuple(map(partial(_prospect, settings, board), hand))
    ends, landings = _landings(settings, board)
    return tuple(map(lambda card: replace(landings[bisect_left(ends, card)], card=card), hand))


@lru_cache(maxsize=1024)
def _landings(settings: Settings, board: Board) -> tuple[tuple[int, ...], tuple[Prospect, ...]]:
    """The rows' ends, rising, and the prospect of a card below them all or just above each. Its neighbours share it."""
    ends = tuple(sorted(map(max, board)))
    return ends, tuple(map(lambda end: _prospect(settings, board, end + 1), (-1, *ends)))


def _prospect(settings: Settings, board: Board, card: int) -> Prospect:
    fitting_row = settings.row_for(board, card)
    row = fitting_row or row_for_low_card(settings, board)
    taken = cards_taken(board, row or cheapest_row(board), card, settings.row_for)
    left = fitting_row is not None and card < board[fitting_row - 1][0]
    return Prospect(card, row, total_heads(taken), too_low=fitting_row is None, left=left)
