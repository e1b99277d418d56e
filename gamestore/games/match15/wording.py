"""Match 15 in words. The lines that start at the margin are required to the letter."""

import re
from typing import assert_never

from gamestore.game import Lines, Names, TurnEnded, Wording
from gamestore.games.match15.cards import Card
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
from gamestore.games.match15.view import View
from gamestore.sequences import places
from gamestore.text import aligned, quoted, spaced

RULES = """\
Match 15: make 15 with a card on the table. The most points win.
On your turn the top card of your stack is popped. If it makes exactly 15 with
a table card you score 15, and the deck refills the table. If not, you choose:
  D  discard it to the deck;
  S  swap: it joins the back of your queue, and the front card of your queue
     is tried instead.
The game ends after five rounds, when every stack is empty.
Everything is face up but the order of the deck."""

ADVICE = {
    "missed match": "Before you discard, see whether the front of your queue makes 15 with a table card.",
    "hasty match": "A match may keep. See whether a later card of your stack needs that table card or that swap.",
    "queue order": "A swap moves your queue on, so see which card will be at its front on your next turns.",
    "helped the others": "Look at the others' next cards before you change the table, or leave it as it is.",
}
MOVE_NAMES = {"d": "discard", "s": "swap"}

PAINTS = {"R": 41, "G": 42, "O": 43, "P": 105}
CARD = re.compile(r"\b(?:1[0-3]|[1-9])([RGOP])\b")
QUESTION = "No Matches for Player {}, would you like to Discard(D/d) the card or swap (S/s)?"


def narrate(view: View, event: Match15Event, names: Names) -> Lines:
    match event:
        case CardsDealt():
            return ("", *_everyone(view, tuple(map("Player {}".format, places(names)))), f"  Table   {_table(view)}")
        case CardPopped():
            return (
                "",
                f"Round: {view.round}, Player {event.seat} is playing.",
                f"  Popped  {event.card}{_by(event.seat, names)}",
                f"  Table   {_table(view)}",
                *_piles(view, event.seat),
                _scores(view, names),
            )
        case MatchMade():
            cards = f"{event.card} from hand and {event.table_card} from the table"
            return (f"Player {event.seat} gets {event.points} points by matching {cards}.",)
        case MatchMissed(after_swap=True):
            return (f"No Matches for Player {event.seat}, discarded the card on hand!",)
        case MatchMissed():
            return (QUESTION.format(event.seat),)
        case DiscardChosen():
            return (f"Player {event.seat} discarded the card on hand!",)
        case CardsSwapped():
            return (f"Player {event.seat} swaps the card [{event.card}] from the queue.",)
        case TurnEnded():
            return (f"Table: {_table(view)}",)
        case SwapChosen() | CardEnqueued() | TableRefilled():
            return ()
        case _:
            assert_never(event)


def draw(view: View, names: Names) -> Lines:
    if not view.table:
        return ()
    held = (f"  Popped  {spaced(view.held)} by {names[(view.playing or 1) - 1]}",) if view.held else ()
    deck = (f"  Deck    front > {spaced(view.deck)}",) if view.deck else ()
    return (*_everyone(view, names), f"  Table   {_table(view)}", *held, *deck, _scores(view, names))


def prompt(view: View, _names: Names) -> Lines:
    return (QUESTION.format(view.playing),)


def refusal(_view: View, typed: str) -> str:
    return f"{quoted(typed)} is not an answer here; type D to discard or S to swap."


def paint(line: str) -> str:
    return CARD.sub(lambda found: f"\033[{PAINTS[found[1]]}m{found[0]}\033[0m", line)


def _table(view: View) -> str:
    return spaced(map(lambda card: card or "--", view.table))


def _by(seat: int, names: Names) -> str:
    name = names[seat - 1]
    return "" if name == f"Player {seat}" else f" by {name}"


def _piles(view: View, seat: int) -> Lines:
    stack, queue = view.stacks[seat - 1], view.queues[seat - 1]
    return f"  Stack   {_marked('  top', stack[::-1])}", f"  Queue   {_marked('front', queue)}"


def _marked(end: str, cards: tuple[Card, ...]) -> str:
    return f"{end} > {spaced(cards)}" if cards else "(empty)"


def _everyone(view: View, names: Names) -> Lines:
    return tuple(map(_player, aligned(names), view.stacks, view.queues))


def _player(name: str, stack: tuple[Card, ...], queue: tuple[Card, ...]) -> str:
    return f"  {name}  stack {_marked('top', stack[::-1]):<25}  queue {_marked('front', queue)}"


def _scores(view: View, names: Names) -> str:
    return "  Scores  " + ", ".join(map("{}: {}".format, names, view.scores))


WORDING = Wording(
    title="Match 15",
    rules=RULES,
    narrate=narrate,
    draw=draw,
    prompt=prompt,
    refusal=refusal,
    paint=paint,
    move_name=lambda _ask, answer: MOVE_NAMES[answer],
    advice=ADVICE,
    score_file="game_score.txt",
)
