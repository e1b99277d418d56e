"""What may happen next in Take5."""

from functools import lru_cache
from itertools import repeat

from more_itertools import sliced

from gamestore.core.event import Event
from gamestore.game import Move, Outcome, Points, Shuffle, TurnEnded
from gamestore.games.take5.board import HAND_SIZE, ROWS, Board, cards_taken, lowest_row, total_heads
from gamestore.games.take5.events import CardChosen, CardPlaced, CardsDealt, CardsRevealed, RowChosen, Take5Event
from gamestore.games.take5.setup import Settings
from gamestore.games.take5.state import State
from gamestore.sequences import places


def moves(state: State, seat: int) -> tuple[Move, ...]:
    if state.unplaced is None:
        has_chosen = state.choices[seat - 1] is not None
        return () if has_chosen else _card_choices(seat, state.hands[seat - 1])
    if state.unplaced and _owner(state, state.unplaced[0]) == seat and not _row_due(state, state.unplaced[0]):
        return tuple(map(RowChosen, repeat(seat), places(state.rows)))
    return ()


def follow(state: State) -> tuple[Event, ...]:
    if state.unplaced is None:
        return () if None in state.choices else (CardsRevealed(tuple(filter(None, state.choices))),)
    if not state.unplaced:
        return (TurnEnded(state.turn + 1),)
    card = state.unplaced[0]
    row = _row_due(state, card)
    if row is None:
        return ()
    taken = cards_taken(state.rows, row, card, state.settings.row_for)
    return (CardPlaced(_owner(state, card), card, row, taken, total_heads(taken)),)


def deal(state: State, shuffle: Shuffle) -> tuple[Event, ...]:
    if not is_deal_due(state):
        return ()
    deck = tuple(map(int, shuffle(state.deal + 1)))
    in_hands = HAND_SIZE * len(state.hands)
    hands = map(sorted, sliced(deck[:in_hands], HAND_SIZE))
    rows = sliced(deck[in_hands : in_hands + ROWS], 1)
    return (CardsDealt(state.deal + 1, tuple(map(tuple, hands)), tuple(rows)),)


def outcome(state: State) -> Outcome:
    return Outcome(state.deal, state.turn, state.scores, _is_over(state))


def points(event: Take5Event) -> Points | None:
    if isinstance(event, CardPlaced) and event.taken:
        return Points(event.seat, event.heads, tuple(map(str, event.taken)))
    return None


def is_deal_due(state: State) -> bool:
    return _between_deals(state) and not _is_over(state)


def row_for_low_card(settings: Settings, board: Board) -> int | None:
    """None when the player chooses."""
    return lowest_row(board) if settings.rules == "simple" else None


def _row_due(state: State, card: int) -> int | None:
    """The row that a card goes to, or None while that is its player's choice."""
    settings = state.settings
    return settings.row_for(state.rows, card) or state.chosen_row or row_for_low_card(settings, state.rows)


def _owner(state: State, revealed_card: int) -> int:
    return state.reveals[-1].cards.index(revealed_card) + 1


def _between_deals(state: State) -> bool:
    return state.turn == state.deal * HAND_SIZE


def _is_over(state: State) -> bool:
    return _between_deals(state) and state.settings.end_after(state.deal, state.scores)


@lru_cache(maxsize=256)  # they are asked for again after each of the other seats' choices
def _card_choices(seat: int, hand: tuple[int, ...]) -> tuple[Move, ...]:
    return tuple(map(CardChosen, repeat(seat), hand))
