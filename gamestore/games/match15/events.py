"""Everything that can happen in Match 15."""

from typing import Literal, TypeAlias

from gamestore.core.event import Event
from gamestore.game import Move, TurnEnded
from gamestore.games.match15.cards import Card


class CardsDealt(Event, frozen=True):
    type = "cards_dealt"
    stacks: tuple[tuple[Card, ...], ...]  # bottom first
    queues: tuple[tuple[Card, ...], ...]  # front first
    table: tuple[Card, ...]
    deck: tuple[Card, ...]


class CardPopped(Event, frozen=True):
    type = "card_popped"
    seat: int
    card: Card


class MatchMade(Event, frozen=True):
    type = "match_made"
    seat: int
    card: Card
    table_card: Card
    place: int
    points: int


class MatchMissed(Event, frozen=True):
    type = "match_missed"
    seat: int
    card: Card
    after_swap: bool


class DiscardChosen(Move, frozen=True):
    type = "discard_chosen"
    ask = "swap"

    @property
    def answer(self) -> str:
        return "d"


class SwapChosen(Move, frozen=True):
    type = "swap_chosen"
    ask = "swap"

    @property
    def answer(self) -> str:
        return "s"


class CardsSwapped(Event, frozen=True):
    type = "cards_swapped"
    seat: int
    popped: Card
    card: Card  # dequeued, and now in hand


class CardEnqueued(Event, frozen=True):
    type = "card_enqueued"
    seat: int
    card: Card
    to: Literal["deck", "queue"]


class TableRefilled(Event, frozen=True):
    type = "table_refilled"
    place: int
    card: Card


Match15Event: TypeAlias = (
    CardsDealt
    | CardPopped
    | MatchMade
    | MatchMissed
    | DiscardChosen
    | SwapChosen
    | CardsSwapped
    | CardEnqueued
    | TableRefilled
    | TurnEnded
)
