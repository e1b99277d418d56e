"""The corrections so far, and their decider."""

from typing import assert_never, cast, get_args

from more_itertools import first, iterate
from msgspec import Struct
from msgspec.structs import replace
from rpds import HashTrieMap

from gamestore.core.decider import Decider
from gamestore.core.event import Event
from gamestore.core.stream import Category
from gamestore.errors import InputError, MoveError, StaleError
from gamestore.league.events import Correction, GameRestored, GameVoided, PlayerRenamed
from gamestore.play.creation import ID
from gamestore.play.names import check_player_name, check_text, is_bot, player_key
from gamestore.sequences import each
from gamestore.text import quoted

LONGEST_REASON = 500
NOTHING: "HashTrieMap[str, str]" = HashTrieMap()


class Corrections(Struct, frozen=True):
    """A changed map shares nearly all of the old one, so a correction costs the same however many came before."""

    voided: "HashTrieMap[str, str]" = NOTHING  # the reason, by game id
    # By a name's key: what it was renamed to. A name in use leads to itself.
    renames: "HashTrieMap[str, str]" = NOTHING

    def counted_as(self, player: str) -> str:
        """The name at the end of its renames."""
        if player_key(player) not in self.renames:
            return player
        return first(filter(lambda name: self._next_name(name) == name, iterate(self._next_name, player)))

    def key(self, player: str) -> str:
        """Equal for all the names of one player."""
        return player_key(self.counted_as(player))

    def is_former_name(self, player: str) -> bool:
        return self.key(player) != player_key(player)

    def _next_name(self, player: str) -> str:
        return self.renames.get(player_key(player), player)


def evolve(corrections: Corrections, event: Event) -> Corrections:
    match correction := cast(Correction, event):
        case GameVoided():
            return replace(corrections, voided=corrections.voided.insert(correction.game, correction.reason))
        case GameRestored():
            return replace(corrections, voided=corrections.voided.discard(correction.game))
        case PlayerRenamed():
            return _renamed(corrections, correction.old, correction.new)
        case _:
            assert_never(correction)


def check(corrections: Corrections, event: Event) -> None:
    correction = cast(Correction, event)
    check_text("A reason", correction.reason, LONGEST_REASON)
    check_text("A name", correction.by)
    match correction:
        case GameVoided():
            _check_void(corrections, correction)
        case GameRestored():
            if correction.game not in corrections.voided:
                raise StaleError("That game is not void, so it counts already.")
        case PlayerRenamed():
            _check_rename(corrections, correction.old, correction.new)
        case _:
            assert_never(correction)


def _renamed(corrections: Corrections, old: str, new: str) -> Corrections:
    """Names that led to `old` follow it, even out of a merge. `new` leads to itself, so there is never a ring."""
    return replace(corrections, renames=corrections.renames.insert(player_key(old), new).insert(player_key(new), new))


def _check_void(corrections: Corrections, void: GameVoided) -> None:
    if not ID.fullmatch(void.game):
        raise InputError(f"A game's id is 16 hex digits, not {quoted(void.game)}.")
    if not void.reason.strip():
        raise InputError("A game is voided only with a reason, which everyone can read; give one.")
    if void.game in corrections.voided:
        raise StaleError(f"That game is void already, for the reason {quoted(corrections.voided[void.game])}.")


def _check_rename(corrections: Corrections, old: str, new: str) -> None:
    each(check_player_name, (old, new))
    if is_bot(old) != is_bot(new):
        raise InputError("A person's games cannot count as a bot's, or a bot's as a person's.")
    if player_key(old) in corrections.renames and corrections.counted_as(old) == new:
        raise StaleError(f"{quoted(old)} counts as {quoted(new)} already.")
    if corrections.is_former_name(new) and player_key(old) not in (corrections.key(new), player_key(new)):
        raise MoveError(f"{quoted(new)} now counts as {quoted(corrections.counted_as(new))}; use that name.")


# Its stored name is from the first release that had it.
CORRECTIONS = Category("club", Decider(events=get_args(Correction), evolve=evolve, check=check), Corrections())
CORRECTIONS_ID = "corrections"  # no game's id can be this, so their receipts cannot be confused
NO_CORRECTIONS = CORRECTIONS.empty(CORRECTIONS_ID)
