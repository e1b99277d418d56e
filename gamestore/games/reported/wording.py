"""A score sheet in words."""

from collections.abc import Iterable
from itertools import starmap
from typing import Any, assert_never

from gamestore.game import Lines, Names, TurnEnded, Wording
from gamestore.games.reported.events import (
    DealCorrected,
    DealReported,
    DealWithdrawn,
    PointsCounted,
    ResultConfirmed,
    SheetEvent,
    SheetStarted,
    TotalsReported,
)
from gamestore.games.reported.rules import Excerpt, TotalsView, View
from gamestore.text import width

NARROWEST_COLUMN = 4


def wording(of_game: Wording[Any, Any]) -> Wording[SheetEvent, View]:
    return Wording(
        title=of_game.title,
        rules=of_game.rules,
        narrate=narrate,
        draw=draw,
        prompt=lambda _view, _names: (),
        refusal=lambda _view, _typed: "A score sheet takes no moves.",
    )


def narrate(view: View, event: SheetEvent, names: Names) -> Lines:
    match event:
        case SheetStarted() | PointsCounted():
            return ()
        case DealReported():
            return "", f"Deal {event.deal}: {_by_name(names, event.points)}."
        case DealCorrected():
            return "", f"Deal {event.deal} is corrected to {_by_name(names, event.points)}."
        case DealWithdrawn():
            return "", f"Deal {event.deal} is withdrawn."
        case TotalsReported():
            return "", "Only the final totals were given, and no deals."
        case TurnEnded():
            return (f"  Totals: {_by_name(names, view.scores)}.",)
        case ResultConfirmed():
            return "", f"The result is confirmed{'' if view.at_end else ', though the game stopped early'}."
        case _:
            assert_never(event)


def draw(view: View, names: Names) -> Lines:
    def row(label: object, cells: Iterable[object]) -> str:
        return f"  {label:>5}" + "".join(map(_cell, names, map(str, cells)))

    def deal(number: int, points: tuple[int, ...]) -> str:
        return row(number, points) + "  corrected" * (number in view.corrected)

    earlier = view.earlier_deals if isinstance(view, Excerpt) else 0
    gap = (row("...", ()),) if earlier else ()
    return (
        row("" if isinstance(view, TotalsView) else "Deal", names),
        *gap,
        *starmap(deal, enumerate(view.deals, earlier + 1)),
        row("Total", view.scores),
    )


def _cell(name: str, text: str) -> str:
    return " " * (max(width(name), NARROWEST_COLUMN) + 2 - width(text)) + text


def _by_name(names: Names, points: tuple[int, ...]) -> str:
    return ", ".join(map("{} {}".format, names, points))
