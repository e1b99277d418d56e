"""Storing games that were played with real cards: all of them, or none."""

from collections.abc import Sequence
from functools import partial
from itertools import count

from more_itertools import all_unique, map_reduce
from msgspec import Struct
from msgspec.structs import replace

from gamestore.errors import ConflictError, GamestoreError, InputError
from gamestore.game import Lines
from gamestore.league.players import notes_on_each
from gamestore.league.replacing import Replacement, replacement
from gamestore.play.effects import fresh_opening
from gamestore.play.game_stream import GameAddition, GameStream, first_addition
from gamestore.play.names import default_name, spare_name
from gamestore.play.reporting import MOST_SHEETS, Report
from gamestore.sequences import each
from gamestore.store import lookup
from gamestore.store.writer import Writer, check_names_are_free
from gamestore.text import printable


class Recording(Struct, frozen=True):
    """Reports that the rules have passed."""

    reports: Sequence[Report]
    games: tuple[GameAddition, ...] = ()  # none if they are stored already
    replacement: Replacement = Replacement()
    notes: tuple[Lines, ...] = ()  # on each game


def prepared(writer: Writer, reports: Sequence[Report], public: bool = False) -> Recording:
    """This only reads. Each report has an id, so the same ones can be sent again when a reply is lost."""
    if not 1 <= len(reports) <= MOST_SHEETS:
        raise InputError(f"From 1 to {MOST_SHEETS} games are recorded at once, not {len(reports):,}; split them up.")
    if not all_unique(map(_id, reports)):
        raise InputError("Two of these games have the same id; choose each at random.")
    if len(reports) > 1 and any(map(lambda report: report.replaces is not None, reports)):
        raise InputError(f"One game can replace another, but there are {len(reports)} here; record it by itself.")
    notes = notes_on_each(writer, tuple(map(lambda one: (one.plan.seats or (), one.plan.league), reports)), public)
    if _stored(writer, reports):
        return Recording(reports, notes=notes)
    games = tuple(map(partial(_addition, writer, len(reports)), count(1), _named(writer, reports)))
    replacing = replacement(writer, reports[0], games[0].change.after, public)
    return Recording(reports, games, replacing, (replacing.notes + notes[0], *notes[1:]))


def record(writer: Writer, recording: Recording, public: bool = False) -> tuple[GameStream, ...]:
    if not recording.games:
        return _stored(writer, recording.reports)
    try:
        return writer.create_together(recording.games, recording.replacement.additions, public)
    except (ConflictError, InputError):
        if repeated := _stored(writer, recording.reports):  # the same request, to another server
            return repeated
        raise


def rehearsed(writer: Writer, recording: Recording, public: bool = False) -> tuple[GameStream, ...]:
    """What `record` would give or refuse, with nothing stored."""
    with writer.database.connection() as connection:
        check_names_are_free(connection, recording.games, public)
    return tuple(map(lambda game: game.change.after, recording.games)) or _stored(writer, recording.reports)


def _stored(writer: Writer, reports: Sequence[Report]) -> tuple[GameStream, ...]:
    """The games that these very reports have made, if they have."""
    refs = tuple(filter(None, map(writer.with_id, map(_id, reports))))
    if 0 < len(refs) < len(reports):
        raise InputError(f"Another game has the id {refs[0].id}; choose a new one at random.")
    games = tuple(map(lambda ref: writer.load(ref).stream, refs))
    each(lambda pair: pair[0].check_is_repeat(pair[1].state), zip(reports, games, strict=False))
    return games


def _named(writer: Writer, reports: Sequence[Report]) -> tuple[Report, ...]:
    """A default name has only the start of an id, so among hundreds of games two may be alike."""

    def default(report: Report) -> str:
        return default_name(printable(report.plan.game), _id(report))

    def named(report: Report) -> Report:
        clashes = len(alike[default(report)]) > 1 or lookup.named(connection, default(report))
        if report.plan.name is None and clashes:
            return replace(report, plan=replace(report.plan, name=spare_name(report.plan.game, _id(report))))
        return report

    alike = map_reduce(reports, default)
    with writer.database.connection() as connection:
        return tuple(map(named, reports))


def _addition(writer: Writer, games: int, place: int, report: Report) -> GameAddition:
    now = writer.now()
    try:
        events = report.events(now)
        return first_addition(fresh_opening(report.plan), events, now)
    except GamestoreError as error:
        if games == 1:
            raise
        raise InputError(f"Game {place}: {error} None of the {games} games was stored.") from error


def _id(report: Report) -> str:
    return printable(report.plan.id or "")
