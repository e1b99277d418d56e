"""The results command: flat tables for a spreadsheet or pandas."""

from collections.abc import Iterator
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any, get_args

import click
from more_itertools import first

from gamestore.files.spreadsheets import as_csv, as_json_lines
from gamestore.files.writing import write_parts
from gamestore.games import game_named
from gamestore.league.result_rows import COLUMNS
from gamestore.league.results import ResultsQuery
from gamestore.play.position import Status
from gamestore.sequences import each

from ..options import FILE, date_option, league_filter
from ..session import Session, pass_session
from .bom import bom_option, check_bom


@click.command()
@click.option("--per", type=click.Choice(tuple(COLUMNS)), default="seat", show_default=True, help="What a row is.")
@click.option(
    "--format", "form", type=click.Choice(["csv", "jsonl"]), default="csv", show_default=True, help="CSV or JSON Lines."
)
@click.option("--game", "kind", metavar="KIND", help="Only match15, or only take5.")
@click.option(
    "--status",
    type=click.Choice(get_args(Status)),
    default="finished",
    help="Only games in this state. The default is finished.",
)
@click.option("--player", metavar="NAME", help="Only games in which this player has a seat.")
@league_filter
@date_option("--since", help="Only games from this day on, as in 2026-09-01.")
@date_option("--until", help="Only games up to and including this day.")
@click.option("--simulated", is_flag=True, help="Include the games that simulate saved.")
@click.option("--void", is_flag=True, help="Include void games.")
@bom_option
@click.option("-o", "--output", type=FILE, metavar="FILE", help="Write here instead of standard output.")
@pass_session
def results(
    session: Session,
    /,
    form: str,
    kind: str | None,
    since: datetime | None,
    until: datetime | None,
    output: Path | None,
    bom: bool,
    **filters: Any,
) -> None:
    """Write one flat table over many games, oldest first: a row for each seat, each seat's deal, or each choice.

    \b
    Examples:
      gamestore results --bom -o season.csv
      gamestore results --per deal --game take5 --since 2026-09-01 --format jsonl
    """
    check_bom(bom, form)
    query = ResultsQuery(
        game=kind and game_named(kind).name,
        since=since.date() if since else None,
        until=until.date() if until else None,
        **filters,
    )
    found = session.backend.results(query)
    if form == "csv":
        start = first(found)
        parts: Iterator[bytes] = chain(
            (as_csv((start.columns, *start.rows), bom),), map(lambda page: as_csv(page.rows), found)
        )
    else:
        parts = map(lambda page: as_json_lines(page.columns, page.rows), found)
    if output is None or str(output) == "-":
        each(session.terminal.raw, parts)
    else:
        session.check_output(output)
        write_parts(output, parts)


COMMANDS = {"results": results}
