"""What a viewer is given of a game. Whatever leaves for a player passes through here."""

from collections.abc import Iterator, Mapping
from itertools import chain, repeat
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import asdict

from gamestore.game import EVERYTHING, PUBLIC, Event, Lines, Viewer
from gamestore.history.audit import Log
from gamestore.history.decisions import check_seat
from gamestore.history.events import SecretKept, WordAdded
from gamestore.history.names import distinct
from gamestore.history.position import Position, is_shared
from gamestore.history.records import Record
from gamestore.history.referee import moves, question_id
from gamestore.history.summary import summary
from gamestore.history.table import Table


class Question(Struct, frozen=True):
    """What a seat is being asked."""

    id: str
    seat: int
    ask: str
    moves: tuple[str, ...]
    prompt: Lines


class Disclosed(Struct, frozen=True, omit_defaults=True):
    """A record with only the fields that its viewer may see."""

    seq: int
    at: str
    type: str
    data: Mapping[str, Any]
    hash: str | None = None


def viewer_of(table: Table, seat: int | None = None, reveal: bool = False) -> Viewer:
    """One seat's view if asked for. Otherwise an ended game shows everything, and any other what is public."""
    if seat is not None:
        check_seat(table.position, seat)
        return Viewer(seat, everything=reveal)
    return EVERYTHING if reveal or table.ended else PUBLIC


def snapshot(table: Table, viewer: Viewer) -> dict[str, Any]:
    """The position as `show --json`, the server and outside bots give it."""
    return {**overview(table), **to_builtins(table.position.view(viewer))}


def overview(table: Table) -> dict[str, Any]:
    """The part of a snapshot that every game has, and every viewer shares."""
    created = table.position.created
    return {
        **asdict(summary(table)),
        "names": table.names,
        "commitment": created.commitment,
        "parent": created.parent and {"id": created.parent.id, "turn": created.parent.turn},
        "turn_seconds": created.turn_seconds,
    }


def question(position: Position, seat: int) -> Question | None:
    names = distinct(position.created.seats)
    choices = moves(position, seat)
    if not choices:
        return None
    if isinstance(choices[0], WordAdded):
        prompt: Lines = (f"{names[seat - 1]}, are you ready?",)
    else:
        prompt = position.game.wording.prompt(position.view(Viewer(seat)), names)
    answers = tuple(map(lambda move: move.answer, choices))
    return Question(question_id(position, choices[0]), seat, choices[0].ask, answers, prompt)


def fields(position: Position, event: Event, viewer: Viewer) -> Mapping[str, Any]:
    if isinstance(event, SecretKept) and not viewer.everything:
        return {}
    if is_shared(event) or event is position.created or event is position.kept:
        return dict(to_builtins(event))
    return position.game.disclose(event, viewer)


def disclosed(log: Log, viewer: Viewer) -> Iterator[Disclosed]:
    events = chain((log.opening.created, log.opening.kept), log.events)
    return map(_disclosed, repeat(log.table.position), log.records, events, repeat(viewer))


def _disclosed(position: Position, record: Record, event: Event, viewer: Viewer) -> Disclosed:
    # The hashes on either side of a hidden card would give it away in 104 guesses.
    chain_hash = record.hash.hex() if viewer.everything else None
    return Disclosed(record.seq, record.at, record.type, fields(position, event, viewer), chain_hash)
