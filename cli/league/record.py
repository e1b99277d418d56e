"""The record command: games that were played with real cards, from their score sheets."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any

import click

from gamestore.errors import GamestoreError, InputError
from gamestore.games import game_named
from gamestore.league.sheets.reading import LAYOUTS, Choices, read_score_sheets
from gamestore.league.sheets.table import Result
from gamestore.play.creation import checked_date
from gamestore.play.effects import fresh_id, fresh_opening, now
from gamestore.play.game_stream import first_addition
from gamestore.play.reporting import MOST_SHEETS
from gamestore.play.views.summary import Filter
from gamestore.sequences import each, indexed
from gamestore.text import counted, listed
from gamestore.web.protocol.sheets import NewSheet, Recorded

from ..backend.interface import ViewRequest
from ..options import FILE, json_option, key_option, name_option
from ..play.setup_options import SetupCommand, given_options, kind_argument, league_option, unlisted_option
from ..session import Session, pass_session


@click.command(cls=SetupCommand)
@kind_argument
@click.argument("file", type=FILE, nargs=-1, required=True)
@click.option("--rows", "layout", type=click.Choice(tuple(LAYOUTS)), help="What each row is; see above.")
@click.option(
    "--ignore", "ignored", metavar="COLUMN", multiple=True, help="Leave out the column with this heading. May repeat."
)
@click.option("--sheet", metavar="NAME", help="The sheet to read, in a workbook that has several.")
@click.option("--encoding", metavar="NAME", help="The code page of a sheet that is not Unicode, such as windows-1250.")
@click.option("--dry-run", is_flag=True, help="Show what was read, and store nothing.")
@click.option("--replaces", metavar="GAME", help="Void this game, and take its date, league and place in the ratings.")
@name_option
@league_option
@click.option(
    "--date",
    "played_on",
    metavar="DATE",
    help="When it was played, as 2026-03-31. The default is the sheet's, or today.",
)
@unlisted_option
@key_option
@json_option
@pass_session
def record(
    session: Session,
    /,
    kind: str,
    file: tuple[Path, ...],
    layout: str | None,
    ignored: tuple[str, ...],
    sheet: str | None,
    encoding: str | None,
    dry_run: bool,
    replaces: str | None,
    name: str | None,
    league: str | None,
    played_on: str | None,
    unlisted: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Store games that were played with real cards, all of them or none. They are labelled as reported.

    FILE is a score sheet, as CSV, plain text, XLSX or ODS. It is read as deals, unless that is doubtful or --rows
    says what each row is. Take5 is taken to follow the official rules.

    \b
      deals    a deal's points, under a row of names
      running  the totals after a deal, under a row of names
      games    a whole game's final totals, under a row of names
      players  a player, with their deals or only their total across
      seats    one player in one game, under Player and Points

    \b
    Examples:
      gamestore record take5 friday.csv --league spring --date 2026-03-06
      gamestore record take5 season.xlsx --rows games --dry-run
      gamestore --server http://127.0.0.1:8000 record match15 sheet.txt
    """
    game = game_named(kind)
    old = {} if replaces is None else session.backend.position(ViewRequest(replaces), None).view
    options = {**(old["options"] if old.get("game") == game.name else {}), **given_options(given)}
    choices = Choices(layout=layout, ignored=ignored, sheet=sheet, code_page=encoding, options=options)
    found = read_score_sheets(file, game, choices)
    _check_count(len(found.games), name, replaces)
    day = old.get("played_on") or _today() if played_on is None else checked_date(played_on).isoformat()
    keeps_its_dates = played_on is None or layout in ("games", "seats")

    def new_sheet(result: Result) -> NewSheet:
        return NewSheet(
            id=fresh_id(),
            game=kind,
            seats=result.names,
            played_on=(keeps_its_dates and result.played_on) or day,
            name=name,
            league=result.league or old.get("league") if league is None else league,
            unlisted=unlisted or old.get("unlisted", False),
            options={**result.options, **options},
            deals=result.deals,
            finished=True,
            totals=None if result.deals else result.totals,
            replaces=old.get("id"),
        )

    sheets = tuple(map(new_sheet, found.games))
    each(_check_rules, found.games, sheets)
    games = session.backend.record_all(sheets, dry_run)
    _show(session, games, as_json)
    notes = dict.fromkeys(chain.from_iterable(map(lambda game: game.notes, games)))
    each(session.terminal.note, (*found.notes, *notes))
    _note_twins(session, sheets)
    if dry_run:
        session.terminal.note("Nothing is stored, since this is a dry run.")


def _today() -> str:
    return datetime.now().astimezone().date().isoformat()


def _check_count(games: int, name: str | None, replaces: str | None) -> None:
    if games > MOST_SHEETS:
        raise InputError(f"There are {games:,} games, and the limit is {MOST_SHEETS} at once; split them up.")
    if games > 1 and (name is not None or replaces is not None):
        raise InputError(f"{'--name' if replaces is None else '--replaces'} is for one game, and there are {games}.")


def _check_rules(result: Result, sheet: NewSheet) -> None:
    """Ask the rules first, so that whatever they refuse is traced to its line."""
    report, at = sheet.report(), now()
    opening = fresh_opening(report.plan)
    try:
        first_addition(opening, report.events(at), at)
    except GamestoreError as error:
        raise result.line.error(str(error)) from error


def _show(session: Session, games: Sequence[Recorded], as_json: bool) -> None:
    terminal, views = session.terminal, tuple(map(lambda game: game.view, games))
    if as_json:
        terminal.json(views if len(games) > 1 else views[0])
        return
    lines = (f"{counted(len(games), 'game')}:", *map(_in_brief, views)) if len(games) > 1 else games[0].lines
    terminal.say(*lines, *map("Receipt: {}".format, filter(None, map(lambda game: game.receipt, games))))


def _in_brief(view: Mapping[str, Any]) -> str:
    totals = ", ".join(map("{} {}".format, view["seats"], view["scores"]))
    winners = tuple(map(lambda seat: view["seats"][seat - 1], view["winners"]))
    verb = "wins" if len(winners) == 1 else "win"
    return f"{view['played_on']}  {view['name']}  {totals}. {listed(winners)} {verb}."


def _note_twins(session: Session, sheets: Sequence[NewSheet]) -> None:
    """Two games can end alike, so the same sheet is not refused a second time."""
    own = set(chain.from_iterable(map(lambda sheet: (sheet.id, sheet.replaces), sheets)))

    def result(game: Mapping[str, Any]) -> object:
        return game.get("played_on"), tuple(game.get("seats", ())), tuple(game.get("scores", ()))

    with suppress(GamestoreError):  # the games are stored, so this command must not now seem to fail
        stored = session.backend.games(Filter(game=sheets[0].game, status="finished"))
        others = filter(lambda game: game["id"] not in own and "void" not in game.get("labels", ()), stored)
        by_result = indexed(result, reversed(tuple(others)))
        twins = filter(None, map(lambda sheet: by_result.get((sheet.played_on, sheet.seats, sheet.scores)), sheets))
        note = "{0[name]} has the same date, players and scores. If it is a repeat, void it."
        each(session.terminal.note, map(note.format, twins))


COMMANDS = {"record": record}
