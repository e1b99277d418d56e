"""Everything that can happen on a score sheet."""

from typing import TypeAlias

from gamestore.core.event import Event
from gamestore.game import Entry, TurnEnded


class SheetStarted(Event, frozen=True):
    """Turn 0, where a game with cards has its first deal."""

    type = "sheet_started"


class DealReported(Entry, frozen=True):
    type = "deal_reported"
    deal: int
    points: tuple[int, ...]  # in seat order


class DealCorrected(Entry, frozen=True):
    """These points take the place of what was reported. The slip stays in the log."""

    type = "deal_corrected"
    deal: int
    points: tuple[int, ...]


class DealWithdrawn(Entry, frozen=True):
    """The last deal on the sheet was never played."""

    type = "deal_withdrawn"
    deal: int


class TotalsReported(Entry, frozen=True):
    """The final totals of a game whose deals were not kept."""

    type = "totals_reported"
    points: tuple[int, ...]


class ResultConfirmed(Entry, frozen=True):
    """Reaching the target does not end the game. This does, so that a slip in the last deal can be corrected too."""

    type = "result_confirmed"


class PointsCounted(Event, frozen=True):
    """What an entry adds to one seat's score. A correction may take points away."""

    type = "points_counted"
    deal: int  # 0 for final totals
    seat: int
    points: int


DealEntry: TypeAlias = DealReported | DealCorrected | DealWithdrawn
SheetEvent: TypeAlias = SheetStarted | DealEntry | TotalsReported | ResultConfirmed | PointsCounted | TurnEnded
