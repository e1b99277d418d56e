"""What may happen next in Match 15."""

from itertools import filterfalse
from typing import assert_never

from more_itertools import first, sliced

from gamestore.core.event import Event
from gamestore.game import Move, Outcome, Points, Shuffle, TurnEnded
from gamestore.games.match15.cards import MATCH, PILE_SIZE, PLAYERS, TABLE_SIZE, TURNS, Card, matching_place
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
from gamestore.games.match15.state import State
from gamestore.sequences import among
from gamestore.text import listed


def moves(state: State, seat: int) -> tuple[Move, ...]:
    return (DiscardChosen(seat), SwapChosen(seat)) if state.phase == "asking" and seat == state.seat else ()


def follow(state: State) -> tuple[Event, ...]:
    seat = state.seat
    match state.phase:
        case "popping":
            return (CardPopped(seat, state.stacks[seat - 1].peek()),) if state.turn < TURNS else ()
        case "trying":
            return _match(state, state.held[0]) or (MatchMissed(seat, state.held[0], after_swap=False),)
        case "discarding":
            return _discard(state, state.held[0])
        case "swapping":
            popped, card = state.held[0], state.queues[seat - 1].peek()
            swap = (CardsSwapped(seat, popped, card), CardEnqueued(seat, popped, "queue"))
            miss = (MatchMissed(seat, card, after_swap=True), *_discard(state, card))
            return swap + (_match(state, card) or miss)
        case "undealt" | "asking" | "tidying":
            return ()
        case _:
            assert_never(state.phase)


def deal(state: State, shuffle: Shuffle) -> tuple[Event, ...]:
    if state.phase != "undealt":
        return ()
    deck, in_piles = shuffle(1), 2 * PLAYERS * PILE_SIZE
    piles, rest = tuple(sliced(deck[:in_piles], PILE_SIZE)), deck[in_piles:]
    return (CardsDealt(stacks=piles[::2], queues=piles[1::2], table=rest[:TABLE_SIZE], deck=rest[TABLE_SIZE:]),)


def outcome(state: State) -> Outcome:
    return Outcome(int(state.phase != "undealt"), state.turn, state.scores, over=state.turn == TURNS)


def points(event: Match15Event) -> Points | None:
    if isinstance(event, MatchMade):
        return Points(event.seat, event.points, (event.card, event.table_card))
    return None


def why_impossible(points: tuple[int, ...]) -> str | None:
    possible = range(0, MATCH * TURNS // PLAYERS + 1, MATCH)
    wrong = first(filterfalse(among(possible), points), None)
    return None if wrong is None else f"a player scores {listed(possible, 'or')}, never {wrong}"


def why_impossible_totals(points: tuple[int, ...]) -> str | None:
    wrong = first(filter(lambda total: total < 0 or total % MATCH, points), None)
    return None if wrong is None else f"a player scores {MATCH} at a time, so never has {wrong}"


def _match(state: State, card: Card) -> tuple[Event, ...]:
    """The rest of the turn if the card makes 15, and otherwise nothing."""
    place = matching_place(state.table, card)
    if place is None or (table_card := state.table[place - 1]) is None:
        return ()
    return (
        MatchMade(state.seat, card, table_card, place, MATCH),
        CardEnqueued(state.seat, card, "deck"),
        CardEnqueued(state.seat, table_card, "deck"),
        TableRefilled(place, state.deck.peek()),
        TurnEnded(state.turn + 1),
    )


def _discard(state: State, card: Card) -> tuple[Event, ...]:
    return CardEnqueued(state.seat, card, "deck"), TurnEnded(state.turn + 1)
