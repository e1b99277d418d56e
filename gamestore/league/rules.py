"""The corrections so far, and their decider."""

from functools import partial
from itertools import repeat
from typing import assert_never, cast, get_args

from more_itertools import first, iterate
from msgspec import Struct
from msgspec.structs import replace
from rpds import HashTrieMap

from gamestore.core.decider import Decider
from gamestore.core.event import Event
from gamestore.core.stream import Category
from gamestore.errors import InputError, MoveError, StaleError
from gamestore.game import Names
from gamestore.league.events import Correction, GameReplaced, GameRestored, GameVoided, PlayerRenamed, RenameEnded
from gamestore.play.creation import ID
from gamestore.play.names import check_player_name, check_text, is_bot, player_key
from gamestore.sequences import each, find
from gamestore.text import quoted

LONGEST_REASON = 500
NOTHING: "HashTrieMap[str, str]" = HashTrieMap()


class Tenure(Struct, frozen=True):
    """A name was this player's, until its rename ended."""

    player: str
    through: int  # in the journal
    order: int  # among all the renames that have ended


class Corrections(Struct, frozen=True):
    """A changed map shares nearly all of the old one, so a correction costs the same however many came before."""

    voided: "HashTrieMap[str, str]" = NOTHING  # the reason, by game id
    # By a name's key: what it was renamed to. A name in use leads to itself.
    renames: "HashTrieMap[str, str]" = NOTHING
    tenures: "HashTrieMap[str, tuple[Tenure, ...]]" = HashTrieMap()  # by a name's key, oldest first
    ended_renames: int = 0
    originals: "HashTrieMap[str, str]" = NOTHING  # by a replacement's id, the game that first had its place
    holders: "HashTrieMap[str, str]" = NOTHING  # by that game's id, the one that was last put in its place

    def bearer(self, name: str, place: int | None, after: int = 0) -> str:
        """The player who had this name in the game at this place in the journal, if it has been freed since."""
        if place is None or not self.ended_renames:
            return name
        tenure = find(lambda one: one.through >= place and one.order > after, self.tenures.get(player_key(name)) or ())
        return self.bearer(tenure.player, place, tenure.order) if tenure else name

    def bearers(self, names: Names, place: int | None) -> Names:
        return tuple(map(self.bearer, names, repeat(place)))

    def original(self, game: str) -> str:
        return self.originals.get(game) or game

    def holder(self, game: str) -> str:
        """Of a game and its replacements, only this one can count."""
        return self.holders.get(self.original(game)) or game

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
            holders = corrections.holders.insert(corrections.original(correction.game), correction.game)
            return replace(corrections, voided=corrections.voided.discard(correction.game), holders=holders)
        case GameReplaced():
            return _replaced(corrections, correction)
        case RenameEnded():
            return _freed(corrections, correction)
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
            _check_place_is_free(corrections, correction.game)
        case GameReplaced():
            _check_replacement(corrections, correction)
        case RenameEnded():
            if not corrections.is_former_name(correction.name):
                raise StaleError(f"{quoted(correction.name)} counts under no other name, so it has no rename to end.")
        case PlayerRenamed():
            _check_rename(corrections, correction.old, correction.new)
        case _:
            assert_never(correction)


def _renamed(corrections: Corrections, old: str, new: str) -> Corrections:
    """Names that led to `old` follow it, even out of a merge. `new` leads to itself, so there is never a ring."""
    return replace(corrections, renames=corrections.renames.insert(player_key(old), new).insert(player_key(new), new))


def _freed(corrections: Corrections, ended: RenameEnded) -> Corrections:
    """Names that led to this one stay with its player."""
    key, player, order = player_key(ended.name), corrections.counted_as(ended.name), corrections.ended_renames + 1
    followers = filter(lambda other: player_key(corrections.renames[other]) == key, corrections.renames)
    tenures = (*(corrections.tenures.get(key) or ()), Tenure(player, ended.through, order))
    return replace(
        corrections,
        renames=corrections.renames.update(dict.fromkeys(followers, player)).remove(key),
        tenures=corrections.tenures.insert(key, tenures),
        ended_renames=order,
    )


def _replaced(corrections: Corrections, replaced: GameReplaced) -> Corrections:
    original = corrections.original(replaced.game)
    return replace(
        corrections,
        voided=corrections.voided.insert(replaced.game, replaced.reason),
        originals=corrections.originals.insert(replaced.replacement, original),
        holders=corrections.holders.insert(original, replaced.replacement),
    )


def _check_replacement(corrections: Corrections, replaced: GameReplaced) -> None:
    """A game that is void already can be replaced, so that voiding it first loses nothing."""
    new = replaced.replacement
    each(partial(_check_explained, replaced.reason), (replaced.game, new))
    if new == replaced.game or any(
        map(lambda known: new in known, (corrections.originals, corrections.holders, corrections.voided))
    ):
        raise InputError("Only a new game can replace another.")
    _check_place_is_free(corrections, replaced.game)


def _check_place_is_free(corrections: Corrections, game: str) -> None:
    holder = corrections.holder(game)
    if holder != game and holder not in corrections.voided:
        raise StaleError(f"The game {holder} counts in that one's place; replace it instead, or void it first.")


def _check_explained(reason: str, game: str) -> None:
    if not ID.fullmatch(game):
        raise InputError(f"A game's id is 16 hex digits, not {quoted(game)}.")
    if not reason.strip():
        raise InputError("A game is voided only with a reason, which everyone can read; give one.")


def _check_void(corrections: Corrections, void: GameVoided) -> None:
    _check_explained(void.reason, void.game)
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
