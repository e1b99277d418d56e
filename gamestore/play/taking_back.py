"""Where a move may be taken back, and what a position remembers so that one can be."""

from itertools import filterfalse
from typing import Any, TypeAlias

from more_itertools import ilen
from msgspec import Struct

from gamestore.play.events import GameCreated
from gamestore.play.names import is_bot
from gamestore.sequences import find

MOST_IN_A_ROW = 20  # with a limit, a position stays the same size however long the game is


Answered: TypeAlias = tuple[tuple[int, str], ...]  # the seat and the ask of each move in this turn


class Checkpoint(Struct, frozen=True, gc=False):
    """The game just before the person's move, which is event `seq`."""

    seq: int
    game_state: Any
    answered: Answered


Checkpoints: TypeAlias = tuple[Checkpoint, ...]  # the latest is last


def why_moves_stand(created: GameCreated) -> str | None:
    """None for a game in which a move may be taken back."""
    reasons = {
        "in a league game": created.league,
        "in a game without hints": created.no_hints,
        "in a game that was started on a server": created.awaits_words or created.turn_seconds,
        "in a simulated or reported game": created.simulated or created.played_on,
        "unless one person plays, against bots": ilen(filterfalse(is_bot, created.seats)) != 1,
    }
    return find(reasons.get, reasons)
