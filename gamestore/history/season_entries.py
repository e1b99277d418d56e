"""Holding a season's proof to its own journal, and folding its entries into a table."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial, reduce
from itertools import chain
from operator import itemgetter
from typing import cast

from more_itertools import duplicates_everseen
from msgspec import Struct, ValidationError, convert
from msgspec.structs import replace

from gamestore.core import journal
from gamestore.core.audit import TIME
from gamestore.errors import GamestoreError
from gamestore.league.events import Correction
from gamestore.league.proof import Entry, Opened, SeasonProof
from gamestore.league.rename_reach import RENAMES
from gamestore.league.rules import CORRECTIONS, Corrections, check, evolve
from gamestore.league.standings import SINGLE_POOL, Ranking, StandingsRow, standings
from gamestore.league.totals import Finished, totalled
from gamestore.play.game_stream import game_ref
from gamestore.play.names import name_key
from gamestore.play.views.summary import blank_summary
from gamestore.sequences import indexed, places
from gamestore.store.facts import CorrectionMade, Ending
from gamestore.store.journal import decoded, kind_of

DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
KINDS = indexed(lambda kind: kind.type, CORRECTIONS.decider.events)

Endings = Mapping[int, Ending]  # by entry


class Corrected(Struct, frozen=True):
    """An unlisted game's id is not known, so here every game goes by the number of its entry."""

    corrections: Corrections = Corrections()
    faults: tuple[str, ...] = ()


def entry_fault(proof: SeasonProof, entry: Entry) -> str | None:
    """What has the league's tag must be opened, and what is opened must be what was sealed."""
    is_tagged = entry.data.tag == journal.tag(proof.key, entry.seq)
    if entry.facts is None or entry.salt is None:
        is_hidden = is_tagged or entry.facts is not None
        return f"Entry {entry.seq} ({entry.type}) is this league's, but was left out." if is_hidden else None
    facts = decoded(entry.facts)
    if facts is None:
        return f"Entry {entry.seq} cannot be read; it is damaged, or from a newer release."
    sealed = journal.entry(kind_of(type(facts)), entry.seq, entry.facts, entry.salt, proof.key if is_tagged else None)
    if (sealed.type, sealed.commitment) != (entry.type, entry.data.commitment):
        return f"Entry {entry.seq} ({entry.type}) was changed: these are not the facts that the journal sealed."
    is_rename = isinstance(facts, CorrectionMade) and facts.action in RENAMES
    is_own = is_tagged and name_key(facts.league or "") == name_key(proof.league)
    if not (is_own or (is_rename and facts.league is None and sealed.tag == entry.data.tag)):
        return f"Entry {entry.seq} ({entry.type}) is shown as this league's, but is filed under another."
    return None


def ending_faults(endings: Endings) -> Iterator[str]:
    """All that can be asked of a game whose log is not seen."""
    heads = map(lambda game: game.head, endings.values())
    ids = map(lambda game: game.id, endings.values())
    pins = chain(heads, filter(None, ids))
    impossible = filter(lambda seq: not _is_possible(endings[seq]), endings)
    return chain(
        map("The game {} has two entries, so it would count twice.".format, duplicates_everseen(pins)),
        map("Entry {} has a result that no game can have.".format, impossible),
    )


def corrected(endings: Endings, opened: tuple[Opened, ...]) -> Corrected:
    return reduce(partial(_with_correction, endings), opened, Corrected())


def table(endings: Endings, corrections: Corrections) -> tuple[StandingsRow, ...]:
    def finished(seq: int) -> Finished:
        game, place = endings[seq], int(corrections.original(stand_in_id(seq)), 16)
        summary = replace(
            blank_summary(game_ref(stand_in_id(seq), ""), game.game, "finished"),
            labels=game.labels,
            seats=game.seats,
            scores=game.scores,
            best=game.best,
            winners=game.winners,
            hinted_seats=game.hinted_seats,
            absent_seats=game.absent_seats,
        )
        return Finished(summary, SINGLE_POOL, game.day, place)

    games = map(finished, filter(lambda seq: endings[seq].status == "finished", endings))
    return standings(corrections, (), totalled(corrections, sorted(games, key=lambda game: game.place or 0)), Ranking())


def event_of(made: CorrectionMade, id_at: Callable[[int], str | None]) -> Correction:
    """`id_at` names the game that ended at an entry. One that it does not know is left out, which the event refuses."""
    games = {"game": id_at(made.entry or 0), "replacement": id_at(made.replacement or 0)}
    if made.data.keys() & games.keys() or not TIME.fullmatch(made.at):
        raise KeyError(made.action)
    return cast(Correction, convert({**made.data, **dict(filter(itemgetter(1), games.items()))}, KINDS[made.action]))


def stand_in_id(seq: int) -> str:
    return f"{seq:016x}"


def _is_possible(game: Ending) -> bool:
    if "simulated" in game.labels or not DAY.fullmatch(game.day):
        return False
    if game.status != "finished":
        return game.status == "abandoned"
    best = (max if game.best == "most" else min)(game.scores, default=0)
    leaders = tuple(filter(lambda seat: game.scores[seat - 1] == best, places(game.scores)))
    return len(game.seats) == len(game.scores) > 0 and game.winners == leaders and max(map(abs, game.scores)) < 2**63


def _with_correction(endings: Endings, so_far: Corrected, opened: Opened) -> Corrected:
    if not isinstance(opened.facts, CorrectionMade):
        return so_far
    try:
        event = event_of(opened.facts, lambda seq: stand_in_id(seq) if seq in endings and seq < opened.seq else None)
        check(so_far.corrections, event)
    except (GamestoreError, ValidationError, KeyError):
        return replace(so_far, faults=(*so_far.faults, f"Entry {opened.seq} is a correction that the rules refuse."))
    return replace(so_far, corrections=evolve(so_far.corrections, event))
