"""Corrections to results. What the club's rules cannot know is checked here."""

from msgspec import Struct

from gamestore.club.events import Correction, GameRestored, GameVoided, PlayerRenamed
from gamestore.club.rules import NEW_CLUB
from gamestore.errors import InputError, NotFoundError, StoreError
from gamestore.gameplay.names import check_player_name, check_visible, player_key, tidied
from gamestore.projections.receipts import receipt
from gamestore.store import lookup, results, summaries
from gamestore.store.repository import Repository
from gamestore.store.schema import DAMAGED_RESULTS
from gamestore.text import quoted
from gamestore.writer import Writer


class Said(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    reason: str = ""
    by: str = ""


class Voiding(Said, frozen=True):
    game: str


class Restoring(Said, frozen=True):
    game: str


class Renaming(Said, frozen=True):
    old: str
    new: str


class Proposal(Struct, frozen=True):
    event: Correction
    effect: str


class Corrected(Struct, frozen=True):
    effect: str  # a sentence
    receipt: str  # for the club's stream, with this correction in it


def proposal(repository: Repository, wanted: Voiding | Restoring | Renaming, public: bool = False) -> Proposal:
    """This only reads. The `public` names an unlisted game by its whole id."""
    reason, by = tidied(wanted.reason), tidied(wanted.by)
    if isinstance(wanted, Renaming):
        renamed = PlayerRenamed(old=tidied(wanted.old), new=tidied(wanted.new), reason=reason, by=by)
        return Proposal(renamed, _effect_of_rename(repository, renamed.old, renamed.new))
    with repository.database.connection() as connection:
        ref = lookup.find(connection, wanted.game, public)
        game = summaries.stored(connection, ref.number)
    if isinstance(wanted, Restoring):
        return Proposal(GameRestored(game=ref.id, reason=reason, by=by), f"{ref.name} counts again.")
    if game is None:
        raise StoreError(DAMAGED_RESULTS)
    if game.status != "finished":
        remedy = "finish it, or abandon it" if game.status == "playing" else "it counts nowhere as it is"
        raise InputError(f"{ref.name} has no result to void; {remedy}.")
    effect = f"{ref.name} is void: it counts in no standings or ratings, and its log is unchanged."
    return Proposal(GameVoided(game=ref.id, reason=reason, by=by), effect)


def enact(writer: Writer, proposed: Proposal) -> Corrected:
    """Every figure has changed once this returns. `snapshots.renew` then only makes `stats` quick again."""
    change = writer.execute(writer.load_stream(NEW_CLUB), lambda _club: (proposed.event,))
    return Corrected(proposed.effect, str(receipt(change.after)))


def _effect_of_rename(repository: Repository, old: str, new: str) -> str:
    check_player_name(new)
    check_visible(new)
    club = repository.club()
    with repository.database.connection() as connection:
        known = frozenset(map(club.key, results.players(connection)))
    if club.key(old) not in known:
        raise NotFoundError(f"{quoted(old)} has finished no game; 'gamestore standings' lists the players.")
    if club.key(new) in known and club.key(new) != club.key(old):
        return f"{old} and {new} are now one player, {new}. To part them again, rename {old} to {old}."
    if club.is_former_name(old) and player_key(old) == player_key(new):
        return f"{new} and {club.counted_as(old)} are two players again."
    return f"The games of {old} now count under the name {new}."
