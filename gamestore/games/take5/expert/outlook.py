"""Where a card stands on the present board, and what may happen to it this turn, in a player's words."""

from msgspec import Struct

from gamestore.games.appraising.ranking import Estimate, percent
from gamestore.games.take5.board import ROW_LENGTH, Row, cheapest_row
from gamestore.games.take5.expert.reading import unseen_cards
from gamestore.games.take5.view import Prospect, View
from gamestore.sequences import indexed
from gamestore.text import counted

SAFE = 0.05  # a smaller risk is not worth a word
LIKELY = 0.5
SURE = 0.99


class Figures(Estimate, frozen=True, kw_only=True):
    heads_now: float
    heads_later: float
    kept: dict[int, float]  # the heads that each card still in hand went on to take
    others_heads: float  # for each opponent, to the end of the deal
    too_low: float
    sixth_card: float

    @property
    def number(self) -> int:
        """Of the card, or of the row."""
        return int(self.move.answer)

    @property
    def risk(self) -> float:
        """The chance that the card takes a row this turn."""
        return self.too_low + self.sixth_card


class Landing(Struct, frozen=True):
    """A card's place if nobody played before it. For one that fits no row, it is the row that it would take."""

    card: int
    row: int
    cards: Row
    heads: int  # that it would take
    fits: bool

    @property
    def is_left(self) -> bool:
        return self.card < self.cards[0]

    @property
    def room(self) -> int:
        return ROW_LENGTH - len(self.cards)

    @property
    def place(self) -> str:
        return f"{f'before {self.cards[0]}' if self.is_left else f'after {self.cards[-1]}'} on row {self.row}"

    def follows(self, other: "Landing") -> bool:
        """Whether both cards go to the right end of one row, and this is the higher."""
        return self.fits and other.fits and self.row == other.row and self.cards[-1] < other.card < self.card

    def crowds(self, other: "Landing") -> bool:
        """Whether this card goes first on a row that then has at most one place left for the other."""
        is_first = self.is_left != other.is_left or (self.card < other.card) != self.is_left
        return self.fits and other.fits and self.row == other.row and is_first and 0 < self.room <= 2


def landing(view: View, card: int) -> Landing:
    """It comes from the prospect that the player is shown, so a reason cannot contradict the screen."""
    prospect: Prospect = indexed(lambda one: one.card, view.prospects or ())[card]
    row = prospect.row or cheapest_row(view.rows)
    return Landing(card, row, view.rows[row - 1], prospect.heads, fits=not prospect.too_low)


def outlook(view: View, figures: Figures) -> str:
    """A clause that follows the card's name."""
    spot = landing(view, figures.number)
    if spot.heads:
        return _taking(view, spot, figures)
    return _exposed(view, spot, figures) if figures.risk >= SAFE else _sheltered(view, spot)


def fits_nowhere(view: View) -> str:
    return "fits at neither end of any row" if view.professional else "is too low for every row"


def _taking(view: View, spot: Landing, figures: Figures) -> str:
    end = "at the left end of" if spot.is_left else "on"
    trouble = f"would be the sixth card {end} row {spot.row}" if spot.fits else fits_nowhere(view)
    if figures.risk < LIKELY:
        diverted = "take that row or make a nearer place first" if view.professional else "take that row first"
        rescue = diverted if spot.fits else "play lower and take a row first"
        return f"{trouble}, but someone will probably {rescue}{odds(figures)}"
    cost = counted(spot.heads, "head")
    taking = f"takes its {cost}" if spot.fits else f"takes row {spot.row} for {cost}"
    unless = f", unless a lower card saves it ({percent(1 - figures.risk)} chance)" if figures.risk < SURE else ""
    return f"{trouble}, and {taking}{unless}"


def _exposed(view: View, spot: Landing, figures: Figures) -> str:
    can_fill = spot.room <= min(_between(view, spot), len(view.scores) - 1)
    if can_fill and figures.sixth_card > figures.too_low:
        slip = "one card slips" if spot.room == 1 else f"{spot.room} cards slip"
        return f"leaves a gap {spot.place}, and is the sixth card if {slip} in{odds(figures)}"
    fate = "on a full row" if figures.sixth_card > figures.too_low else "with no place"
    return f"goes {spot.place} for now, but lower cards are placed first and can leave it {fate}{odds(figures)}"


def _sheltered(view: View, spot: Landing) -> str:
    if not spot.is_left and not _between(view, spot):
        return f"goes {spot.place}, and nobody can slip in between"
    if spot.room == 1:
        return f"should get the last free place, {spot.place}"
    return f"goes {spot.place}, where {spot.room} places are free"


def _between(view: View, spot: Landing) -> int:
    """The cards that could slip in. At a row's left end there are none, since they are higher and are placed later."""
    return len(unseen_cards(view).intersection(range(spot.cards[-1], spot.card)))


def odds(figures: Figures) -> str:
    if figures.risk < SAFE:
        return ""
    return f" ({percent(figures.risk)} risk of about {counted(round(figures.heads_now / figures.risk), 'head')})"
