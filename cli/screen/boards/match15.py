"""Match 15's deck, table, stacks and queues."""

from collections.abc import Mapping
from functools import partial
from itertools import chain, filterfalse, repeat
from typing import ClassVar

from more_itertools import last
from rich.text import Text

from gamestore.game import Lines
from gamestore.sequences import places
from gamestore.text import printable

from ..drawing import BLANK, Block, Room, beside, boxed, cell
from .board import Board, Scene, said

# A terminal's own sixteen colours have no orange or purple, and no ink that is legible on them in every theme.
COLOURS = {"R": "color(160)", "G": "color(28)", "O": "color(208)", "P": "color(92)"}
INKS = {"R": "color(231)", "G": "color(231)", "O": "color(16)", "P": "color(231)"}
CAPTIONS = {
    "card_popped": "Pop: {card} leaves the top of the stack.",
    "match_made": "Match: {card} and {table_card} make 15.",
    "cards_swapped": "Dequeue: {card} leaves the front of the queue.",
    "card_enqueued": "Enqueue: {card} joins the back of the {to}.",
    "table_refilled": "Refill: {card} goes from the deck to the table.",
}


class Match15Board(Board):
    pauses: ClassVar[Mapping[str, float]] = dict.fromkeys(CAPTIONS, 0.6)

    def draw(self, scene: Scene, room: Room) -> Block:
        view = scene.view
        if not view.table:
            return ()
        step = last(scene.steps, None)
        moved = step.data.get("card") if step else None
        caption = CAPTIONS.get(step.type, "").format_map(step.data) if step else ""
        middle = beside(
            (Text("Deck", "dim"), *boxed(str(view.deck_size), colour="dim")),
            _spread("Table", view.table, moved),
            _spread("In hand", view.held, moved),
            gap=3,
        )
        players = chain.from_iterable(
            map(partial(_player, scene, self.game.legend["pile_size"], moved), places(scene.names))
        )
        below = self.buttons(scene, room)[1:] or (Text(printable(caption), "cyan"),)
        return *middle, *players, BLANK, *below

    def story(self, scene: Scene) -> Lines:
        """The required sentences, which are those at the margin. An open question is asked below."""
        lines = tuple(filterfalse(lambda line: line.startswith(" "), said(scene.steps)))
        return lines[:-1] if scene.question and lines[-1:] == scene.question.prompt else lines

    def progress(self, scene: Scene) -> str:
        return f"round {scene.view.round} of {self.game.legend['pile_size']}"


def _paint(card: str) -> str:
    return f"{INKS[card[-1]]} on {COLOURS[card[-1]]}"


def _spread(title: str, cards: tuple[str | None, ...], moved: str | None) -> Block:
    def box(card: str | None) -> Block:
        if card is None:
            return boxed("", colour="dim")
        top, face, bottom = boxed(card, colour=COLOURS[card[-1]], marked=card == moved)
        face.stylize(f"not reverse {_paint(card)}", 1, 4)
        return top, face, bottom

    return Text(title, "dim"), *beside(*map(box, cards))


def _pile(label: str, size: int, cards: tuple[str, ...], moved: str | None) -> Text:
    def chip(card: str) -> Text:
        emphasis = "bold underline" if card == moved else ""
        return Text.assemble((f"{card:>3}", f"{emphasis} {_paint(card)}"), " ")

    return Text.assemble((label, "dim"), *map(chip, cards), *repeat(("  · ", "dim"), size - len(cards)))


def _player(scene: Scene, size: int, moved: str | None, seat: int) -> Block:
    view = scene.view
    is_playing = seat == view.playing
    name = cell(f"{'▶' if is_playing else ' '}{seat} {scene.names[seat - 1]}", 15, "bold cyan" * is_playing)
    score = cell(f"   {view.scores[seat - 1]} points", 15, "bold")
    return (
        name + _pile("  stack top ▸ ", size, view.stacks[seat - 1][::-1], moved),
        score + _pile("queue front ▸ ", size, view.queues[seat - 1], moved),
    )
