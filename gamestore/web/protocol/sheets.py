"""The messages that record a game played with real cards."""

from typing import Any, Literal, Self

from msgspec import Struct, field

from gamestore.core.decider import Decision
from gamestore.core.receipts import receipt
from gamestore.game import PUBLIC, Entry, Lines, Names, OptionValue
from gamestore.games.reported.events import DealCorrected, DealReported, DealWithdrawn, ResultConfirmed
from gamestore.play.creation import Plan
from gamestore.play.events import GameAbandoned
from gamestore.play.game_stream import GameStream
from gamestore.play.position import Position
from gamestore.play.reporting import Enter, Report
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
        )
        return Report(plan, self.deals, self.finished)


class NewEntry(Request, frozen=True):
    """`turn` is the sheet's as the scorer last saw it. Sending the same entry again counts once."""

    turn: Count
    action: Literal["report", "correct", "withdraw", "confirm", "abandon"]
    deal: Count = 0
    points: tuple[int, ...] = ()

    def decision(self) -> Decision[Position]:
        choices: dict[str, Entry | GameAbandoned] = {
            "report": DealReported(self.deal, self.points),
            "correct": DealCorrected(self.deal, self.points),
            "withdraw": DealWithdrawn(self.deal),
            "confirm": ResultConfirmed(),
            "abandon": GameAbandoned(),
        }
        return Enter(self.turn, choices[self.action])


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
