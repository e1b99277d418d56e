"""Lines of styled text. They are never parsed as markup, so a player's name stays a name."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, repeat, starmap, takewhile, zip_longest
from typing import NamedTuple, TypeAlias

from more_itertools import constrained_batches, last
from rich.style import Style
from rich.text import Text

from gamestore.text import printable

from ..terminal.output import Paint, fitted

Block: TypeAlias = tuple[Text, ...]
BLANK = Text()
KEY_NAMES = {"enter": "Enter", "escape": "Esc", "left": "←", "right": "→", "down": "↓"}
THIN, HEAVY = tuple("╭─╮│╰╯"), tuple("┏━┓┃┗┛")


class Room(NamedTuple):
    width: int
    height: int


def cell(text: object, width: int, style: str = "") -> Text:
    """Exactly so wide."""
    fitting = Text.assemble(text if isinstance(text, Text) else (printable(str(text)), style))
    fitting.truncate(width, overflow="ellipsis", pad=True)
    return fitting


def prose(lines: Iterable[str], width: int, paint: Paint = str) -> Block:
    return tuple(map(Text.from_ansi, map(paint, fitted(lines, width))))


def last_lines(lines: Sequence[str], room: Room, paint: Paint) -> Block:
    """As many as fit whole."""
    newest_first = map(lambda line: prose((line,), room.width, paint), reversed(lines))
    growing = accumulate(newest_first, lambda later, earlier: earlier + later)
    return last(takewhile(lambda block: len(block) <= room.height, growing), ())


def boxed(face: str, foot: str = "", colour: str = "", marked: bool = False) -> Block:
    """A card, five cells wide. A marked one stands out without colour too."""
    top_left, bar, top_right, side, bottom_left, bottom_right = HEAVY if marked else THIN
    return (
        Text.assemble((f"{top_left}{bar * 3}{top_right}", colour)),
        Text.assemble((side, colour), (face.center(3), "bold reverse" if marked else "bold"), (side, colour)),
        Text.assemble((f"{bottom_left}{foot.center(3, bar)}{bottom_right}", colour)),
    )


def beside(*blocks: Sequence[Text], gap: int = 0) -> Block:
    def squared(block: Sequence[Text]) -> Iterable[Text]:
        width = max(map(lambda line: line.cell_len, block), default=0)
        return map(cell, chain(block, repeat(BLANK, height - len(block))), repeat(width))

    height = max(map(len, blocks), default=0)
    return tuple(map(Text(" " * gap).join, zip_longest(*map(squared, blocks))))


def clickable(block: Iterable[Text], **meta: str) -> Block:
    """A click on it presses a `key`, or picks a `choice`."""

    def marked(line: Text) -> Text:
        copy = line.copy()
        copy.stylize(Style.from_meta(meta))
        return copy

    return tuple(map(marked, block))


def key_bar(keys: Iterable[tuple[str, str]], width: int) -> Block:
    def entry(key: str, label: str) -> Text:
        name = KEY_NAMES.get(key, key)
        return clickable((Text.assemble((name, "bold cyan"), f" {label}".rstrip()),), key=key)[0]

    lines = constrained_batches(starmap(entry, keys), width + 2, get_len=lambda text: len(text) + 2, strict=False)
    return tuple(map(Text("  ").join, lines))
