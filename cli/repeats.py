"""An option that is given twice. Click would keep the last value, and drop the other in silence."""

from copy import copy

import click

from gamestore.sequences import each
from gamestore.text import listed, quoted

# Here the last value wins, so that a command can override its alias. So it does for the options that come before
# a command, and for a game's own. An option that names a file, or picks what to act on, must never be listed.
SETTINGS = frozenset(
    {
        *("--seats", "--seed", "--turn-seconds", "--bot-timeout", "--games", "--players", "--workers"),
        *("--format", "--limit", "--from", "--to", "--delay"),
        *("--host", "--port", "--public-url", "--url", "--key", "--max-connections", "--rate"),
    }
)


def refuse_repeats(ctx: click.Context, words: list[str]) -> None:
    """Wrong usage, if these words give two different values to an option that uses only one."""
    command = ctx.command
    single = tuple(filter(_takes_one_value, command.params))

    def collecting(parameter: click.Parameter) -> click.Parameter:
        twin = copy(parameter)
        twin.multiple = parameter.multiple or parameter in single
        return twin

    # This parse converts nothing and forgives everything: other mistakes are for the real one to report.
    lenient = click.Command(command.name, params=list(map(collecting, command.get_params(ctx))), add_help_option=False)
    typed, _, _ = lenient.make_parser(click.Context(lenient, resilient_parsing=True)).parse_args(list(words))

    def check(option: click.Parameter) -> None:
        values = tuple(dict.fromkeys(map(str, typed.get(option.name or "", ()))))
        if len(values) > 1:
            ctx.fail(f"{option.opts[-1]} takes one value, but got {listed(map(quoted, values))}; give it once.")

    each(check, single)


def _takes_one_value(parameter: click.Parameter) -> bool:
    if not isinstance(parameter, click.Option):
        return False
    return not (parameter.is_flag or parameter.count or parameter.multiple) and SETTINGS.isdisjoint(parameter.opts)
