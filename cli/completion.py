"""The completion command."""

import click
from click.shell_completion import BashComplete, FishComplete, ShellComplete, ZshComplete

# Click's own script puts a name on the command line unquoted, and expands any * in it.
BASH = r"""
%(complete_func)s() {
    local IFS=$'\n' line word
    COMPREPLY=()
    while read -r line; do
        word=${line#*,}
        case ${line%%%%,*}:${COMP_WORDS[COMP_CWORD]} in
            file:* | dir:*) compopt -o default 2>/dev/null ;;
            plain:\'*) COMPREPLY+=("$(sed "s/'/'\\\\''/g" <<< "$word")'") ;;
            plain:\"*) COMPREPLY+=("$(sed 's/["$`\\]/\\&/g; s/!/"\\!"/g' <<< "$word")\"") ;;
            plain:*) COMPREPLY+=("$(printf %%q "$word")") ;;
        esac
    done <<< "$(env COMP_WORDS="${COMP_WORDS[*]}" COMP_CWORD="$COMP_CWORD" %(complete_var)s=bash_complete "$1")"
}
# The bash of macOS is too old for nosort.
complete -o nosort -F %(complete_func)s %(prog_name)s 2>/dev/null || complete -F %(complete_func)s %(prog_name)s
"""


class QuotingBash(BashComplete):
    source_template = BASH.strip()

    def source(self) -> str:
        return ShellComplete.source(self)  # without Click's warning about an old bash


SHELLS = {"bash": QuotingBash, "zsh": ZshComplete, "fish": FishComplete}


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
