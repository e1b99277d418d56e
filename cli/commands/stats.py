"""The stats command, and its chart."""

import click

from gamestore.analysis.stats import Standing
from gamestore.analysis.stats import stats as players_stats
from gamestore.errors import NotFoundError
from gamestore.sequences import each
from gamestore.text import counted, quoted

from ..options import json_option, league_filter
from ..session import Session, pass_session

CHART_HEIGHT = 6
EIGHTHS = " ▁▂▃▄▅▆▇█"


@click.command()
@click.argument("player", required=False)
@click.option("--simulated", is_flag=True, help="Include the games that simulate saved.")
@league_filter
@json_option
@pass_session
def stats(session: Session, player: str | None, simulated: bool, league: str | None, as_json: bool) -> None:
    """Show games, wins, mean points and ratings, kept apart by game and rules.

    With PLAYER, also draw that player's trend. Stacked, seeded, forked, imported and abandoned games
    are not rated.

    \b
    Examples:
      gamestore stats
      gamestore stats ann
    """
    found, terminal = players_stats(session.writer, player, simulated, league), session.terminal
    if player is not None and not found:
        raise NotFoundError(f"{quoted(player)} has finished no game; 'gamestore stats' lists the players.")
    if as_json:
        terminal.json(found)
    elif found:
        heading = ("GAME", "RULES", "PLAYER", "GAMES", "WINS", "MEAN", "RATED", "RATING")
        terminal.table(heading, map(_row, found), right=heading[3:])
        with_trend = filter(lambda standing: standing.trend, found)
        each(lambda standing: terminal.say(*_chart(standing)), with_trend)
    else:
        terminal.say("No game has been finished yet. Start one with: gamestore play take5")


def _row(standing: Standing) -> tuple[object, ...]:
    rating = "-" if standing.rating is None else f"{standing.rating:.1f}"
    results = standing.games, f"{round(standing.wins, 1):g}", f"{standing.mean:.1f}"
    return standing.game, standing.rules, standing.player, *results, standing.rated_games, rating


def _chart(standing: Standing) -> tuple[str, ...]:
    trend = standing.trend
    lowest, highest = min(trend), max(trend)
    eighths_a_point = (8 * CHART_HEIGHT - 1) / (highest - lowest or 1)
    heights = tuple(map(lambda rating: 1 + round((rating - lowest) * eighths_a_point), trend))
    levels = CHART_HEIGHT if highest > lowest else 1

    def line(level: int) -> str:
        bars = map(lambda height: EIGHTHS[min(max(height - 8 * level, 0), 8)], heights)
        label = f"{highest:.1f}" if level == levels - 1 else f"{lowest:.1f}" if level == 0 else ""
        return f"{label:>7} |{''.join(bars)}".rstrip()

    title = f"Rating over the last {counted(len(trend), 'rated game')} of {standing.game}, {standing.rules}:"
    return "", title, *map(line, reversed(range(levels)))


COMMANDS = {"stats": stats}
