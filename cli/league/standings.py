"""standings and leagues."""

from datetime import datetime
from functools import partial
from typing import get_args

import click

from gamestore.errors import NotFoundError
from gamestore.files.spreadsheets import as_csv
from gamestore.games import game_named
from gamestore.league.leagues import Scope
from gamestore.league.season import Season, SeasonGame
from gamestore.league.standings import By, Ranking, StandingsRow, as_rows
from gamestore.play.names import player_key
from gamestore.text import quoted

from ..options import date_option, json_option, number_option
from ..session import Session, pass_session
from ..terminal.output import Terminal
from .bom import bom_option, check_bom


@click.command()
@click.argument("league", required=False)
@date_option("--since", help="Only games from this day on, as in 2026-09-01.")
@date_option("--until", help="Only games up to and including this day.")
@click.option("--game", "kind", metavar="KIND", help="Only match15, or only take5.")
@click.option("--player", metavar="NAME", help="Show the games behind this player's row, and head-to-head results.")
@click.option(
    "--by",
    type=click.Choice(get_args(By)),
    default="points",
    show_default=True,
    help="Rank by league points, or by their average.",
)
@number_option("--best", type=click.IntRange(1, 2**31 - 1), help="Count only each player's N best games.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "csv"]),
    default="text",
    show_default=True,
    help="A table to read, or CSV.",
)
@bom_option
@json_option
@pass_session
def standings(
    session: Session,
    league: str | None,
    since: datetime | None,
    until: datetime | None,
    kind: str | None,
    player: str | None,
    by: By,
    best: int | None,
    form: str,
    bom: bool,
    as_json: bool,
) -> None:
    """Show the table of a league, or of all games.

    A game gives each player up to 1 league point: the share of their opponents that they beat, with a tie as half.
    The rating is over the table's own games.

    \b
    Examples:
      gamestore standings
      gamestore standings --since 2026-09-01 --until 2026-12-31 --game take5
      gamestore standings --best 8 --format csv
    """
    check_bom(bom, form)
    if form == "csv" and (as_json or player is not None):
        raise click.UsageError("--format csv gives the whole table; leave out --json and --player.")
    scope = Scope(
        league=league,
        since=since.date() if since else None,
        until=until.date() if until else None,
        game=kind and game_named(kind).name,
    )
    terminal, ranking = session.terminal, Ranking(by, best)
    if player is not None:
        found = _season(session, scope, player, ranking)
        if as_json:
            terminal.json(found)
        else:
            _print_player(terminal, found, ranking)
        return
    table = session.backend.standings(scope, ranking)
    if as_json:
        terminal.json(table)
    elif form == "csv":
        terminal.raw(as_csv(as_rows(table), bom))
    elif table:
        _print_table(terminal, table, ranking)
    else:
        terminal.say("No finished game counts in this table yet.")


@click.command()
@json_option
@pass_session
def leagues(session: Session, as_json: bool) -> None:
    """List the leagues, the one with the newest game first. A league begins with its first game.

    \b
    Example:
      gamestore leagues
    """
    found = session.backend.leagues()
    if as_json:
        session.terminal.json(found)
    elif found:
        session.terminal.table(("LEAGUE", "GAMES"), map(lambda one: (one.name, one.games), found), right=("GAMES",))
    else:
        session.terminal.say("There is no league yet. Start one with: gamestore play take5 --league friday")


def _season(session: Session, scope: Scope, player: str, ranking: Ranking) -> Season:
    found = session.backend.season(scope, player, ranking)
    if not (found.player and found.games):
        raise NotFoundError(f"{quoted(player)} has no game in this table; leave out --player to see who has.")
    return found


def _print_table(terminal: Terminal, table: tuple[StandingsRow, ...], ranking: Ranking) -> None:
    def shown(counted: str, points: str, average: str) -> tuple[str, ...]:
        return *(counted,) * bool(ranking.best), points, *(average,) * (ranking.by == "average")

    def row(place: StandingsRow) -> tuple[object, ...]:
        rating = "-" if place.rating is None else f"{place.rating:.1f}"
        points = shown(str(place.counted), f"{place.league_points:.2f}", f"{place.average:.3f}")
        mean = "-" if place.mixed else f"{place.mean:.1f}"
        return place.rank, place.player, place.games, f"{round(place.wins, 1):g}", *points, mean, rating

    heading = ("RANK", "PLAYER", "GAMES", "WINS", *shown("COUNTED", "LEAGUE POINTS", "AVERAGE"), "MEAN", "RATING")
    terminal.table(heading, map(row, table), right=("RANK", *heading[2:]))


def _print_player(terminal: Terminal, season: Season, ranking: Ranking) -> None:
    own = tuple(filter(lambda place: place.player == season.player, season.standings))
    if own:
        _print_table(terminal, own, ranking)
        terminal.say("")
    heading = ("DATE", "GAME", "PLACE", "POINTS", "LEAGUE POINTS", "RATING CHANGE", "NOTES")
    by_date = sorted(season.games, key=lambda game: game.date)
    terminal.table(heading, map(partial(_game_row, season), by_date), right=heading[2:-1])
    if season.earlier_games:
        terminal.note(f"{season.earlier_games:,} earlier games count too; see them with --until.")
    if season.head_to_head:
        records = map(lambda met: (met.opponent, met.ahead, met.tied, met.behind), season.head_to_head)
        terminal.say("")
        terminal.table(("AGAINST", "AHEAD", "TIED", "BEHIND"), records, right=("AHEAD", "TIED", "BEHIND"))


def _game_row(season: Season, game: SeasonGame) -> tuple[object, ...]:
    seat = min(game.seats, key=lambda seat: (seat.player != season.player, seat.rank))
    earned = "-" if game.voided else f"{seat.league_points:.2f}"
    change = "-" if seat.rating_change is None else f"{seat.rating_change:+.1f}"
    why = f"void: {game.voided}" if game.voided else game.unrated and f"not rated: {game.unrated}"
    renamed = f"as {seat.seated_as}" if player_key(seat.seated_as) != player_key(seat.player) else ""
    reported, aided = "reported" if "reported" in game.labels else "", "hinted or absent" if seat.aided else ""
    notes = filter(None, (renamed, reported, aided, why))
    place = f"{seat.rank} of {len(game.seats)}"
    return game.date, game.name or "(unlisted)", place, seat.points, earned, change, "; ".join(notes)


COMMANDS = {"standings": standings, "leagues": leagues}
