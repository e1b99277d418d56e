"""A Take5 position, and how each event changes it."""

from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from gamestore.game import Setup, TurnEnded
from gamestore.games.take5.board import Board, place
from gamestore.games.take5.events import CardChosen, CardPlaced, CardsDealt, CardsRevealed, RowChosen, Take5Event
from gamestore.games.take5.setup import Settings, settings
from gamestore.sequences import put, without


class Reveal(Struct, frozen=True, gc=False, cache_hash=True):
    """One turn's cards in seat order, and the board that they were chosen for."""

    rows: Board
    cards: tuple[int, ...]


class State(Struct, frozen=True, gc=False):
    settings: Settings
    scores: tuple[int, ...]
    hands: tuple[tuple[int, ...], ...]
    choices: tuple[int | None, ...]  # face down, until all have chosen
    rows: Board = ()
    deal: int = 0
    turn: int = 0
    reveals: tuple[Reveal, ...] = ()  # of this deal only, so a long game's state does not grow
    unplaced: tuple[int, ...] | None = None  # lowest first; None while players are choosing
    chosen_row: int | None = None
    pool: tuple[int, ...] = ()  # the cards that lie face up, during a draft


def initial(setup: Setup) -> State:
    players = setup.players
    return State(settings(setup), scores=(0,) * players, hands=((),) * players, choices=(None,) * players)


def evolve(state: State, event: Take5Event) -> State:
    match event:
        case CardChosen():
            hand = without(state.hands[event.seat - 1], event.card)
            return replace(
                state,
                hands=put(state.hands, event.seat, hand),
                choices=put(state.choices, event.seat, event.card),
            )
        case CardPlaced():
            return replace(
                state,
                rows=place(state.rows, event.row, event.card, event.taken),
                scores=_scores_after(state.scores, event) if event.heads else state.scores,
                unplaced=state.unplaced and state.unplaced[1:],
                chosen_row=None,
            )
        case CardsRevealed():
            return replace(
                state,
                choices=(None,) * len(event.cards),
                reveals=(*state.reveals, Reveal(state.rows, event.cards)),
                unplaced=tuple(sorted(event.cards)),
            )
        case TurnEnded():
            return replace(state, turn=event.turn, unplaced=None)
        case RowChosen():
            return replace(state, chosen_row=event.row)
        case CardsDealt():
            return replace(state, deal=event.deal, hands=event.hands, rows=event.rows, reveals=())
        case _:
            assert_never(event)


def _scores_after(scores: tuple[int, ...], placed: CardPlaced) -> tuple[int, ...]:
    return put(scores, placed.seat, scores[placed.seat - 1] + placed.heads)
