"""What a viewer may know of a Match 15 position and its events: all but the deck's order."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

from msgspec import Struct

from gamestore.game import TurnEnded, Viewer, withheld
from gamestore.games.match15.cards import PLAYERS, TURNS, Card
from gamestore.games.match15.events import (
    CardEnqueued,
    CardPopped,
    CardsDealt,
    CardsSwapped,
    DiscardChosen,
    Match15Event,
    MatchMade,
    MatchMissed,
    SwapChosen,
    TableRefilled,
)
from gamestore.games.match15.state import Choice, State

_cards = attrgetter("items")


class View(Struct, frozen=True, kw_only=True, omit_defaults=True):
    turn: int
    round: int
    playing: int | None  # the seat whose turn is under way
    scores: tuple[int, ...]
    table: tuple[Card | None, ...]
    stacks: tuple[tuple[Card, ...], ...]  # bottom first
    queues: tuple[tuple[Card, ...], ...]  # front first
    held: tuple[Card, ...]
    deck_size: int
    returned: tuple[int, ...]  # the numbers of the cards put back so far, in that order
    choices: tuple[Choice, ...]
    deck: tuple[Card, ...] | None = None  # only for a viewer who may see everything


def view(state: State, viewer: Viewer) -> View:
    return View(
        turn=state.turn,
        round=min(state.turn, TURNS - 1) // PLAYERS + 1,
        playing=None if state.phase in ("undealt", "popping") else state.seat,
        scores=state.scores,
        table=state.table,
        stacks=tuple(map(_cards, state.stacks)),
        queues=tuple(map(_cards, state.queues)),
        held=state.held,
        deck_size=len(state.deck),
        returned=state.returned,
        choices=state.choices,
        deck=state.deck.items if viewer.everything else None,
    )


def disclose(event: Match15Event, viewer: Viewer) -> Mapping[str, Any]:
    match event:
        case CardsDealt(stacks, queues, table, deck):
            face_up = {"stacks": stacks, "queues": queues, "table": table}
            return {**face_up, "deck": deck} if viewer.everything else face_up
        case CardPopped(seat, card):
            return {"seat": seat, "card": card}
        case MatchMade(seat, card, table_card, place, points):
            return {"seat": seat, "card": card, "table_card": table_card, "place": place, "points": points}
        case MatchMissed(seat, card, after_swap):
            return {"seat": seat, "card": card, "after_swap": after_swap}
        case DiscardChosen(seat) | SwapChosen(seat):
            return {"seat": seat}
        case CardsSwapped(seat, popped, card):
            return {"seat": seat, "popped": popped, "card": card}
        case CardEnqueued(seat, card, to):
            return {"seat": seat, "card": card, "to": to}
        case TableRefilled(place, card):
            return {"place": place, "card": card}
        case TurnEnded(turn):
            return {"turn": turn}
        case _:
            return withheld(event)
