"""What a viewer may know of a Match 15 position and its events: all but the deck's order."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from gamestore.game import Viewer
from gamestore.games.match15.cards import PLAYERS, TURNS, Card
from gamestore.games.match15.events import CardsDealt, Match15Event
from gamestore.games.match15.state import State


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
    deck: tuple[Card, ...] | None = None  # only for a viewer who may see everything


def view(state: State, viewer: Viewer) -> View:
    return View(
        turn=state.turn,
        round=min(state.turn, TURNS - 1) // PLAYERS + 1,
        playing=None if state.phase in ("undealt", "popping") else state.seat,
        scores=state.scores,
        table=state.table,
        stacks=tuple(map(tuple, state.stacks)),
        queues=tuple(map(tuple, state.queues)),
        held=state.held,
        deck_size=len(state.deck),
        deck=state.deck.items if viewer.everything else None,
    )


def disclose(event: Match15Event, viewer: Viewer) -> Mapping[str, Any]:
    if isinstance(event, CardsDealt) and not viewer.everything:
        return {"stacks": event.stacks, "queues": event.queues, "table": event.table}
    return asdict(event)
