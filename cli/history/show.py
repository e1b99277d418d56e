"""list, show and log."""

from collections.abc import Mapping
from typing import Any, get_args

import click
from msgspec import json

from gamestore.history.perspective import as_typed
from gamestore.play.support import served_game
from gamestore.play.views.summary import Filter, WantedStatus
from gamestore.play.views.visibility import Disclosed

from ..backend.interface import ViewRequest
from ..options import game_argument, json_option, league_filter, number_option, viewer_options
from ..session import Session, pass_session
from ..terminal.output import local_time


@click.command("list")
@click.option("--game", "kind", metavar="KIND", help="Only match15, or only take5.")
@click.option("--status", type=click.Choice(get_args(WantedStatus)), help="Only games in this state.")
@click.option("--player", metavar="NAME", help="Only games in which this player has a seat.")
@league_filter
@click.option("--simulated", is_flag=True, help="Include the games that simulate saved.")
@number_option("--limit", type=click.IntRange(1, 10**9), default=50, help="At most this many games.")
@json_option
@pass_session
def list_games(
    session: Session,
    kind: str | None,
    status: WantedStatus | None,
    player: str | None,
    league: str | None,
    simulated: bool,
    limit: int,
    as_json: bool,
) -> None:
    """List games, newest first.

    \b
    Examples:
      gamestore list
      gamestore list --game take5 --status playing --player ann
    """
    wanted = Filter(game=kind, status=status, player=player, league=league, simulated=simulated, limit=limit + 1)
    found = session.backend.games(as_typed(wanted))
    games, terminal = found[:limit], session.terminal
    if as_json:
        terminal.json(games)
    elif games:
        terminal.table(("ID", "NAME", "GAME", "STATUS", "TURN", "STARTED", "SCORES"), map(_row, games), right=("TURN",))
    else:
        terminal.say("No games to list. Start one with: gamestore play take5")
    if len(found) > limit:
        terminal.note(f"These are the newest {limit:,}; raise --limit for more.")


@click.command()
@game_argument()
@click.option("--turn", type=int, metavar="N", help="As it was when this turn had just ended. 0 is the first deal.")
@viewer_options
@json_option
@pass_session
def show(session: Session, game: str, turn: int | None, seat: int | None, reveal: bool, as_json: bool) -> None:
    """Show a position. An unfinished game shows only what is public, and one seat's cards with --as.

    \b
    Examples:
      gamestore show last
      gamestore show friday --turn 6 --as 2
    """
    shown = session.backend.position(ViewRequest(game, seat, reveal), turn)
    if as_json:
        session.terminal.json(shown.view)
    else:
        session.terminal.tell(*shown.lines, paint=served_game(shown.view["game"]).wording.paint)
    session.backend.check_undamaged()


@click.command()
@game_argument()
@viewer_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
@pass_session
def log(session: Session, game: str, seat: int | None, reveal: bool, as_json: bool) -> None:
    """Print a game's events, without what is still hidden.

    \b
    Examples:
      gamestore log last
      gamestore log friday --as 1 --json
    """
    events = ViewRequest(game, seat, reveal).of(session.backend.log(game)).events()
    if as_json:
        session.terminal.raw(json.Encoder().encode_lines(events))
    else:
        session.terminal.table(("SEQ", "AT", "TYPE", "DATA"), map(_event_row, events), right=("SEQ",))
    session.backend.check_undamaged()


def _row(game: Mapping[str, Any]) -> tuple[object, ...]:
    labels = f" ({', '.join(game['labels'])})" if game.get("labels") else ""
    scores = ", ".join(map("{}: {}".format, game.get("seats", ()), game.get("scores", ())))
    turn, started = game.get("turn", ""), game.get("played_on") or local_time(game.get("created_at", ""))
    ender = f"; ended by {game['abandoned_by']}" if game.get("abandoned_by") else ""
    return game["id"][:8], game["name"], game["game"], game["status"], turn, started, scores + labels + ender


def _event_row(event: Disclosed) -> tuple[object, ...]:
    fields = map(lambda name: f"{name}={json.encode(event.data[name]).decode()}", event.data)
    return event.seq, event.at, event.type, " ".join(fields)


COMMANDS = {"list": list_games, "show": show, "log": log}
