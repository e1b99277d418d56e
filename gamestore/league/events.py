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


class GameReplaced(Explained, frozen=True, kw_only=True):
    """The game is void, and another takes its place in the order of ratings."""

    type = "game_replaced"
    game: str
    replacement: str


class PlayerRenamed(Explained, frozen=True, kw_only=True):
    type = "player_renamed"
    old: str
    new: str


class RenameEnded(Explained, frozen=True, kw_only=True):
    """A former name is free for somebody else. The games so far stay with the player who had it."""

    type = "rename_ended"
    name: str
    through: int  # the journal's last entry at the time


Correction: TypeAlias = GameVoided | GameRestored | GameReplaced | PlayerRenamed | RenameEnded
