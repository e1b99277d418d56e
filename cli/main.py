"""The `gamestore` command. Each subcommand's module is loaded only when it runs, so that help is instant."""

import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import click
from click.core import ParameterSource

from gamestore.errors import GamestoreError
from gamestore.sequences import each
from gamestore.text import printable

from .repeats import refuse_repeats
from .terminal.output import takes_escapes

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

INTERRUPTED = 130


class Listing(NamedTuple):
    module: str
    summary: str


SECTIONS = {
    "Playing": {
        "play": Listing("play.commands", "Start a game and play it."),
        "resume": Listing("play.commands", "Go on with a game from where it stopped."),
        "new": Listing("play.commands", "Start a game, to play later or from a script."),
        "rematch": Listing("play.commands", "Start a game with the same seats and options as another."),
        "move": Listing("play.commands", "Make one move."),
        "abandon": Listing("play.commands", "End a game without a result."),
    },
    "Replaying": {
        "replay": Listing("history.replay", "Watch a game again, turn by turn."),
        "list": Listing("history.show", "List games, newest first."),
        "show": Listing("history.show", "Show a position, now or after any turn."),
        "log": Listing("history.show", "Print a game's events."),
        "export": Listing("history.transfer", "Save a game as scores, CSV, JSON, a log or a web page."),
        "import": Listing("history.transfer", "Add exported games or leagues."),
    },
    "Auditing": {
        "audit": Listing("history.audit", "Check every move and score against the rules."),
        "receipts": Listing("history.receipts", "Print lines that can later prove that no game was changed."),
        "journal": Listing("history.audit", "List the entries that put results and corrections in order."),
    },
    "Playing with friends": {
        "serve": Listing("serve", "Run the game server and its web page."),
        "open": Listing("gathering.hosting", "Open a table, where friends sit down by one link."),
        "join": Listing("gathering.join", "Play or watch a game from its link."),
        "table": Listing("gathering.hosting", "See who is at a table, add bots, and start the game."),
        "reissue": Listing("gathering.join", "Replace a seat's lost link."),
    },
    "Studying": {
        "review": Listing("study.review", "Show your worst moves, and what was better."),
        "practice": Listing("study.practice", "Try again the positions that you got most wrong."),
        "stats": Listing("league.stats", "Show ratings, and whether you are improving."),
        "fork": Listing("play.commands", "Play an ended game again from any turn."),
        "simulate": Listing("study.simulate", "Compare bots over many games."),
    },
    "Running a league": {
        "record": Listing("league.record", "Store a game that was played with real cards."),
        "standings": Listing("league.standings", "Rank the players of a league, or of all games."),
        "leagues": Listing("league.standings", "List the leagues."),
        "results": Listing("league.results", "Write the results of many games, for a spreadsheet."),
        "void": Listing("league.corrections", "Take a finished game out of standings and ratings."),
        "restore": Listing("league.corrections", "Count a void game again."),
        "rename": Listing("league.corrections", "Count a player's games under another name."),
        "corrections": Listing("league.corrections", "List every void, restore and rename."),
    },
    "Upkeep": {
        "backup": Listing("history.transfer", "Copy the database, even while games are running."),
        "reindex": Listing("history.transfer", "Rebuild lists and ratings from the games' events."),
        "completion": Listing("completion", "Print the script for Tab completion in your shell."),
    },
}
COMMANDS: dict[str, Listing] = dict(chain.from_iterable(map(dict.items, SECTIONS.values())))


class Gamestore(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """With no command, a terminal gets the home screen, and anything else the help."""
        self.invoke_without_command = bool(sys.stdin and sys.stdin.isatty()) and takes_escapes()
        self.no_args_is_help = not self.invoke_without_command
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        if cmd_name != "completion":  # which runs whenever a shell starts
            _install_plugins(quietly=ctx is not None and ctx.resilient_parsing)
        module = import_module(f".{COMMANDS[cmd_name].module}", __package__)
        command: click.Command = module.COMMANDS[cmd_name]
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            raise click.NoSuchCommand(args[0], possibilities=COMMANDS, ctx=ctx)
        name, command, words = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            refuse_repeats(click.Context(command, parent=ctx, info_name=name), words)
        return name, command, words

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        def write_section(title: str) -> None:
            with formatter.section(title):
                formatter.write_dl(list(map(lambda name: (f"{name:<11}", COMMANDS[name].summary), SECTIONS[title])))

        each(write_section, SECTIONS)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        """From the listing, since Click's own way would import every command at each press of Tab."""
        from click.shell_completion import CompletionItem

        names = filter(lambda name: name.startswith(incomplete), COMMANDS)
        commands = map(lambda name: CompletionItem(name, help=COMMANDS[name].summary), names)
        return [*commands, *click.Command.shell_complete(self, ctx, incomplete)]

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GamestoreError as error:
            raise click.ClickException(str(error)) from error
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)


@click.group("gamestore", cls=Gamestore, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--db",
    envvar="GAMESTORE_DB",
    metavar="PATH_OR_URL",
    help="The database. Also GAMESTORE_DB. The default is in your data folder.",
)
@click.option("--server", metavar="URL", help="Work on a game server instead of a database.")
@click.option(
    "--color",
    type=click.Choice(["auto", "always", "never"]),
    default="auto",
    help="When to use colour. auto is on a terminal, unless NO_COLOR is set.",
)
@click.version_option(package_name="gamestore", message="%(package)s %(version)s")
@click.pass_context
def gamestore(ctx: click.Context, db: str | None, server: str | None, color: str) -> None:
    """Play Match 15 and Take5. Every move is saved, and can be replayed and audited.

    Where a command takes a GAME, give its name, its id, the start of its id, or `last`. Every command has a --help of
    its own.

    \b
    Examples:
      gamestore play take5
      gamestore replay last
      gamestore audit last
    """
    from .session import Session

    db_was_typed = ctx.get_parameter_source("db") is ParameterSource.COMMANDLINE
    ctx.obj = ctx.with_resource(Session(db, db_was_typed, server, color))
    if ctx.invoked_subcommand is None:
        from .screen.routes import Routes

        _install_plugins(quietly=False)
        ctx.obj.check_is_local("The home screen")
        routes = Routes(ctx.obj)
        routes.show(routes.home())


def run() -> None:
    each(_make_stream_safe, ("stdin", "stdout", "stderr"))
    _turn_on_escapes()
    # Start-up makes many objects and little garbage, so it is not worth searching them often.
    gc.set_threshold(100_000)
    try:
        gamestore(prog_name="gamestore", windows_expand_args=False)  # or Click would rewrite a $ or * in a key or name
    except OSError as error:
        failure = f"{error.filename} cannot be used" if error.filename else "The output cannot be written"
        click.echo(f"Error: {printable(failure)} ({error.strerror}); any game is saved.", err=True)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would fail again on leaving
        sys.exit(1)
    finally:
        gc.freeze()


def _turn_on_escapes() -> None:
    """Windows's classic console prints them as text until it is asked not to, and so would not wipe a hand."""
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()


def _install_plugins(quietly: bool) -> None:
    from gamestore.contract import plugins

    plugins.install()
    if not quietly:
        plugins.install_and_warn()


def _make_stream_safe(name: str) -> None:
    """Neither a closed standard stream nor a name that a terminal's encoding lacks may end a game."""
    if getattr(sys, name) is None:
        setattr(sys, name, open(os.devnull, "r" if name == "stdin" else "w"))  # noqa: PTH123, SIM115
    stream = getattr(sys, name)
    if isinstance(stream, TextIOWrapper):
        stream.reconfigure(errors="replace")
