"""Take5's options, and the cards that they put in play."""

from typing import Literal

from msgspec import Struct, convert

from gamestore.game import Deck, Option, Options, Setup
from gamestore.games.take5 import board, professional
from gamestore.games.take5.board import HAND_SIZE, HIGHEST_CARD, ROWS, RowFor
from gamestore.text import counted

MOST_DEALS = 1_000
MOST_TARGET = 10_000
VARIANTS = ("professional", "logic")
PLACEMENTS: dict[bool, RowFor] = {False: board.row_for, True: professional.row_for}  # by `professional`
CARDS = tuple(map(str, range(1, HIGHEST_CARD + 1)))

OPTIONS = (
    Option(
        "rules",
        "Who picks the row for a card that is too low: the rules (simple) or the player (official).",
        choices=("simple", "official"),
    ),
    Option("deals", "End after this many deals. Simple rules play 1 by default.", most=MOST_DEALS),
    Option(
        "target",
        "End after the deal in which someone reaches this. Official rules play to 66 by default.",
        most=MOST_TARGET,
    ),
    Option("tactics", "Use only the cards that get dealt: 1 to 10 x players + 4."),
    Option("professional", "Let rows grow at both ends."),
    Option("logic", "Pick the hands in turn, from the cards of tactics lying face up."),
)


class Settings(Struct, frozen=True):
    rules: Literal["simple", "official"]
    tactics: bool
    deals: int = MOST_DEALS
    target: int | None = None
    professional: bool = False
    logic: bool = False

    @property
    def row_for(self) -> RowFor:
        return PLACEMENTS[self.professional]

    def end_after(self, deals: int, scores: tuple[int, ...]) -> bool:
        return deals >= self.deals or (self.target is not None and max(scores) >= self.target)


def with_defaults(given: Options) -> Options:
    """A variant that is off is left out, so that a release which lacks it can still read the game."""
    stated = dict(filter(lambda option: option[0] not in VARIANTS or option[1], given.items()))
    chosen: Options = {"rules": "simple", "tactics": False, **stated}
    if "deals" in chosen or "target" in chosen:
        return chosen
    return {**chosen, "target": 66} if chosen["rules"] == "official" else {**chosen, "deals": 1}


def settings(setup: Setup) -> Settings:
    return convert(setup.options, Settings)


def variant(options: Options) -> str:
    """The rules, with whatever else makes scores incomparable: `official`, or `simple, 3 deals, tactics`."""
    usual = with_defaults({"rules": options["rules"]})
    deals = "deals" in options and counted(int(options["deals"]), "deal")
    target = "target" in options and f"to {options['target']}"
    is_usual = all(map(lambda name: options.get(name) == usual.get(name), ("deals", "target")))
    length = () if is_usual else (deals, target)
    tactics = options["tactics"] and not options.get("logic") and "tactics"  # Logic has those cards anyway
    return ", ".join(map(str, filter(None, (options["rules"], *length, tactics, *filter(options.get, VARIANTS)))))


def highest_card(players: int, tactics: bool) -> int:
    return HAND_SIZE * players + ROWS if tactics else HIGHEST_CARD


def cards(setup: Setup) -> Deck:
    return CARDS[: highest_card(setup.players, settings(setup).tactics)]


def cards_needed(setup: Setup) -> int:
    return highest_card(setup.players, tactics=True)
