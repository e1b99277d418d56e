"""Importing logs and league files: each is audited, and then all of them are stored or none."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import starmap

from msgspec import Struct
from sqlalchemy import Connection

from gamestore.core.records import Record
from gamestore.errors import DamagedError, InputError
from gamestore.files.logs import LARGEST_LOG, log_in
from gamestore.files.reading import MEGABYTE
from gamestore.history.season_audit import audit_season
from gamestore.history.season_entries import event_of
from gamestore.league.league_file import LeagueFile, league_in
from gamestore.league.merging import Amended, History, Merged, Played, merge
from gamestore.league.proof import Opened
from gamestore.play.audit import AuditedLog, audit
from gamestore.sequences import indexed
from gamestore.store.facts import CorrectionMade
from gamestore.store.writer import Origin, Writer
from gamestore.text import printable, shortened

LARGEST_IMPORT = LARGEST_LOG  # all its files together
NOTHING = "Nothing was imported"


class File(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    content: bytes


class Added(Struct, frozen=True, tag="game"):
    id: str
    name: str
    events: int  # that were new


def check_size(size: int) -> None:
    if size > LARGEST_IMPORT:
        raise InputError(f"{NOTHING}: the limit is {LARGEST_IMPORT // MEGABYTE} MB for all the files together.")


def import_files(files: Sequence[File], writer: Writer) -> tuple[Added | Merged, ...]:
    """The audits come first, so that other writers wait only for the storing."""
    check_size(sum(map(lambda file: len(file.content), files)))
    names = tuple(map(lambda file: printable(shortened(file.name, 500)), files))
    audited = tuple(map(_audited, names, map(lambda file: file.content, files)))
    with writer.importing() as connection:
        return tuple(map(partial(_stored, writer, connection), names, audited))


def _audited(name: str, content: bytes) -> AuditedLog | History:
    league = league_in(content, name)
    return _history(name, league) if league else _log(name, log_in(content, name))


def _log(name: str, records: Sequence[Record]) -> AuditedLog:
    return audit(records).or_raise(f"{NOTHING}: {name}")


def _history(name: str, file: LeagueFile) -> History:
    proof, logs = file.proof, tuple(file.logs)
    report = audit_season(proof, logs)
    if not report.ok:
        raise DamagedError(f"{NOTHING}: {name} fails its audit. {report.faults[0]}")
    if not proof.endings:
        raise InputError(f"{NOTHING}: no game of the league in {name} has ended; export it again when one has.")
    if report.unseen:
        raise InputError(f"{NOTHING}: {name} lacks the log of an unlisted game; export the league again.")
    by_head = indexed(lambda log: log.stream.last.hash.hex(), map(partial(_log, name), logs))

    games = tuple(starmap(lambda seq, ending: Played(seq, ending, by_head[ending.head]), proof.endings.items()))
    ids = dict(map(lambda game: (game.seq, game.log.ref.id), games))
    source = printable(shortened(" ".join(map(str, filter(None, (report.journal, report.signer)))), 300))
    return History(proof.league, source, games, tuple(filter(None, map(partial(_amended, ids), proof.opened))))


def _amended(ids: Mapping[int, str], entry: Opened) -> Amended | None:
    made = entry.facts
    if not isinstance(made, CorrectionMade):
        return None
    return Amended(entry.seq, made.at, event_of(made, ids.get))


def _stored(writer: Writer, connection: Connection, name: str, audited: AuditedLog | History) -> Added | Merged:
    try:
        if isinstance(audited, History):
            return merge(writer, connection, audited)
        ref, events = writer.add_log(connection, audited, Origin("a file"))
    except InputError as error:
        raise InputError(f"{NOTHING}, because of {name}. {error}") from error
    return Added(ref.id, ref.name, events)
