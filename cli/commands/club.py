"""The corrections: void, restore and rename, and the list of them."""

from functools import partial
from typing import cast

import click
from msgspec import to_builtins

from gamestore.club.events import Correction, GameVoided, PlayerRenamed
from gamestore.club.rules import CLUB, NEW_CLUB
from gamestore.core.audit import audit_stream
from gamestore.core.records import Record, decoders
from gamestore.corrections import Corrected, Renaming, Restoring, Voiding, enact, proposal
from gamestore.store.caches import snapshots

from ..options import Decorator, game_argument, json_option, key_option, together
from ..session import Session, pass_session
from ..ui.terminal import local_time


def correction_options(reason_is_required: bool = False) -> Decorator:
    return together(
        click.option("--reason", required=reason_is_required, metavar="TEXT", help="Why. It is kept for good."),
        click.option("--by", default="", metavar="NAME", help="Who says so."),
        key_option,
        json_option,
        pass_session,
    )


@click.command()
@game_argument()
@correction_options(reason_is_required=True)
def void(session: Session, game: str, reason: str, by: str, key: str | None, as_json: bool) -> None:
    """Take a finished game out of standings and ratings. Its log stays as it is.

    \b
    Example:
      gamestore void last --reason "entered twice"
    """
    _correct(session, "/club/void", Voiding(game, reason=reason, by=by), key, as_json)


@click.command()
@game_argument()
@correction_options()
def restore(session: Session, game: str, reason: str | None, by: str, key: str | None, as_json: bool) -> None:
    """Put a void game back in standings and ratings, in its old place.

    \b
    Example:
      gamestore restore last
    """
    _correct(session, "/club/restore", Restoring(game, reason=reason or "", by=by), key, as_json)


@click.command()
@click.argument("old")
@click.argument("new")
@correction_options()
def rename(session: Session, old: str, new: str, reason: str | None, by: str, key: str | None, as_json: bool) -> None:
    """Count a player's games, past and future, under another name. If that player exists, the two are merged.

    To undo a merge, rename the old name to itself.

    \b
    Example:
      gamestore rename ann Anne --reason "she spells it so"
    """
    _correct(session, "/club/rename", Renaming(old, new, reason=reason or "", by=by), key, as_json)


@click.command()
@key_option
@json_option
@pass_session
def corrections(session: Session, key: str | None, as_json: bool) -> None:
    """List every void, restore and rename, oldest first.

    \b
    Example:
      gamestore corrections
    """
    if session.server:
        records = session.client(key).get("/club/log", tuple[Record, ...])
    else:
        records = session.writer.read(NEW_CLUB.ref)
    audit_stream(NEW_CLUB, records).or_raise()
    if as_json:
        session.terminal.json(tuple(map(_document, records)))
    elif records:
        session.terminal.table(
            ("SEQ", "AT", "CORRECTION", "BY", "REASON"), map(partial(_row, session), records), right=("SEQ",)
        )
    else:
        session.terminal.say("Nothing has been corrected.")


def _correct(
    session: Session, path: str, wanted: Voiding | Restoring | Renaming, key: str | None, as_json: bool
) -> None:
    if session.server:
        corrected = session.client(key).post(path, Corrected, wanted)
    else:
        corrected = enact(session.writer, proposal(session.writer, wanted))
    if as_json:
        session.terminal.json(corrected)
    else:
        session.terminal.tell(corrected.effect)
        session.terminal.say(f"Receipt: {corrected.receipt}")
    if not session.server:
        snapshots.renew(session.writer.database)  # last, since it takes seconds in a large database


def _event(record: Record) -> Correction:
    return cast(Correction, decoders(CLUB.decider.events)[record.type](record.data))


def _document(record: Record) -> dict[str, object]:
    return {"seq": record.seq, "at": record.at, "type": record.type, "data": to_builtins(_event(record))}


def _row(session: Session, record: Record) -> tuple[object, ...]:
    event = _event(record)
    if isinstance(event, PlayerRenamed):
        what = f"rename {event.old} to {event.new}"
    else:
        ref = None if session.server else session.writer.with_id(event.game)
        game = f"{ref.name} ({event.game})" if ref else event.game
        what = f"{'void' if isinstance(event, GameVoided) else 'restore'} {game}"
    return record.seq, local_time(record.at), what, event.by, event.reason


COMMANDS = {"void": void, "restore": restore, "rename": rename, "corrections": corrections}
