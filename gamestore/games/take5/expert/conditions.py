"""What stays the same through a game, and changes how it is best played."""

from msgspec import Struct

from gamestore.games.take5.view import View


class Conditions(Struct, frozen=True):
    opponents: int
    highest_card: int
    simple_rules: bool
    professional: bool


def conditions_of(view: View) -> Conditions:
    return Conditions(len(view.scores) - 1, view.highest_card, view.rules == "simple", view.professional)
