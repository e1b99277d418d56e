"""Duel, a whole game in one file, which the source knows nothing of.

Two players hold some cards each. In every turn both play one in secret, and the higher card scores a point.
Run as a program, this is `gamestore` with Duel in its list.
"""

from msgspec import Struct
from msgspec.structs import replace

from gamestore.core.event import Event
from gamestore.game import Game, Move, Option, Outcome, Points, TurnEnded, Wording, withheld
from gamestore.games import GAMES
from gamestore.sequences import put, without


class Dealt(Event, frozen=True):
    type = "dealt"
    hands: tuple[tuple[int, ...], ...]


class Thrust(Move, frozen=True):
    type = "thrust"
    ask = "card"
    card: int

    @property
    def answer(self):
        return str(self.card)


class Hit(Event, frozen=True):
    type = "hit"
    seat: int
    cards: tuple[int, ...]


class State(Struct, frozen=True):
    turns: int
    hands: tuple = ()
    played: tuple = (None, None)
    scores: tuple = (0, 0)
    turn: int = 0


class View(Struct, frozen=True):
    hand: tuple
    scores: tuple


def evolve(state, event):
    match event:
        case Dealt(hands):
            return replace(state, hands=hands)
        case Thrust(seat, card):
            hands = put(state.hands, seat, without(state.hands[seat - 1], card))
            return replace(state, hands=hands, played=put(state.played, seat, card))
        case Hit(seat):
            return replace(state, scores=put(state.scores, seat, state.scores[seat - 1] + 1))
        case TurnEnded(turn):
            return replace(state, turn=turn, played=(None, None))


def moves(state, seat):
    is_asked = state.hands and state.played[seat - 1] is None
    return tuple(Thrust(seat, card) for card in state.hands[seat - 1]) if is_asked else ()


def follow(state):
    if None in state.played:
        return ()
    return Hit(state.played.index(max(state.played)) + 1, state.played), TurnEnded(state.turn + 1)


def deal(state, shuffle):
    if state.hands:
        return ()
    deck = tuple(map(int, shuffle(1)))
    return (Dealt((deck[: state.turns], deck[state.turns : 2 * state.turns])),)


def view(state, viewer):
    return View(state.hands[viewer.seat - 1] if state.hands and viewer.seat else (), state.scores)


def disclose(event, viewer):
    match event:
        case Dealt(hands) if viewer.everything:
            return {"hands": hands}
        case Dealt(hands):
            return {"hand": hands[viewer.seat - 1]} if viewer.seat else {}
        case Thrust(seat, card):
            return {"seat": seat, "card": card} if viewer.sees(seat) else {"seat": seat}
        case Hit(seat, cards):
            return {"seat": seat, "cards": cards}
        case TurnEnded(turn):
            return {"turn": turn}
        case _:
            return withheld(event)


DUEL = Game(
    name="duel",
    rules_version=1,
    events=(Dealt, Thrust, Hit, TurnEnded),
    wording=Wording(
        title="Duel",
        rules="The higher card scores a point. The most points win.",
        narrate=lambda _, event, names: (f"{names[event.seat - 1]} hits.",) if isinstance(event, Hit) else (),
        draw=lambda view, _: (f"Hits: {view.scores}",),
        prompt=lambda view, _: (f"Which of {view.hand}?",),
        refusal=lambda view, _: f"Play one of {view.hand}.",
    ),
    players=range(2, 3),
    default_seats=("Player 1", "bot:greedy"),
    options=(Option("turns", "How many cards each player gets.", most=5),),
    with_defaults=lambda given: {"turns": 3, **given},
    cards=lambda _: tuple(map(str, range(1, 11))),
    cards_needed=lambda setup: 2 * setup.options["turns"],
    secret_asks=("card",),
    initial=lambda setup: State(setup.options["turns"]),
    evolve=evolve,
    moves=moves,
    follow=follow,
    deal=deal,
    outcome=lambda state: Outcome(int(bool(state.hands)), state.turn, state.scores, state.turn == state.turns),
    best="most",
    points=lambda event: Points(event.seat, 1, tuple(map(str, event.cards))) if isinstance(event, Hit) else None,
    view=view,
    disclose=disclose,
    bots={
        "random": lambda _view, moves, seed: moves[seed % len(moves)],
        "greedy": lambda _view, moves, _seed: max(moves, key=lambda move: move.card),
    },
)

if __name__ == "__main__":
    from gamestore.cli.main import run

    GAMES["duel"] = DUEL
    run()
