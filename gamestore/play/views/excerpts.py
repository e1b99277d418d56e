"""A replay with a whole score sheet in every turn would grow as the square of the sheet's length."""

from typing import Any

from gamestore.games.reported.rules import excerpt
from gamestore.play.position import Position
from gamestore.play.replay import Turn

LONGEST_WHOLE_SHEET = 50  # turns


def replayed(final: Position, turn: Turn, view: Any) -> Any:
    """A view from this turn, as a replay shows it. Of a long sheet, only the last turn has every deal."""
    turns = final.outcome.turns
    is_cut = view and final.game.is_reported and turns > LONGEST_WHOLE_SHEET and turn.number < turns
    return excerpt(view) if is_cut else view
