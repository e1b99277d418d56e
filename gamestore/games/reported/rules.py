"""What may be written on a score sheet, and what follows from it."""

from bisect import bisect
from collections.abc import Callable
from itertools import repeat
from operator import sub

from msgspec import Struct

from gamestore.core.event import Event
from gamestore.errors import MoveError
from gamestore.game import Entry, Outcome, Points, Scoring, TurnEnded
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
from gamestore.games.reported.sheet import Sheet
from gamestore.sequences import places
from gamestore.text import counted

MOST_ENTRIES = 1_000  # deals and corrections together
MOST_POINTS = 100_000  # for a seat in a deal or in final totals, whatever the game
DEALS_IN_AN_EXCERPT = 10


class View(Struct, frozen=True):
    """Every viewer sees the same."""

    deals: tuple[tuple[int, ...], ...]
    corrected: tuple[int, ...]  # the numbers of the deals that were corrected
    scores: tuple[int, ...]
    at_end: bool  # whether the game has reached its target, or its last deal


class Excerpt(View, frozen=True):
    """The foot of a long sheet."""

    earlier_deals: int  # how many are left out


class TotalsView(View, frozen=True):
    totals_only: bool = True


def check_entry(scoring: Scoring, sheet: Sheet, entry: Entry) -> None:
    """Players may stop before the target or play on past it, so neither is refused."""
    on_sheet = f"The sheet has {counted(len(sheet.deals), 'deal')}"
    if len(sheet.entries) == MOST_ENTRIES and not isinstance(entry, ResultConfirmed):
        raise MoveError(f"A sheet takes up to {MOST_ENTRIES:,} deals and corrections.")
    match entry:
        case TotalsReported() if not sheet.totals_only or sheet.entries:
            raise MoveError("Final totals are given once, on a sheet that has no deals.")
        case TotalsReported():
            _check_points(sheet, "The result", entry.points, scoring.why_impossible_totals)
        case DealReported() if sheet.totals_only:
            raise MoveError("This sheet takes only final totals.")
        case DealReported() if entry.deal != len(sheet.deals) + 1:
            raise MoveError(f"{on_sheet}, so deal {entry.deal} is not the next.")
        case DealCorrected() if entry.deal not in places(sheet.deals):
            raise MoveError(f"{on_sheet}, so there is no deal {entry.deal} to correct.")
        case DealCorrected() if entry.points == sheet.deals[entry.deal - 1]:
            raise MoveError(f"Deal {entry.deal} has these points already.")
        case DealWithdrawn() if not sheet.deals or entry.deal != len(sheet.deals):
            raise MoveError(f"{on_sheet}, and only the last can be withdrawn.")
        case ResultConfirmed() if not (sheet.deals or (sheet.totals_only and sheet.entries)):
            raise MoveError("The sheet has no deal yet, so there is no result to confirm.")
        case DealReported() | DealCorrected():
            _check_points(sheet, f"Deal {entry.deal}", entry.points, scoring.why_impossible)


def follow(sheet: Sheet) -> tuple[Event, ...]:
    if not sheet.started:
        return (SheetStarted(),)
    if sheet.turn == len(sheet.entries):
        return ()
    gains = map(sub, sheet.sums, sheet.scores)
    entry = sheet.entries[-1]
    deal = 0 if isinstance(entry, TotalsReported) else entry.deal
    changes = map(PointsCounted, repeat(deal), places(sheet.scores), gains)
    return *filter(lambda change: change.points, changes), TurnEnded(sheet.turn + 1)


def outcome(sheet: Sheet) -> Outcome:
    return Outcome(max(len(sheet.deals), int(sheet.started)), sheet.turn, sheet.scores, over=sheet.confirmed)


def points(event: SheetEvent) -> Points | None:
    return Points(event.seat, event.points, ()) if isinstance(event, PointsCounted) else None


def view(scoring: Scoring, sheet: Sheet) -> View:
    if sheet.totals_only:
        return TotalsView((), (), sheet.scores, at_end=bool(sheet.entries))
    at_end = bool(sheet.deals) and scoring.is_over(sheet.setup, len(sheet.deals), sheet.scores)
    return View(sheet.deals, tuple(sorted(sheet.corrected)), sheet.scores, at_end)


def excerpt(whole: View) -> Excerpt:
    earlier = max(len(whole.deals) - DEALS_IN_AN_EXCERPT, 0)
    corrected = whole.corrected[bisect(whole.corrected, earlier) :]
    return Excerpt(whole.deals[earlier:], corrected, whole.scores, whole.at_end, earlier)


def _check_points(
    sheet: Sheet, what: str, points: tuple[int, ...], why_impossible: Callable[[tuple[int, ...]], str | None]
) -> None:
    if len(points) != sheet.setup.players:
        raise MoveError(f"{what} needs points for {sheet.setup.players} players, not {len(points)}.")
    too_large = max(map(abs, points)) > MOST_POINTS
    reason = f"no deal gives over {MOST_POINTS:,} points" if too_large else why_impossible(points)
    if reason:
        raise MoveError(f"{what} cannot be right: {reason}.")
