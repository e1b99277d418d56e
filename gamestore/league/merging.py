"""Adding a league from another database to this one, in the order of that database's journal."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial, reduce
from itertools import chain
from typing import NamedTuple

from more_itertools import first
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, select

from gamestore.core.cycle import decide, fold
from gamestore.core.event import Event
from gamestore.core.records import Tail, decoded
from gamestore.core.stream import Stream
from gamestore.errors import InputError, MoveError
from gamestore.league import finished_games
from gamestore.league.events import Correction, Explained, RenameEnded
from gamestore.league.rules import CORRECTIONS, NO_CORRECTIONS, Corrections
from gamestore.league.totals import Finished
from gamestore.play.audit import AuditedLog
from gamestore.play.names import name_key
from gamestore.sequences import find
from gamestore.store import event_log, journal
from gamestore.store.facts import Ending
from gamestore.store.schema import endings, results, summaries
from gamestore.store.writer import Origin, Writer
from gamestore.text import quoted


class Played(NamedTuple):
    seq: int  # in the other journal
    ending: Ending
    log: AuditedLog


class Amended(NamedTuple):
    seq: int
    at: str
    correction: Correction


class History(Struct, frozen=True):
    """A league, as another database has it."""

    league: str
    source: str
    games: tuple[Played, ...]
    corrections: tuple[Amended, ...]


class Merged(Struct, frozen=True, tag="league"):
    """What was new."""

    league: str
    games: int
    corrections: int
    unrated: int  # were rated there, and are here already as single logs


class _Progress(Struct, frozen=True):
    corrections: Stream[Corrections]
    games: int = 0


def merge(writer: Writer, connection: Connection, history: History) -> Merged:
    """In the transaction of `Writer.importing`, which a refusal undoes."""
    before = event_log.audited(connection, NO_CORRECTIONS).or_raise()
    is_first = finished_games.league_named(connection, history.league) is None
    new = _not_made_here(connection, history.corrections)
    steps: list[Played | Amended] = [*history.games, *new]
    take = partial(_take, writer, connection, history)
    after = reduce(take, sorted(steps, key=lambda step: step.seq), _Progress(before))
    if new:
        _check_other_leagues_stay(connection, history.league, before.state, after.corrections.state)
    if is_first:
        _check_players_are_the_same(connection, history, after.corrections.state)
    return Merged(history.league, after.games, len(new), sum(map(partial(_lost_its_rating, connection), history.games)))


def _not_made_here(connection: Connection, theirs: Sequence[Amended]) -> tuple[Amended, ...]:
    """A game's second void is new if it has been voided here only once, whoever did that, and when.

    So nothing is done twice, and what has been undone here stays undone.
    """
    records = event_log.read(connection, NO_CORRECTIONS.ref)
    unmatched = Counter(map(_effect, decoded(CORRECTIONS.decider.events, Tail.of(records)) if records else ()))

    def is_new(amended: Amended) -> bool:
        unmatched[_effect(amended.correction)] -= 1
        return unmatched[_effect(amended.correction)] < 0

    return tuple(filter(is_new, theirs))


def _effect(correction: Event) -> Event:
    assert isinstance(correction, Explained)
    bare = replace(correction, reason="", by="")
    return replace(bare, through=0) if isinstance(bare, RenameEnded) else bare


def _take(
    writer: Writer, connection: Connection, history: History, so_far: _Progress, step: Played | Amended
) -> _Progress:
    if isinstance(step, Played):
        _, added = writer.add_log(connection, step.log, Origin(history.source, step.ending))
        return replace(so_far, games=so_far.games + bool(added))
    correction = step.correction
    if isinstance(correction, RenameEnded):
        correction = replace(correction, through=_entry_here(connection, history.games, correction.through))
    try:
        addition = decide(so_far.corrections, lambda _corrections: (correction,), step.at)
    except (InputError, MoveError) as error:
        about = find(lambda game: game.log.ref.id == getattr(correction, "game", None), history.games)
        subject = f"the game {quoted(about.log.ref.name)}" if about else "a player's name"
        clash = f"Its correction of {subject}, made on {step.at[:10]}, clashes with a correction here."
        raise InputError(f"{clash} {error}") from error
    return replace(so_far, corrections=writer.add(connection, addition))


def _entry_here(connection: Connection, games: Iterable[Played], through: int) -> int:
    """The entry of this journal that parts the league's games as `through` does in the other."""
    following = find(lambda game: game.seq > through, games)
    ended = following and _ending_here(connection, following)
    return ended.seq - 1 if ended else journal.head(connection).last.seq


def _ending_here(connection: Connection, game: Played) -> journal.Note | None:
    return journal.ending_in(journal.notes_on(connection, game.log.ref.id))


def _lost_its_rating(connection: Connection, game: Played) -> bool:
    ended = _ending_here(connection, game)
    return ended is not None and isinstance(ended.facts, Ending) and ended.facts.labels != game.ending.labels


def _check_other_leagues_stay(connection: Connection, league: str, before: Corrections, after: Corrections) -> None:
    """A rename is for a whole database, but the file speaks for one league."""
    seats = (
        select(summaries.c.league, results.c.player, endings.c.place)
        .join_from(results, summaries, results.c.game_number == summaries.c.game_number)
        .join(endings, endings.c.game_number == results.c.game_number)
        .where(summaries.c.league != name_key(league))
    )

    def counts_as(corrections: Corrections, player: str, place: int) -> str:
        return corrections.counted_as(corrections.bearer(player, place))

    def moves(player: str, place: int) -> bool:
        return name_key(counts_as(before, player, place)) != name_key(counts_as(after, player, place))

    with connection.execute(seats) as rows:
        moved = find(lambda row: moves(row.player, row.place), rows)
    if moved:
        other = finished_games.league_named(connection, moved.league) or moved.league
        raise InputError(
            f"A rename in it would move the games of {quoted(moved.player)} in the league {quoted(other)} to "
            f"{quoted(counts_as(after, moved.player, moved.place))}. If they are one player, rename them here first; "
            "if not, use another database."
        )


def _check_players_are_the_same(connection: Connection, history: History, here: Corrections) -> None:
    """Or a rename that was made here would quietly change the table as it arrives."""
    there = fold(NO_CORRECTIONS, tuple(map(lambda amended: amended.correction, history.corrections)))
    places = dict(map(lambda game: (game.log.ref.id, game.seq), history.games))

    def differences(finished: Finished) -> Iterable[tuple[str, str]]:
        game = finished.summary
        theirs = map(there.counted_as, there.bearers(game.seats, places[there.original(game.id)]))
        ours = map(here.counted_as, finished.as_counted(here).seats)
        return filter(lambda names: name_key(names[0]) != name_key(names[1]), zip(theirs, ours, strict=True))

    with finished_games.in_order(connection, league=history.league) as arrived:
        different = first(chain.from_iterable(map(differences, arrived)), None)
    if different:
        theirs, ours = map(quoted, different)
        raise InputError(
            f"A rename here would count the games of its player {theirs} as {ours}. If they are one player, "
            "rename them there and export again; if not, end the rename here."
        )
