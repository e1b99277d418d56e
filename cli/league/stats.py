"""The stats command, and its chart."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import click
from more_itertools import first
from msgspec.structs import asdict

from gamestore.errors import NotFoundError
from gamestore.game import Lines
from gamestore.league.stats import StatsRow, unlisted_games
from gamestore.league.stats import stats as players_stats
from gamestore.play.views.summary import Filter
from gamestore.sequences import each
from gamestore.text import counted, quoted

from ..options import json_option, league_filter
from ..session import Session, pass_session

if TYPE_CHECKING:
    from gamestore.study.mistakes import Improvement, Pool

DIRECTIONS = {"falling": "It is falling", "level": "No clear change", "rising": "It is rising"}
TOO_FEW = "  It takes a few more games to tell whether it is falling."
ONLY_IN_A_LEAGUE = "Such games count only with their --league; open a table with --listed to count its games here."
CHART_HEIGHT = 6
EIGHTHS = " ▁▂▃▄▅▆▇█"


@click.command()
@click.argument("player", required=False)
@click.option("--simulated", is_flag=True, help="Include the games that simulate saved.")
@league_filter
@click.option("--review", "reviewed", is_flag=True, help="With --json, review PLAYER's recent games too.")
@json_option
@pass_session
def stats(
    session: Session, player: str | None, simulated: bool, league: str | None, reviewed: bool, as_json: bool
) -> None:
    """Show games, wins, mean points and ratings, kept apart by game and rules.

    With PLAYER, also draw their rating, and review their recent games to tell whether their loss per
    choice is falling. Stacked, seeded, forked, simulated and imported games are not rated.

    \b
    Examples:
      gamestore stats
      gamestore stats ann
    """
    found, terminal = players_stats(session.writer, player, simulated, league), session.terminal
    left_out = unlisted_games(session.writer, player, simulated) if league is None else 0
    game = "listed game" if left_out else "game"
    if left_out:
        terminal.note(f"This leaves out {counted(left_out, 'unlisted game')}. {ONLY_IN_A_LEAGUE}")
    if player is not None and not found:
        raise NotFoundError(f"{quoted(player)} has finished no {game}; 'gamestore stats' lists the players.")
    wanted = Filter(player=player, simulated=simulated, league=league)
    improving = _improvements(session, wanted) if player and (reviewed or not as_json) else {}
    if as_json:
        terminal.json(tuple(map(lambda one: {**asdict(one), "improvement": improving.get(_pool(one))}, found)))
    elif found:
        heading = ("GAME", "RULES", "PLAYER", "GAMES", "WINS", "MEAN", "RATED", "RATING")
        terminal.table(heading, map(_row, found), right=heading[3:])
        with_trend = filter(lambda row: len(row.trend) > 1, found)
        each(lambda row: terminal.say(*_chart(row)), with_trend)
        each(lambda pool: terminal.tell("", *_progress(pool, improving[pool])), improving)
    else:
        terminal.say(f"No {game} has been finished yet. Start one with: gamestore play take5")


def _improvements(session: Session, wanted: Filter) -> "Mapping[Pool, Improvement]":
    from gamestore.study.mistakes import improvements, recent_games

    from ..study.effort import FULL_EFFORT

    return improvements(recent_games(session.writer, wanted, FULL_EFFORT, unlisted=bool(wanted.league)))


def _pool(row: StatsRow) -> "Pool":
    return row.game, row.rules


def _progress(pool: "Pool", improvement: "Improvement") -> Lines:
    losses, mistakes = improvement.losses, improvement.mistakes
    highest = max(losses)
    bars = "".join(map(lambda loss: EIGHTHS[1 + round(7 * loss / (highest or 1))], losses))
    halves = f"{improvement.earlier or 0:.2f} in the earlier half, and {improvement.later or 0:.2f} in the later"
    kind = first(mistakes, None)
    chart = (
        f"Loss per choice over the last {len(losses)} games of {', '.join(pool)}:",
        f"{highest:>7.2f} |{bars}  {losses[-1]:.2f} in the latest",
    )
    return (
        *(chart if len(losses) > 1 else (f"Loss per choice in the last game of {', '.join(pool)}: {highest:.2f}",)),
        f"  {DIRECTIONS[improvement.direction]}: {halves}." if improvement.direction else TOO_FEW,
        f"  Commonest mistake: {kind} ({mistakes[kind]} of {sum(mistakes.values())})." if kind else "  No mistakes.",
        *((f"  {improvement.advice}",) if improvement.advice else ()),
    )


def _row(row: StatsRow) -> tuple[object, ...]:
    rating = "-" if row.rating is None else f"{row.rating:.1f}"
    results = row.games, f"{round(row.wins, 1):g}", f"{row.mean:.1f}"
    return row.game, row.rules, row.player, *results, row.rated_games, rating


def _chart(row: StatsRow) -> tuple[str, ...]:
    trend = row.trend
    lowest, highest = min(trend), max(trend)
    eighths_a_point = (8 * CHART_HEIGHT - 1) / (highest - lowest or 1)
    heights = tuple(map(lambda rating: 1 + round((rating - lowest) * eighths_a_point), trend))
    levels = CHART_HEIGHT if highest > lowest else 1

    def line(level: int) -> str:
        bars = map(lambda height: EIGHTHS[min(max(height - 8 * level, 0), 8)], heights)
        label = f"{highest:.1f}" if level == levels - 1 else f"{lowest:.1f}" if level == 0 else ""
        return f"{label:>7} |{''.join(bars)}".rstrip()

    title = f"Rating over the last {counted(len(trend), 'rated game')} of {row.game}, {row.rules}:"
    return "", title, *map(line, reversed(range(levels)))


COMMANDS = {"stats": stats}
