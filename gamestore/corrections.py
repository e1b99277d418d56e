"""Corrections to results. What the club's rules cannot know is checked here."""

from collections.abc import Collection

from more_itertools import map_reduce
from msgspec import Struct
from msgspec.structs import replace

from gamestore.club.events import Correction, GameRestored, GameVoided, PlayerRenamed
from gamestore.club.rules import NEW_CLUB
from gamestore.errors import InputError, NotFoundError, StoreError
from gamestore.gameplay.names import check_player_name, check_visible, player_key, tidied
from gamestore.projections.receipts import receipt
from gamestore.store import lookup
from gamestore.store.caches import results, summaries
from gamestore.store.repository import Repository
from gamestore.store.schema import DAMAGED_RESULTS
from gamestore.text import counted, quoted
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
        return _renaming(
            repository, PlayerRenamed(old=tidied(wanted.old), new=tidied(wanted.new), reason=reason, by=by)
        )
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


def _renaming(repository: Repository, renamed: PlayerRenamed) -> Proposal:
    old, new = renamed.old, renamed.new
    check_player_name(new)
    check_visible(new)
    club = repository.club()
    with repository.database.connection() as connection:
        spellings = dict(map_reduce(results.spellings(connection, public=False), club.key))
    if club.key(old) not in spellings:
        raise NotFoundError(f"{quoted(old)} has finished no game; 'gamestore standings' lists the players.")
    if club.key(new) in spellings and club.key(new) != club.key(old) and not club.is_former_name(new):
        theirs = spellings[club.key(new)]
        return _merge(repository, replace(renamed, new=club.counted_as(theirs[0])), spellings[club.key(old)], theirs)
    if club.is_former_name(old) and player_key(old) == player_key(new):
        return Proposal(renamed, f"{new} and {club.counted_as(old)} are two players again.")
    return Proposal(renamed, f"The games of {old} now count under the name {new}.")


def _merge(repository: Repository, renamed: PlayerRenamed, olds: Collection[str], news: Collection[str]) -> Proposal:
    """Two names that have sat at one table are probably two people."""
    old, new = renamed.old, renamed.new
    with repository.database.connection() as connection:
        met = results.games_together(connection, olds, news)
    warning = f" They sat together in {counted(met, 'game')}, which cannot be rated now." if met else ""
    effect = f"{old} and {new} are now one player, {new}.{warning} To part them again, rename {old} to {old}."
    return Proposal(renamed, effect)
