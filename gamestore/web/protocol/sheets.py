"""The messages that record a game played with real cards."""

from typing import Annotated, Any, Literal, Self

from msgspec import Meta, Struct, field

from gamestore.core.decider import Decision
from gamestore.core.receipts import receipt
from gamestore.game import PUBLIC, Entry, Lines, Names, OptionValue
from gamestore.games.reported.events import DealCorrected, DealReported, DealWithdrawn, ResultConfirmed
from gamestore.play.creation import Plan
from gamestore.play.events import GameAbandoned
from gamestore.play.game_stream import GameStream
from gamestore.play.position import Position
from gamestore.play.reporting import MOST_SHEETS, Enter, Report
from gamestore.play.views.screens import description
from gamestore.play.views.visibility import snapshot
from gamestore.web.protocol.messages import Count, Request, Short


class NewSheet(Request, frozen=True):
    """`id` is 16 random hex digits, and becomes the game's. Sending the same sheet again then stores nothing."""

    id: Short
    game: Short
    seats: Names
    played_on: Short
    name: Short | None = None
    league: Short | None = None
    unlisted: bool = False
    options: dict[str, OptionValue] = field(default_factory=dict)
    deals: tuple[tuple[int, ...], ...] = ()
    finished: bool = False
    totals: tuple[int, ...] | None = None  # in place of deals, and the game is then finished
    replaces: Short | None = None
    reason: str = ""  # for replacing

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(map(sum, zip(*self.deals, strict=True))) if self.totals is None else self.totals

    def report(self) -> Report:
        plan = Plan(
            id=self.id,
            game=self.game,
            seats=self.seats,
            played_on=self.played_on,
            name=self.name,
            league=self.league,
            unlisted=self.unlisted,
            options=self.options,
            totals_only=self.totals is not None,
        )
        return Report(plan, self.deals, self.finished or plan.totals_only, self.totals, self.replaces, self.reason)


class NewSheets(Request, frozen=True):
    """They are stored together, or not at all."""

    sheets: Annotated[tuple[NewSheet, ...], Meta(min_length=1, max_length=MOST_SHEETS)]


class NewEntry(Request, frozen=True):
    """`turn` is the sheet's as the scorer last saw it. Sending the same entry again counts once."""

    turn: Count
    action: Literal["report", "correct", "withdraw", "confirm", "abandon"]
    deal: Count = 0
    points: tuple[int, ...] = ()
    was: tuple[int, ...] | None = None  # the points that the scorer is correcting

    def decision(self) -> Decision[Position]:
        choices: dict[str, Entry | GameAbandoned] = {
            "report": DealReported(self.deal, self.points),
            "correct": DealCorrected(self.deal, self.points),
            "withdraw": DealWithdrawn(self.deal),
            "confirm": ResultConfirmed(),
            "abandon": GameAbandoned(),
        }
        return Enter(self.turn, choices[self.action], self.was)


class Recorded(Struct, frozen=True):
    """`view` is what `show --json` prints, and `lines` what `show` prints."""

    view: dict[str, Any]
    lines: Lines
    receipt: str | None
    notes: Lines = ()  # for a new sheet, on names that may be slips

    @classmethod
    def of(cls, stream: GameStream, notes: Lines = ()) -> Self:
        kept = str(receipt(stream)) if stream.state.ended else None
        return cls(snapshot(stream, PUBLIC), description(stream, PUBLIC), kept, notes)

    @classmethod
    def preview(cls, stream: GameStream, notes: Lines) -> Self:
        """A game that is not stored has no receipt."""
        return cls(snapshot(stream, PUBLIC), description(stream, PUBLIC), None, notes)
