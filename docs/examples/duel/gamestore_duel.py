"""Duel, a whole game for gamestore in one file.

Two players hold some cards each. In every turn both play one in secret, and the higher card scores a point.
"""

from collections.abc import Mapping
from functools import partial
from typing import TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from gamestore.game import (
    Event,
    Game,
    Move,
    Option,
    Outcome,
    Points,
    Shuffle,
    TurnEnded,
    Viewer,
    Wording,
    withheld,
)

T = TypeVar("T")
Cards: TypeAlias = tuple[int, ...]


class Dealt(Event, frozen=True):
    type = "dealt"
    hands: tuple[Cards, ...]


class Thrust(Move, frozen=True):
    type = "thrust"
    ask = "card"
    card: int

    @property
    def answer(self) -> str:
        return str(self.card)


class Hit(Event, frozen=True):
    type = "hit"
    seat: int
    cards: Cards


DuelEvent: TypeAlias = Dealt | Thrust | Hit | TurnEnded


class State(Struct, frozen=True):
    turns: int
    hands: tuple[Cards, ...] = ()
    played: tuple[int | None, ...] = (None, None)
    scores: tuple[int, ...] = (0, 0)
    turn: int = 0


def put(items: tuple[T, ...], seat: int, item: T) -> tuple[T, ...]:
    return *items[: seat - 1], item, *items[seat:]


def evolve(state: State, event: DuelEvent) -> State:
    match event:
        case Dealt(hands):
            return replace(state, hands=hands)
        case Thrust(seat, card):
            hand = tuple(filter(lambda held: held != card, state.hands[seat - 1]))
            return replace(state, hands=put(state.hands, seat, hand), played=put(state.played, seat, card))
        case Hit(seat):
            return replace(state, scores=put(state.scores, seat, state.scores[seat - 1] + 1))
        case TurnEnded(turn):
            return replace(state, turn=turn, played=(None, None))


def deal(state: State, shuffle: Shuffle) -> tuple[Event, ...]:
    if state.hands:
        return ()
    deck = tuple(map(int, shuffle(1)))
    return (Dealt((deck[: state.turns], deck[state.turns : 2 * state.turns])),)


def moves(state: State, seat: int) -> tuple[Move, ...]:
    is_asked = state.hands and state.played[seat - 1] is None
    return tuple(map(partial(Thrust, seat), state.hands[seat - 1])) if is_asked else ()


def follow(state: State) -> tuple[Event, ...]:
    cards = tuple(filter(None, state.played))
    if len(cards) < 2:
        return ()
    return Hit(cards.index(max(cards)) + 1, cards), TurnEnded(state.turn + 1)


def outcome(state: State) -> Outcome:
    return Outcome(deals=1 if state.hands else 0, turns=state.turn, scores=state.scores, over=state.turn == state.turns)


def points(event: DuelEvent) -> Points | None:
    return Points(event.seat, 1, tuple(map(str, event.cards))) if isinstance(event, Hit) else None


class View(Struct, frozen=True):
    hand: Cards
    scores: tuple[int, ...]


def view(state: State, viewer: Viewer) -> View:
    return View(state.hands[viewer.seat - 1] if state.hands and viewer.seat else (), state.scores)


def disclose(event: DuelEvent, viewer: Viewer) -> Mapping[str, object]:
    match event:
        case Dealt(hands):
            own = {"hand": hands[viewer.seat - 1]} if viewer.seat else {}
            return {"hands": hands} if viewer.everything else own
        case Thrust(seat, card):
            return {"seat": seat, "card": card} if viewer.sees(seat) else {"seat": seat}
        case Hit(seat, cards):
            return {"seat": seat, "cards": cards}
        case TurnEnded(turn):
            return {"turn": turn}
        case _:
            return withheld(event)


def greedy(view: View, moves: tuple[Move, ...], _seed: int) -> Move:
    return moves[view.hand.index(max(view.hand))]


def spaced(numbers: tuple[int, ...]) -> str:
    return " ".join(map(str, numbers))


def draw(view: View, _names: tuple[str, ...]) -> tuple[str, ...]:
    hits = f"Hits: {spaced(view.scores)}"
    return (hits, f"Hand: {spaced(view.hand)}") if view.hand else (hits,)


WORDING: Wording[DuelEvent, View] = Wording(
    title="Duel",
    rules="The higher card scores a point. The most points win.",
    narrate=lambda _view, event, names: (f"{names[event.seat - 1]} hits.",) if isinstance(event, Hit) else (),
    draw=draw,
    prompt=lambda view, _names: (f"Which of {spaced(view.hand)}?",),
    refusal=lambda view, _typed: f"Play one of {spaced(view.hand)}.",
)

DUEL: Game[State, DuelEvent, View] = Game(
    name="duel",
    rules_version=1,
    events=(Dealt, Thrust, Hit, TurnEnded),
    wording=WORDING,
    players=range(2, 3),
    default_seats=("Player 1", "bot:random"),
    options=(Option("turns", "How many cards each player gets.", most=5),),
    with_defaults=lambda given: {"turns": 3, **given},
    cards=lambda _setup: tuple(map(str, range(1, 11))),
    cards_needed=lambda setup: 2 * int(setup.options["turns"]),
    secret_asks=("card",),
    initial=lambda setup: State(int(setup.options["turns"])),
    evolve=evolve,
    moves=moves,
    follow=follow,
    deal=deal,
    outcome=outcome,
    best="most",
    points=points,
    view=view,
    disclose=disclose,
    bots={"greedy": greedy},
)
