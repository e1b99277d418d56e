"""Who may see what. Whatever leaves for a player passes through here, and what is not named here is hidden."""

from collections.abc import Iterator, Mapping
from itertools import chain, repeat
from typing import Any, cast

from msgspec import Struct, to_builtins
from msgspec.structs import asdict

from gamestore.core.event import Event
from gamestore.core.records import Record
from gamestore.errors import DeniedError, InputError
from gamestore.game import EVERYTHING, PUBLIC, Lines, Viewer, withheld
from gamestore.play.audit import AuditedLog
from gamestore.play.decisions import check_seat
from gamestore.play.events import (
    CameBack,
    GameAbandoned,
    GameCreated,
    GameFinished,
    HintTaken,
    MoveTakenBack,
    SecretKept,
    SecretShown,
    SharedEvent,
    StoodIn,
    TimedOut,
    WordAdded,
)
from gamestore.play.game_stream import GameStream
from gamestore.play.position import Position, is_shared
from gamestore.play.referee import moves, question_id
from gamestore.play.views.summary import summarise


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


class Asker(Struct, frozen=True):
    """Who wants to look: the owner of the database, or a visitor to a server, who may hold a seat's token."""

    is_owner: bool = False
    seat: int | None = None


OWNER = Asker(is_owner=True)


def viewer_of(position: Position, asker: Asker, seat: int | None = None, reveal: bool = False) -> Viewer:
    """One seat's view if asked for. Otherwise an ended game shows everything, and any other what is public."""
    if not (asker.is_owner or position.ended):
        if reveal:
            raise DeniedError("--reveal is for the owner of a database; a server shows hidden cards when a game ends.")
        if seat not in (None, asker.seat):
            raise DeniedError(f"Seat {seat}'s view needs its link until the game ends; leave out --as.")
        return live_viewer(position, asker.seat)
    if seat is not None:
        check_seat(position, seat)
        return Viewer(seat, everything=reveal)
    return EVERYTHING if reveal or position.ended else PUBLIC


def live_viewer(position: Position, seat: int | None) -> Viewer:
    """For a player or a spectator who follows a game as it happens. Its end shows them everything.

    Someone who sits out a deal watches it as a spectator.
    """
    return PUBLIC if seat in position.returning and not position.ended else Viewer(seat, everything=position.ended)


def check_log_is_open(stream: GameStream, asker: Asker, viewer: Viewer) -> None:
    """The portable log holds every card, and the secret."""
    if viewer.everything or stream.state.ended:
        return
    if asker.is_owner:
        raise InputError(f"{stream.ref.name} is unfinished, and its log shows every card; add --reveal to export it.")
    raise DeniedError(f"{stream.ref.name} is unfinished, and its log opens only when it ends.")


def snapshot(stream: GameStream, viewer: Viewer) -> dict[str, Any]:
    """The position as `show --json`, the server and outside bots give it."""
    return {**overview(stream), **to_builtins(stream.state.view(viewer))}


def overview(stream: GameStream) -> dict[str, Any]:
    """The part of a snapshot that every game has, and every viewer shares."""
    position, created = stream.state, stream.state.created
    return {
        **asdict(summarise(stream)),
        "names": position.names,
        "commitment": created.commitment,
        "parent": created.parent and {"id": created.parent.id, "turn": created.parent.turn},
        "turn_seconds": created.turn_seconds,
        **({"stood_in": position.stood_in, "returning": position.returning} if position.held_from else {}),
    }


def question(position: Position, seat: int, worded: bool = True) -> Question | None:
    choices = moves(position, seat)
    if not choices or seat in position.stood_in:
        return None
    if not worded:
        prompt: Lines = ()
    elif isinstance(choices[0], WordAdded):
        prompt = (f"{position.names[seat - 1]}, are you ready?",)
    else:
        prompt = position.game.wording.prompt(position.view(Viewer(seat)), position.names)
    answers = tuple(map(lambda move: move.answer, choices))
    return Question(question_id(position, choices[0]), seat, choices[0].ask, answers, prompt)


def fields(position: Position, event: Event, viewer: Viewer) -> Mapping[str, Any]:
    if is_shared(event) or isinstance(event, GameCreated | SecretKept):
        return _shared_fields(cast(SharedEvent | GameCreated | SecretKept, event), viewer)
    return position.game.disclose(event, viewer) if type(event) in position.game.events else {}


def disclosed(log: AuditedLog, viewer: Viewer) -> Iterator[Disclosed]:
    events = chain((log.opening.created, log.opening.kept), log.events)
    return map(_disclosed, repeat(log.position), log.records, events, repeat(viewer))


def _shared_fields(event: SharedEvent | GameCreated | SecretKept, viewer: Viewer) -> Mapping[str, Any]:
    match event:
        case SecretKept():
            return dict(to_builtins(event)) if viewer.everything else {}
        case GameCreated() | GameFinished() | GameAbandoned() | SecretShown():
            return dict(to_builtins(event))
        case WordAdded() | HintTaken() | MoveTakenBack() | TimedOut() | StoodIn() | CameBack():
            return dict(to_builtins(event))
        case _:
            return withheld(event)


def _disclosed(position: Position, record: Record, event: Event, viewer: Viewer) -> Disclosed:
    # The hashes on either side of a hidden card would give it away in 104 guesses.
    chain_hash = record.hash.hex() if viewer.everything else None
    return Disclosed(record.seq, record.at, record.type, fields(position, event, viewer), chain_hash)
