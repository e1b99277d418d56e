"""Take5's options, and the cards that they put in play."""

from typing import Literal

from msgspec import Struct, convert

from gamestore.game import Deck, Option, Options, Setup
from gamestore.games.take5.board import HAND_SIZE, HIGHEST_CARD, ROWS
from gamestore.text import counted

MOST_DEALS = 1_000
MOST_TARGET = 10_000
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
)


class Settings(Struct, frozen=True):
    rules: Literal["simple", "official"]
    tactics: bool
    deals: int = MOST_DEALS
    target: int | None = None

    def end_after(self, deals: int, scores: tuple[int, ...]) -> bool:
        return deals >= self.deals or (self.target is not None and max(scores) >= self.target)


def with_defaults(given: Options) -> Options:
    chosen: Options = {"rules": "simple", "tactics": False, **given}
    if "deals" in chosen or "target" in chosen:
        return chosen
    return {**chosen, "target": 66} if chosen["rules"] == "official" else {**chosen, "deals": 1}


def settings(setup: Setup) -> Settings:
    return convert(setup.options, Settings)


def variant(options: Options) -> str:
    """The rules, with whatever else makes scores incomparable: `official`, or `simple, 3 deals, tactics`."""
    usual = with_defaults({"rules": options["rules"], "tactics": options["tactics"]})
    deals = "deals" in options and counted(int(options["deals"]), "deal")
    target = "target" in options and f"to {options['target']}"
    length = () if options == usual else (deals, target)
    return ", ".join(map(str, filter(None, (options["rules"], *length, options["tactics"] and "tactics"))))


def highest_card(players: int, tactics: bool) -> int:
    return HAND_SIZE * players + ROWS if tactics else HIGHEST_CARD


def cards(setup: Setup) -> Deck:
    return CARDS[: highest_card(setup.players, settings(setup).tactics)]


def cards_needed(setup: Setup) -> int:
    return highest_card(setup.players, tactics=True)
