"""Corrections to results. What their own rules cannot know is checked here."""

from collections.abc import Collection
from itertools import chain
from typing import TypeAlias

from more_itertools import map_reduce
from msgspec import Struct
from msgspec.structs import replace

from gamestore.core.receipts import receipt
from gamestore.core.stream import Stream
from gamestore.errors import InputError, NotFoundError, StoreError
from gamestore.league import seat_results
from gamestore.league.events import Correction, GameRestored, GameVoided, PlayerRenamed, RenameEnded
from gamestore.league.rules import NO_CORRECTIONS, Corrections, check
from gamestore.play.names import check_player_name, check_visible, player_key, tidied
from gamestore.store import journal, lookup, summaries
from gamestore.store.repository import Repository
from gamestore.store.schema import DAMAGED_RESULTS
from gamestore.store.writer import Writer
from gamestore.text import counted, quoted


class Explanation(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    reason: str = ""
    by: str = ""


class Voiding(Explanation, frozen=True):
    game: str


class Restoring(Explanation, frozen=True):
    game: str


class Renaming(Explanation, frozen=True):
    old: str
    new: str


class Releasing(Explanation, frozen=True):
    """Ends the rename of a former name."""

    name: str


Request: TypeAlias = Voiding | Restoring | Renaming | Releasing


class Preview(Struct, frozen=True):
    effect: str
    merges: bool
    games_together: int


class Proposal(Struct, frozen=True):
    event: Correction
    effect: str
    games_together: int | None = None  # for a merge
    seen: Stream[Corrections] | None = None  # if the corrections were read, so that they are audited only once


class Corrected(Struct, frozen=True):
    effect: str  # a sentence
    receipt: str  # for the corrections' stream, with this correction in it


def proposal(repository: Repository, wanted: Request, public: bool = False) -> Proposal:
    """This only reads. The `public` names an unlisted game by its whole id."""
    reason, by = tidied(wanted.reason), tidied(wanted.by)
    if isinstance(wanted, Renaming):
        seen = repository.load_stream(NO_CORRECTIONS)
        renamed = PlayerRenamed(old=tidied(wanted.old), new=tidied(wanted.new), reason=reason, by=by)
        return replace(_renaming(repository, seen.state, renamed), seen=seen)
    if isinstance(wanted, Releasing):
        return _releasing(repository, tidied(wanted.name), reason, by)
    with repository.database.connection() as connection:
        ref = lookup.find(connection, wanted.game, public)
        game = summaries.stored(connection, ref.key)
    if isinstance(wanted, Restoring):
        return Proposal(GameRestored(game=ref.id, reason=reason, by=by), f"{ref.name} counts again.")
    if game is None:
        raise StoreError(DAMAGED_RESULTS)
    if game.status != "finished":
        remedy = "finish it, or abandon it" if game.status == "playing" else "it counts nowhere as it is"
        raise InputError(f"{ref.name} has no result to void; {remedy}.")
    effect = f"{ref.name} is void: it counts in no standings or ratings, and its log is unchanged."
    return Proposal(GameVoided(game=ref.id, reason=reason, by=by), effect)


def preview(repository: Repository, wanted: Renaming) -> Preview:
    """What a rename would do, so that someone can be asked first."""
    proposed = proposal(repository, wanted)
    check((proposed.seen or NO_CORRECTIONS).state, proposed.event)
    return Preview(proposed.effect, proposed.games_together is not None, proposed.games_together or 0)


def enact(writer: Writer, proposed: Proposal) -> Corrected:
    """Every figure has changed once this returns. `snapshots.renew` then only makes `stats` quick again."""
    change = writer.execute(proposed.seen or writer.load_stream(NO_CORRECTIONS), lambda _corrections: (proposed.event,))
    return Corrected(proposed.effect, str(receipt(change.after)))


def _releasing(repository: Repository, name: str, reason: str, by: str) -> Proposal:
    seen = repository.load_stream(NO_CORRECTIONS)
    with repository.database.connection() as connection:
        ended = RenameEnded(name=name, through=journal.head(connection).last.seq, reason=reason, by=by)
    effect = f"The games so far stay with {seen.state.counted_as(name)}. From now on, {name} is another player."
    return Proposal(ended, effect, seen=seen)


def _renaming(repository: Repository, corrections: Corrections, renamed: PlayerRenamed) -> Proposal:
    old, new = renamed.old, renamed.new
    check_player_name(new)
    check_visible(new)
    with_freed_names = map(lambda tenure: tenure.player, chain.from_iterable(corrections.tenures.values()))
    with repository.database.connection() as connection:
        names = (*seat_results.spellings(connection, public=False), *with_freed_names)
    spellings = dict(map_reduce(names, corrections.key))
    if corrections.key(old) not in spellings:
        raise NotFoundError(f"{quoted(old)} has finished no game; the standings list the players.")
    if (
        corrections.key(new) in spellings
        and corrections.key(new) != corrections.key(old)
        and not corrections.is_former_name(new)
    ):
        theirs = spellings[corrections.key(new)]
        return _merge(
            repository, replace(renamed, new=corrections.counted_as(theirs[0])), spellings[corrections.key(old)], theirs
        )
    if corrections.is_former_name(old) and player_key(old) == player_key(new):
        return Proposal(renamed, f"{new} and {corrections.counted_as(old)} are two players again.")
    return Proposal(renamed, f"The games of {old} now count under the name {new}.")


def _merge(repository: Repository, renamed: PlayerRenamed, olds: Collection[str], news: Collection[str]) -> Proposal:
    """Two names that have sat at one table are probably two people."""
    old, new = renamed.old, renamed.new
    with repository.database.connection() as connection:
        met = seat_results.games_together(connection, olds, news)
    warning = f" They sat together in {counted(met, 'game')}, which cannot be rated now." if met else ""
    effect = f"{old} and {new} are now one player, {new}.{warning} To part them again, rename {old} to {old}."
    return Proposal(renamed, effect, met)
