"""Moving games in and out of a database, and looking after it."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import click
from click.core import ParameterSource

from gamestore.errors import InputError
from gamestore.files.formats import FORMATS, formats_for
from gamestore.files.writing import replacing, write_parts
from gamestore.sequences import each
from gamestore.text import counted

from ..backend.interface import ViewRequest
from ..options import FILE, game_argument, key_option, viewer_options
from ..session import Session, pass_session

WORKBOOKS = (".xlsx", ".xls", ".ods")


@click.command()
@game_argument(required=False)
@click.option("--league", metavar="NAME", help="In place of GAME: a whole league, with its corrections and proof.")
@click.option(
    "--format",
    "form",
    type=click.Choice(tuple(FORMATS)),
    default="scores",
    show_default=True,
    help="The score file, a CSV of the events, that CSV for Excel, one document, the portable log, or a web page.",
)
@click.option("-o", "--output", type=FILE, metavar="FILE", help="Write here instead of standard output.")
@viewer_options
@key_option
@pass_session
def export(
    session: Session,
    game: str | None,
    league: str | None,
    form: str,
    output: Path | None,
    seat: int | None,
    reveal: bool,
) -> None:
    """Save a game, or a league, in a file. An unfinished game gives only what is public, and its log needs --reveal.

    \b
    Examples:
      gamestore export last
      gamestore export friday --format log -o friday.jsonl
      gamestore export friday --format html -o friday.html
      gamestore export --league office -o office.jsonl
    """
    if league is not None:
        has_format = click.get_current_context().get_parameter_source("form") is not ParameterSource.DEFAULT
        if game is not None or has_format or seat is not None or reveal:
            raise click.UsageError("--league saves all of a league; leave out GAME, --format, --as and --reveal.")
        _save(session, session.backend.league_file(league), output)
    elif game is None:
        raise click.UsageError("Missing argument 'GAME'; name a game, or give --league NAME.")
    else:
        _save(session, (session.backend.export(ViewRequest(game, seat, reveal), form),), output, form)


def _save(session: Session, parts: Iterable[bytes], output: Path | None, form: str | None = None) -> None:
    if output is None or str(output) == "-":
        each(session.terminal.raw, parts)
    else:
        session.check_output(output)
        write_parts(output, parts)
        if form:
            _note_misleading_name(session, output, form)


def _note_misleading_name(session: Session, output: Path, form: str) -> None:
    """The name never chooses the format, since scripts rely on the default."""
    suffix, name = output.suffix.lower(), click.format_filename(output)
    if suffix in WORKBOOKS:
        session.terminal.note(f"{name} is not a workbook; for a spreadsheet, use --format excel and a name in .csv.")
    elif suffix != ".txt" and (suitable := formats_for(suffix)) and form not in suitable:  # every format is text
        session.terminal.note(f"{name} is in the format '{form}'; for a {suffix} file, use --format {suitable[0]}.")


@click.command("import")
@click.argument("files", type=FILE, nargs=-1, required=True, metavar="FILE...")
@key_option
@pass_session
def import_files(session: Session, files: tuple[Path, ...]) -> None:
    """Audit exported logs and leagues, then store all of them, or nothing. Importing twice is harmless.

    A league keeps its corrections and ratings. A log that comes by itself is not rated.

    \b
    Examples:
      gamestore import friday.jsonl
      gamestore --server URL import office.jsonl --key KEY
    """
    from .importing import read_files, report

    given = read_files(files)
    each(partial(report, session.terminal), session.backend.import_files(given))


@click.command()
@click.argument("file", type=FILE)
@pass_session
def backup(session: Session, file: Path) -> None:
    """Make a consistent copy of a SQLite database, even while games are running.

    \b
    Example:
      gamestore backup games-copy.db
    """
    from gamestore.store.backup import copy

    database, name = session.writer.database, click.format_filename(file)
    session.check_output(file)
    with replacing(file) as draft:
        if any(map(lambda suffix: Path(f"{file.resolve()}{suffix}").exists(), ("-wal", "-journal"))):
            raise InputError(f"{name} is a database that is in use, or was not closed; name another file.")
        copy(database, draft)
    session.terminal.say(f"The database is copied to {name}.")


@click.command()
@pass_session
def reindex(session: Session) -> None:
    """Rebuild the tables behind lists, standings and ratings from the events. Moves wait while it runs.

    \b
    Example:
      gamestore reindex
    """
    session.terminal.say(f"Reindexed {counted(session.writer.reindex(), 'game')}.")


COMMANDS = {"export": export, "import": import_files, "backup": backup, "reindex": reindex}
