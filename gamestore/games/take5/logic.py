"""The Logic variant: hands are picked from cards that lie face up. Once they are full, the usual rules take over."""

from collections.abc import Mapping
from itertools import repeat
from typing import Any

from more_itertools import sliced
from msgspec.structs import asdict, replace

from gamestore.core.event import Event
from gamestore.game import Move, Shuffle, Viewer
from gamestore.games.take5 import rules
from gamestore.games.take5 import state as usual_state
from gamestore.games.take5 import view as usual_view
from gamestore.games.take5.board import ROWS
from gamestore.games.take5.events import CardPicked, CardsDealt, DraftOpened, LogicEvent
from gamestore.games.take5.setup import highest_card
from gamestore.games.take5.state import State
from gamestore.sequences import put, without


def deal(state: State, _shuffle: Shuffle) -> tuple[Event, ...]:
    cards = range(1, highest_card(len(state.hands), tactics=True) + 1)
    return (DraftOpened(state.deal + 1, tuple(cards)),) if rules.is_deal_due(state) else ()


def moves(state: State, seat: int) -> tuple[Move, ...]:
    if not state.pool:
        return rules.moves(state, seat)
    return tuple(map(CardPicked, repeat(seat), state.pool)) if seat == _picker(state) else ()


def follow(state: State) -> tuple[Event, ...]:
    if len(state.pool) == ROWS:
        return (CardsDealt(state.deal, state.hands, tuple(sliced(state.pool, 1))),)
    return rules.follow(state)


def evolve(state: State, event: LogicEvent) -> State:
    match event:
        case DraftOpened():
            return replace(state, deal=event.deal, pool=event.cards, rows=(), reveals=())
        case CardPicked(seat, card):
            hand = tuple(sorted((*state.hands[seat - 1], card)))
            return replace(state, hands=put(state.hands, seat, hand), pool=without(state.pool, card))
        case CardsDealt():
            return replace(usual_state.evolve(state, event), pool=())
        case _:
            return usual_state.evolve(state, event)


def view(state: State, viewer: Viewer) -> usual_view.View:
    open_hands = tuple(map(_unrevealed, state.hands, state.choices))
    return replace(usual_view.view(state, viewer), pool=state.pool, picker=_picker(state), open_hands=open_hands)


def disclose(event: LogicEvent, viewer: Viewer) -> Mapping[str, Any]:
    return asdict(event) if isinstance(event, DraftOpened | CardPicked) else usual_view.disclose(event, viewer)


def _picker(state: State) -> int | None:
    """Seat 1 picks first in deal 1, seat 2 in deal 2, and so on round."""
    picks = sum(map(len, state.hands))
    return (state.deal - 1 + picks) % len(state.hands) + 1 if len(state.pool) > ROWS else None


def _unrevealed(hand: tuple[int, ...], choice: int | None) -> tuple[int, ...]:
    """A face-down card still counts as held, or the others could tell which it is."""
    return tuple(sorted((*hand, choice))) if choice else hand
