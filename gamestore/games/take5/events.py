"""Everything that can happen in Take5."""

from typing import TypeAlias

from gamestore.core.event import Event
from gamestore.game import Move, TurnEnded


class CardsDealt(Event, frozen=True):
    type = "cards_dealt"
    deal: int
    hands: tuple[tuple[int, ...], ...]
    rows: tuple[tuple[int, ...], ...]


class CardChosen(Move, frozen=True):
    type = "card_chosen"
    ask = "card"
    card: int

    @property
    def answer(self) -> str:
        return str(self.card)


class CardsRevealed(Event, frozen=True):
    type = "cards_revealed"
    cards: tuple[int, ...]  # in seat order


class RowChosen(Move, frozen=True):
    type = "row_chosen"
    ask = "row"
    row: int

    @property
    def answer(self) -> str:
        return str(self.row)


class CardPlaced(Event, frozen=True):
    type = "card_placed"
    seat: int
    card: int
    row: int
    taken: tuple[int, ...]
    heads: int


class DraftOpened(Event, frozen=True):
    type = "draft_opened"
    deal: int
    cards: tuple[int, ...]


class CardPicked(Move, frozen=True):
    type = "card_picked"
    ask = "pick"
    card: int

    @property
    def answer(self) -> str:
        return str(self.card)


Take5Event: TypeAlias = CardsDealt | CardChosen | CardsRevealed | RowChosen | CardPlaced | TurnEnded
LogicEvent: TypeAlias = Take5Event | DraftOpened | CardPicked
