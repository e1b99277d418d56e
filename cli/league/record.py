"""The record command: a game that was played with real cards, from its score sheet."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from gamestore.errors import GamestoreError
from gamestore.games import game_named
from gamestore.league.sheets.reading import read_score_sheet
from gamestore.play.effects import fresh_id
from gamestore.play.views.summary import Filter
from gamestore.sequences import each, find
from gamestore.web.protocol.sheets import NewSheet

from ..options import FILE, json_option, key_option, name_option
from ..play.setup_options import SetupCommand, given_options, kind_argument, league_option, unlisted_option
from ..session import Session, pass_session


@click.command(cls=SetupCommand)
@kind_argument
@click.argument("file", type=FILE)
@name_option
@league_option
@click.option("--date", "played_on", metavar="DATE", help="When it was played, as 2026-03-31. The default is today.")
@click.option("--encoding", metavar="NAME", help="The code page of a sheet that is not Unicode, such as windows-1250.")
@unlisted_option
@key_option
@json_option
@pass_session
def record(
    session: Session,
    /,
    kind: str,
    file: Path,
    name: str | None,
    league: str | None,
    played_on: str | None,
    encoding: str | None,
    unlisted: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Store a game that was played with real cards. It is labelled as reported.

    FILE is its score sheet, as CSV or plain text: a row of names, then a row of points for each deal, and perhaps
    a row labelled Total, which is checked. Take5 is taken to follow the official rules.

    \b
    Examples:
      gamestore record take5 friday.csv --league spring --date 2026-03-06
      gamestore --server http://127.0.0.1:8000 record match15 sheet.txt
    """
    found, terminal = read_score_sheet(file, game_named(kind), encoding), session.terminal
    day = datetime.now().astimezone().date().isoformat() if played_on is None else played_on
    options = given_options(given)
    sheet = NewSheet(fresh_id(), kind, found.names, day, name, league, unlisted, options, found.deals, finished=True)
    stored = session.backend.record(sheet)
    if as_json:
        terminal.json(stored.view)
    else:
        terminal.say(*stored.lines, f"Receipt: {stored.receipt}")
    each(terminal.note, (*found.notes, *stored.notes))
    _note_twins(session, sheet)


def _note_twins(session: Session, sheet: NewSheet) -> None:
    """Two games can end alike, so the same sheet is not refused a second time."""
    result = (sheet.played_on, sheet.seats, tuple(map(sum, zip(*sheet.deals, strict=True))))

    def is_twin(game: Any) -> bool:
        theirs = (game.get("played_on"), tuple(game.get("seats", ())), tuple(game.get("scores", ())))
        return bool(game["id"] != sheet.id and theirs == result and "void" not in game.get("labels", ()))

    with suppress(GamestoreError):  # the game is stored, so this command must not now seem to fail
        twin = find(is_twin, session.backend.games(Filter(game=sheet.game, status="finished")))
        if twin:
            session.terminal.note(f"{twin['name']} has the same date, players and scores. If it is a repeat, void it.")


COMMANDS = {"record": record}
