"""Take5 in words."""

import re
from functools import cache
from itertools import repeat
from typing import assert_never

from more_itertools import chunked

from gamestore.game import Lines, Names, TurnEnded, Wording
from gamestore.games.take5.board import HAND_SIZE, ROW_LENGTH, ROWS, Row, heads, total_heads
from gamestore.games.take5.events import CardChosen, CardPlaced, CardsDealt, CardsRevealed, RowChosen, Take5Event
from gamestore.games.take5.view import Prospect, View
from gamestore.sequences import places, put
from gamestore.text import aligned, counted, listed, quoted, spaced

RULES = """\
Take5: avoid bull heads. The fewest points win.
Each turn everyone picks a card in secret. The cards are placed lowest first,
each after the closest lower card that ends a row.
  - The sixth card of a row takes the other five, and starts the row again.
  - A card below every row takes a row too. Under simple rules that is the row
    with the lowest last card; under official rules the player chooses.
Each head that you take is a point. 55 has 7 heads, other multiples of 11 have
5, multiples of 10 have 3, other multiples of 5 have 2, and the rest have 1.
A deal is ten turns. Unless it was set up otherwise, a game under simple rules
is one deal, and one under official rules ends after the deal in which someone
reaches 66.
Two variants, which also go together:
  - Professional: a card may also go before the first card of a row. It goes to
    the closest end, and to a right end if two are as close. Only a card that
    lies inside all four rows fits nowhere, and takes a row.
  - Logic: the cards lie face up, and you pick your hands in turn, one card at
    a time. The four that are left start the rows."""

ADVICE = {
    "sixth card": "Count the free places in a row, and the unseen cards that could get in before yours.",
    "too low": "Play a card that is below every row when some row is cheap, or when a lower card may go first.",
    "awkward hand": "A safe card now can leave only bad ones later. Shed the hardest card while it costs little.",
    "missed attack": "Among safe cards, prefer one that fills a row which the others must then play on.",
    "costly row": "Count each row's heads, and take the cheapest unless another clearly helps your hand.",
    "wrong row": "Your card restarts the row that you take, so see where the rest of your hand will then go.",
    "weak pick": "Pick cards that will be easy to place, and leave the awkward ones to the others.",
}

PAINTS = {"2": "36", "3": "33", "5": "31", "7": "1;35", "FULL": "1;7;31"}
PAINTED = re.compile(r"\b\d{1,3}\(([2357])\)|\b(FULL)$")


def narrate(view: View, event: Take5Event, names: Names) -> Lines:
    match event:
        case CardChosen() | RowChosen():
            return ()
        case CardsDealt():
            return ("", f"Deal {event.deal}. Each card is shown with its (heads).", *board_lines(view))
        case CardsRevealed():
            return ("", f"Turn {view.turn + 1}: {_played(event.cards, names)}.")
        case CardPlaced():
            return (f"  {_placement(view, event, names[event.seat - 1])}",)
        case TurnEnded():
            ending = (f"Deal {view.deal} is over.",) if event.turn % HAND_SIZE == 0 else ()
            return ("", *board_lines(view), score_line(view, names), *ending)
        case _:
            assert_never(event)


def draw(view: View, names: Names) -> Lines:
    if not view.rows:
        return ()
    waiting = (f"Still to place: {_cards(view.unplaced)}",) if view.unplaced else ()
    return (*board_lines(view), *waiting, score_line(view, names), *_hands(view, names))


def prompt(view: View, names: Names) -> Lines:
    name = names[(view.seat or 1) - 1]
    if view.unplaced:
        question = f"{name}, your {view.unplaced[0]} {misfit(view)}. Which row do you take (1-{ROWS})?"
        return "", *board_lines(view), question
    options = map("".join, chunked(map(_prospect, view.prospects or (), repeat(view.professional)), 3))
    key = " (< is the left end)" if view.professional else ""
    heading = f"{name}, your cards, and where each would go now{key}:"
    return "", heading, *map(str.rstrip, options), f"{name}, which card do you play in turn {view.turn + 1}?"


def refusal(view: View, typed: str) -> str:
    if view.unplaced:
        return f"{quoted(typed)} is not a row; answer {listed(places(view.rows), 'or')}."
    return f"{quoted(typed)} is not a card in your hand; play {listed(view.hand or (), 'or')}."


def move_name(ask: str, answer: str) -> str:
    return f"row {answer}" if ask == "row" else answer


def misfit(view: View) -> str:
    return "fits nowhere" if view.professional else "is too low"


def paint(line: str) -> str:
    return PAINTED.sub(lambda found: f"\033[{PAINTS[found[1] or found[2]]}m{found[0]}\033[0m", line)


@cache
def with_heads(card: int) -> str:
    return f"{card}({heads(card)})"


def _cards(cards: Row) -> str:
    return spaced(map(with_heads, cards))


def board_lines(view: View) -> Lines:
    return tuple(map(_row, places(view.rows), view.rows))


def _row(number: int, cards: Row) -> str:
    slots = (*map(with_heads, cards), *repeat(".   ", ROW_LENGTH - len(cards)))
    full = "  FULL" if len(cards) == ROW_LENGTH else ""
    return f"  Row {number} |{spaced(map('{:>6}'.format, slots))} | {counted(total_heads(cards), 'head')}{full}"


def score_line(view: View, names: Names) -> str:
    return "  Heads  " + ", ".join(map("{}: {}".format, names, view.scores))


def _played(cards: Row, names: Names) -> str:
    return ", ".join(map(lambda card: f"{names[cards.index(card)]} plays {card}", sorted(cards)))


def _placement(view: View, placed: CardPlaced, name: str) -> str:
    if not placed.taken:
        where = "at the left of" if view.rows[placed.row - 1][0] == placed.card else "on"
        return f"{name} puts {placed.card} {where} row {placed.row}."
    fits = view.row_for(put(view.rows, placed.row, placed.taken), placed.card)
    cause = "is the sixth card" if fits else misfit(view)
    loss = f"{counted(placed.heads, 'head')}: {_cards(placed.taken)}"
    return f"{name} takes row {placed.row}, as {placed.card} {cause}. {loss}"


@cache
def _prospect(prospect: Prospect, professional: bool) -> str:
    nowhere = "no fit" if professional else "too low"
    target = nowhere if prospect.too_low else f"{'<' if prospect.left else ''}row {prospect.row}"
    at_least = "+" if prospect.row is None else ""
    cost = f", takes {prospect.heads}{at_least}" if prospect.heads else ""
    return f"{with_heads(prospect.card):>7} {target + cost:<18}"


def _hands(view: View, names: Names) -> Lines:
    if view.hands is not None and view.choices is not None:
        return tuple(filter(None, map(_hand, aligned(names), view.hands, view.choices)))
    own = _hand(names[view.seat - 1], view.hand or (), view.choice) if view.seat else ""
    return (own,) if own else ()


def _hand(name: str, hand: Row, choice: int | None) -> str:
    held = (f"holds {_cards(hand)}",) if hand else ()
    chosen = (f"has chosen {with_heads(choice)}",) if choice else ()
    return f"  {name} {listed(held + chosen)}" if held or chosen else ""


WORDING = Wording(
    title="Take5",
    rules=RULES,
    narrate=narrate,
    draw=draw,
    prompt=prompt,
    refusal=refusal,
    paint=paint,
    move_name=move_name,
    advice=ADVICE,
)
