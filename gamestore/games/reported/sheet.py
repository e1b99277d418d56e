"""A score sheet, and how each event changes it."""

from operator import add, sub
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from gamestore.game import Setup, TurnEnded
from gamestore.games.reported.events import (
    DealCorrected,
    DealEntry,
    DealReported,
    DealWithdrawn,
    PointsCounted,
    ResultConfirmed,
    SheetEvent,
    SheetStarted,
    TotalsReported,
)
from gamestore.sequences import put


class Sheet(Struct, frozen=True):
    setup: Setup
    scores: tuple[int, ...]
    sums: tuple[int, ...]  # of the deals; the scores catch up with them before a turn ends
    deals: tuple[tuple[int, ...], ...] = ()  # each seat's points, as corrected
    entries: tuple[DealEntry | TotalsReported, ...] = ()  # each is a turn
    corrected: frozenset[int] = frozenset()
    turn: int = 0
    started: bool = False
    confirmed: bool = False
    totals_only: bool = False


def initial(totals_only: bool, setup: Setup) -> Sheet:
    return Sheet(setup, scores=(0,) * setup.players, sums=(0,) * setup.players, totals_only=totals_only)


def evolve(sheet: Sheet, event: SheetEvent) -> Sheet:
    match event:
        case SheetStarted():
            return replace(sheet, started=True)
        case DealReported():
            return _entered(sheet, event, (*sheet.deals, event.points))
        case DealCorrected():
            return _entered(sheet, event, put(sheet.deals, event.deal, event.points))
        case DealWithdrawn():
            return _entered(sheet, event, sheet.deals[:-1])
        case TotalsReported():
            return replace(sheet, sums=event.points, entries=(*sheet.entries, event))
        case PointsCounted():
            return replace(sheet, scores=put(sheet.scores, event.seat, sheet.scores[event.seat - 1] + event.points))
        case TurnEnded():
            return replace(sheet, turn=event.turn)
        case ResultConfirmed():
            return replace(sheet, confirmed=True)
        case _:
            assert_never(event)


def _entered(sheet: Sheet, entry: DealEntry, deals: tuple[tuple[int, ...], ...]) -> Sheet:
    was, now = _points(sheet, sheet.deals, entry.deal), _points(sheet, deals, entry.deal)
    sums = tuple(map(add, sheet.sums, map(sub, now, was)))
    corrected = sheet.corrected | {entry.deal} if isinstance(entry, DealCorrected) else sheet.corrected - {entry.deal}
    return replace(sheet, deals=deals, sums=sums, corrected=corrected, entries=(*sheet.entries, entry))


def _points(sheet: Sheet, deals: tuple[tuple[int, ...], ...], deal: int) -> tuple[int, ...]:
    return deals[deal - 1] if deal <= len(deals) else (0,) * sheet.setup.players
