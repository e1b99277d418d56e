"""The corrections: void, restore and rename, and the list of them."""

from functools import partial
from typing import cast

import click

from gamestore.core.audit import audit_stream
from gamestore.core.records import Record, as_document, decoders
from gamestore.league.correcting import Renaming, Request, Restoring, Voiding
from gamestore.league.events import Correction, GameVoided, PlayerRenamed
from gamestore.league.rules import CORRECTIONS, NO_CORRECTIONS

from ..options import Decorator, game_argument, json_option, key_option, together
from ..session import Session, pass_session
from ..terminal.output import local_time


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
def void(session: Session, game: str, reason: str, by: str, as_json: bool) -> None:
    """Take a finished game out of standings and ratings. Its log stays as it is.

    \b
    Example:
      gamestore void last --reason "entered twice"
    """
    _correct(session, Voiding(game, reason=reason, by=by), as_json)


@click.command()
@game_argument()
@correction_options()
def restore(session: Session, game: str, reason: str | None, by: str, as_json: bool) -> None:
    """Put a void game back in standings and ratings, in its old place.

    \b
    Example:
      gamestore restore last
    """
    _correct(session, Restoring(game, reason=reason or "", by=by), as_json)


@click.command()
@click.argument("old")
@click.argument("new")
@correction_options()
def rename(session: Session, old: str, new: str, reason: str | None, by: str, as_json: bool) -> None:
    """Count a player's games, past and future, under another name. If that player exists, the two are merged.

    To undo a merge, rename the old name to itself.

    \b
    Example:
      gamestore rename ann Anne --reason "she spells it so"
    """
    _correct(session, Renaming(old, new, reason=reason or "", by=by), as_json)


@click.command()
@key_option
@json_option
@pass_session
def corrections(session: Session, as_json: bool) -> None:
    """List every void, restore and rename, oldest first.

    \b
    Example:
      gamestore corrections
    """
    records = session.backend.records(NO_CORRECTIONS)
    audit_stream(NO_CORRECTIONS, records).or_raise()
    if as_json:
        session.terminal.json(tuple(map(as_document, records)))
    elif records:
        session.terminal.table(
            ("SEQ", "AT", "CORRECTION", "BY", "REASON"), map(partial(_row, session), records), right=("SEQ",)
        )
    else:
        session.terminal.say("Nothing has been corrected.")


def _correct(session: Session, wanted: Request, as_json: bool) -> None:
    corrected = session.backend.correct(wanted)
    if as_json:
        session.terminal.json(corrected)
    else:
        session.terminal.tell(corrected.effect)
        session.terminal.say(f"Receipt: {corrected.receipt}")


def _event(record: Record) -> Correction:
    return cast(Correction, decoders(CORRECTIONS.decider.events)[record.type](record.data))


def _row(session: Session, record: Record) -> tuple[object, ...]:
    event = _event(record)
    if isinstance(event, PlayerRenamed):
        what = f"rename {event.old} to {event.new}"
    else:
        name = session.backend.name_of(event.game)
        game = f"{name} ({event.game})" if name else event.game
        what = f"{'void' if isinstance(event, GameVoided) else 'restore'} {game}"
    return record.seq, local_time(record.at), what, event.by, event.reason


COMMANDS = {"void": void, "restore": restore, "rename": rename, "corrections": corrections}
