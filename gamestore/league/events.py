"""What someone has said about results, and why."""

from typing import TypeAlias

from gamestore.core.event import Event


class Explained(Event, frozen=True, kw_only=True):
    reason: str = ""
    by: str = ""  # who says so, in their own words: there are no accounts


class GameVoided(Explained, frozen=True, kw_only=True):
    type = "game_voided"
    game: str  # its id


class GameRestored(Explained, frozen=True, kw_only=True):
    type = "game_restored"
    game: str


class PlayerRenamed(Explained, frozen=True, kw_only=True):
    type = "player_renamed"
    old: str
    new: str


Correction: TypeAlias = GameVoided | GameRestored | PlayerRenamed
