"""The corrections: void, restore and rename, and the list of them."""

from functools import partial
from typing import cast

import click

from gamestore.core.audit import audit_stream
from gamestore.core.records import Record, as_document, decoders
from gamestore.league.correcting import Releasing, Renaming, Request, Restoring, Voiding
from gamestore.league.events import Correction, GameReplaced, GameVoided, PlayerRenamed, RenameEnded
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
@click.argument("new", required=False)
@click.option("--end", is_flag=True, help="End the rename of OLD. Its games so far stay where they are.")
@correction_options()
def rename(session: Session, old: str, new: str | None, end: bool, reason: str | None, by: str, as_json: bool) -> None:
    """Count a player's games, past and future, under another name. If that player exists, the two are merged.

    To undo a merge, rename the old name to itself. When another person joins under the old name, use --end.

    \b
    Examples:
      gamestore rename ann Anne --reason "she spells it so"
      gamestore rename --end ann
    """
    if end != (new is None):
        raise click.UsageError("Give OLD and NEW to rename a player, or --end and OLD alone to end a rename.")
    why = reason or ""
    _correct(
        session, Releasing(old, reason=why, by=by) if new is None else Renaming(old, new, reason=why, by=by), as_json
    )


@click.command()
@key_option
@json_option
@pass_session
def corrections(session: Session, as_json: bool) -> None:
    """List every void, restore, replacement and rename, oldest first.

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
    def game(game_id: str) -> str:
        name = session.backend.name_of(game_id)
        return f"{name} ({game_id})" if name else game_id

    event = _event(record)
    if isinstance(event, PlayerRenamed):
        what = f"rename {event.old} to {event.new}"
    elif isinstance(event, RenameEnded):
        what = f"end the rename of {event.name}"
    elif isinstance(event, GameReplaced):
        what = f"replace {game(event.game)} with {game(event.replacement)}"
    else:
        what = f"{'void' if isinstance(event, GameVoided) else 'restore'} {game(event.game)}"
    return record.seq, local_time(record.at), what, event.by, event.reason


COMMANDS = {"void": void, "restore": restore, "rename": rename, "corrections": corrections}
