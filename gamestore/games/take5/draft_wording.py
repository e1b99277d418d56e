"""The Logic variant in words: the draft, and the hands that everyone saw being picked."""

from typing import Any

from more_itertools import chunked
from msgspec.structs import replace

from gamestore.game import Lines, Names, Wording
from gamestore.games.take5 import wording as usual
from gamestore.games.take5.events import CardPicked, CardsDealt, DraftOpened, LogicEvent
from gamestore.games.take5.view import View
from gamestore.text import aligned, quoted, spaced

CARDS_IN_A_LINE = 11


def narrate(view: View, event: LogicEvent, names: Names) -> Lines:
    match event:
        case DraftOpened(deal, cards):
            return "", f"Deal {deal}. The cards 1 to {cards[-1]} lie face up, and you pick in turn until four are left."
        case CardPicked(seat, card):
            return (f"  {names[seat - 1]} picks {card}.",)
        case CardsDealt():
            return "", "The last four start the rows. Each card is shown with its (heads).", *usual.board_lines(view)
        case _:
            return usual.narrate(view, event, names)


def draw(view: View, names: Names) -> Lines:
    table = (*_pool(view), usual.score_line(view, names)) if view.pool else usual.draw(view, names)
    return (*table, *_open_hands(view, names, own=bool(view.pool))) if view.pool or view.hands is None else table


def prompt(view: View, names: Names) -> Lines:
    if not view.pool:
        return *(() if view.unplaced else ("", *_open_hands(view, names, own=False))), *usual.prompt(view, names)
    question = f"{names[(view.seat or 1) - 1]}, which card do you pick?"
    return "", *_open_hands(view, names, own=True), *_pool(view), question


def refusal(view: View, typed: str) -> str:
    if not view.pool:
        return usual.refusal(view, typed)
    return f"{quoted(typed)} is not a card that lies face up; pick one of those, such as {view.pool[0]}."


def _pool(view: View) -> Lines:
    cards = map("{:>6}".format, map(usual.with_heads, view.pool))
    return "  Face up, with their (heads):", *map("  {}".format, map(spaced, chunked(cards, CARDS_IN_A_LINE)))


def _open_hands(view: View, names: Names, own: bool) -> Lines:
    def line(seat: int, name: str, hand: tuple[int, ...]) -> str:
        return f"  {name} holds {spaced(map(str, hand))}" if hand and (own or seat != view.seat) else ""

    return tuple(filter(None, map(line, range(1, len(names) + 1), aligned(names), view.open_hands or ())))


WORDING: Wording[Any, View] = replace(usual.WORDING, narrate=narrate, draw=draw, prompt=prompt, refusal=refusal)
