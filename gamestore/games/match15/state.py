"""A Match 15 position, and how each event changes it."""

from itertools import repeat
from typing import Literal, TypeAlias, assert_never

from msgspec import Struct
from msgspec.structs import replace

from gamestore.containers import Queue, Stack
from gamestore.game import Setup, TurnEnded
from gamestore.games.match15.cards import DECK, PILE_SIZE, PLAYERS, Card, matching_place, number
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
from gamestore.sequences import put, without

Phase: TypeAlias = Literal["undealt", "popping", "trying", "asking", "discarding", "swapping", "tidying"]


class Choice(Struct, frozen=True, gc=False):
    """A seat's answer, and whether the front of its queue would have matched."""

    seat: int
    would_match: bool
    swapped: bool


class State(Struct, frozen=True):
    deck: Queue[Card]
    stacks: tuple[Stack[Card], ...] = ()
    queues: tuple[Queue[Card], ...] = ()
    table: tuple[Card | None, ...] = ()  # a place is empty between a match and its refill
    held: tuple[Card, ...] = ()
    scores: tuple[int, ...] = (0,) * PLAYERS
    turn: int = 0
    phase: Phase = "undealt"
    choices: tuple[Choice, ...] = ()
    returned: tuple[int, ...] = ()  # the numbers of the cards that everyone saw go to the back of the deck

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return self.turn % PLAYERS + 1


def initial(_setup: Setup) -> State:
    return State(Queue(len(DECK), DECK))


def evolve(state: State, event: Match15Event) -> State:
    match event:
        case CardEnqueued():
            return _enqueued(replace(state, held=without(state.held, event.card)), event)
        case CardPopped():
            card, stack = state.stacks[event.seat - 1].pop()
            return replace(state, stacks=put(state.stacks, event.seat, stack), held=(card,), phase="trying")
        case TurnEnded():
            return replace(state, turn=event.turn, phase="popping")
        case MatchMissed():
            return replace(state, phase="tidying" if event.after_swap else "asking")
        case DiscardChosen():
            return replace(state, phase="discarding", choices=_choices_after(state, swapped=False))
        case SwapChosen():
            return replace(state, phase="swapping", choices=_choices_after(state, swapped=True))
        case CardsSwapped():
            card, queue = state.queues[event.seat - 1].dequeue()
            queues = put(state.queues, event.seat, queue)
            return replace(state, queues=queues, held=(*state.held, card), phase="tidying")
        case MatchMade():
            return replace(
                state,
                table=put(state.table, event.place, None),
                held=(*state.held, event.table_card),
                scores=put(state.scores, event.seat, state.scores[event.seat - 1] + event.points),
                phase="tidying",
            )
        case TableRefilled():
            card, deck = state.deck.dequeue()
            return replace(state, deck=deck, table=put(state.table, event.place, card))
        case CardsDealt():
            return State(
                deck=Queue(len(DECK), event.deck),
                stacks=tuple(map(Stack, repeat(PILE_SIZE), event.stacks)),
                queues=tuple(map(Queue, repeat(PILE_SIZE), event.queues)),
                table=event.table,
                phase="popping",
            )
        case _:
            assert_never(event)


def _choices_after(state: State, swapped: bool) -> tuple[Choice, ...]:
    would_match = matching_place(state.table, state.queues[state.seat - 1].peek()) is not None
    return *state.choices, Choice(state.seat, would_match, swapped)


def _enqueued(state: State, event: CardEnqueued) -> State:
    if event.to == "deck":
        returned = (*state.returned, number(event.card))
        return replace(state, deck=state.deck.enqueue(event.card), returned=returned, phase="tidying")
    queue = state.queues[event.seat - 1].enqueue(event.card)
    return replace(state, queues=put(state.queues, event.seat, queue))
