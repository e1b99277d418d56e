"""The completion command."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@click.command()
@click.argument("shell", type=click.Choice(tuple(SHELLS)))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands, options and game names in your shell.

    \b
    Examples:
      eval "$(gamestore completion bash)"
      gamestore completion fish | source
    """
    click.echo(SHELLS[shell](ctx.find_root().command, {}, "gamestore", "_GAMESTORE_COMPLETE").source())


COMMANDS = {"completion": completion}
