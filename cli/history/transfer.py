"""Moving games in and out of a database, and looking after it."""

from pathlib import Path

import click

from gamestore.errors import InputError
from gamestore.files.formats import FORMATS, formats_for
from gamestore.files.logs import read_log
from gamestore.files.writing import replacing, write
from gamestore.play.audit import audit
from gamestore.text import counted

from ..backend.interface import ViewRequest
from ..options import FILE, game_argument, viewer_options
from ..session import Session, pass_session

WORKBOOKS = (".xlsx", ".xls", ".ods")


@click.command()
@game_argument()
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
@pass_session
def export(session: Session, game: str, form: str, output: Path | None, seat: int | None, reveal: bool) -> None:
    """Save a game in a file. An unfinished game gives only what is public, and its log needs --reveal.

    \b
    Examples:
      gamestore export last
      gamestore export friday --format log -o friday.jsonl
      gamestore export friday --format html -o friday.html
    """
    content = session.backend.export(ViewRequest(game, seat, reveal), form)
    if output is None or str(output) == "-":
        session.terminal.raw(content)
    else:
        session.check_output(output)
        write(output, content)
        _note_misleading_name(session, output, form)


def _note_misleading_name(session: Session, output: Path, form: str) -> None:
    """The name never chooses the format, since scripts rely on the default."""
    suffix, name = output.suffix.lower(), click.format_filename(output)
    if suffix in WORKBOOKS:
        session.terminal.note(f"{name} is not a workbook; for a spreadsheet, use --format excel and a name in .csv.")
    elif suffix != ".txt" and (suitable := formats_for(suffix)) and form not in suitable:  # every format is text
        session.terminal.note(f"{name} is in the format '{form}'; for a {suffix} file, use --format {suitable[0]}.")


@click.command("import")
@click.argument("file", type=FILE)
@pass_session
def import_log(session: Session, file: Path) -> None:
    """Audit an exported log, then store it whole, or store nothing. Importing twice is harmless.

    \b
    Example:
      gamestore import friday.jsonl
    """
    log = audit(read_log(file)).or_raise(f"Nothing was imported: {click.format_filename(file)}")
    ref, added = session.writer.import_log(log, source="a file")
    game = f"{ref.name} ({ref.id})"
    session.terminal.say(f"Imported {game}: {counted(added, 'new event')}." if added else f"{game} is here already.")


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


COMMANDS = {"export": export, "import": import_log, "backup": backup, "reindex": reindex}
