"""Arguments and options that several commands share."""

from collections.abc import Callable
from contextlib import closing
from functools import partial, reduce
from itertools import chain
from math import isnan
from pathlib import Path
from typing import Any, TypeAlias

import click

from gamestore.errors import GamestoreError
from gamestore.files.paths import typed_path
from gamestore.game import Names

Decorator: TypeAlias = Callable[[Any], Any]


class _File(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        return typed_path(str(value))  # the readers and writers give their own reasons for a refusal


FILE = _File()
SMALL_NUMBER = click.IntRange(0, 10**9)


class _Number(click.Option):
    """Its range is told to whoever oversteps it, and does not clutter the help."""

    def get_help_extra(self, ctx: click.Context) -> click.types.OptionHelpExtra:
        extra = super().get_help_extra(ctx)
        extra.pop("range", None)
        return extra


class Seconds(click.FloatRange):
    """Click's own range lets `nan` through, since it is neither too small nor too large."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        seconds = super().convert(value, param, ctx)
        if isnan(seconds):
            self.fail(f"{value} is not a number of seconds.", param, ctx)
        return seconds


def together(*decorators: Decorator) -> Decorator:
    """One decorator that does what these would, stacked in this order."""

    def decorated(command: Any) -> Any:
        return reduce(lambda so_far, decorate: decorate(so_far), reversed(decorators), command)

    return decorated


def game_argument(**settings: Any) -> Decorator:
    return click.argument("game", shell_complete=complete_games, **settings)


def complete_games(ctx: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    from gamestore.history.listing import newest
    from gamestore.play.views.summary import Filter
    from gamestore.store.migrate import is_current
    from gamestore.store.sql.database import Database
    from gamestore.store.sql.locations import is_missing_file, url_of

    location = ctx.find_root().params.get("db")
    try:
        if is_missing_file(url_of(location)):  # a press of Tab must not make one, or upgrade one
            return []
        with closing(Database(location)) as database:
            names = map(lambda game: game.name, newest(database, Filter(limit=500)) if is_current(database) else ())
    except GamestoreError:
        return []
    return list(filter(lambda name: name.startswith(typed), chain(("last",), names)))


def _keep_key(ctx: click.Context, _parameter: click.Parameter, key: str | None) -> None:
    if ctx.obj:  # there is no session during Tab completion
        ctx.obj.key = key


def seat_list(_ctx: click.Context, _parameter: click.Parameter, typed: str | None) -> Names | None:
    return None if typed is None else tuple(map(str.strip, typed.split(",")))


number_option = partial(click.option, cls=_Number, metavar="N", show_default=True)
date_option = partial(click.option, type=click.DateTime(["%Y-%m-%d"]), metavar="DATE")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
name_option = click.option("--name", metavar="NAME", help="A name for the game. Names are unique.")
key_option = click.option(
    "--key",
    envvar="GAMESTORE_KEY",
    expose_value=False,
    callback=_keep_key,
    help="With --server, its key. Also GAMESTORE_KEY.",
)
league_filter = click.option("--league", metavar="NAME", help="Only the games of this league.")
seats_option = click.option(
    "--seats",
    metavar="LIST",
    callback=seat_list,
    help="Who plays, as in ann,bo,bot:greedy. The bots are random, greedy, medium, hard and expert.",
)
server_options = together(
    click.option("--turn-seconds", type=int, metavar="N", help="On a server, let a bot move for whoever takes longer."),
    key_option,
)
viewer_options = together(
    click.option("--as", "seat", type=int, metavar="SEAT", help="See it as this seat did."),
    click.option("--reveal", is_flag=True, help="Show an unfinished game's hidden cards."),
)
program_options = together(
    number_option(
        "--bot-timeout",
        type=Seconds(0.01, 3600),
        default=10,
        metavar="SECONDS",
        help="How long a program may take over a move.",
    ),
    click.option("--bot-results", is_flag=True, help="Tell a program how each game ended, in a line of its own."),
)
bot_options = together(
    click.option(
        "--bot", "bots", multiple=True, metavar="NAME=COMMAND", help="Let a program sit as bot:NAME. May repeat."
    ),
    program_options,
)


screen_option = click.option("--screen", is_flag=True, help="On a terminal, use the full screen.")
