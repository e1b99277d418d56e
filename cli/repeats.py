"""An option that is given twice. Click would keep the last value, and drop the other in silence."""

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
    options = filter(_takes_a_value, ctx.command.get_params(ctx))
    twins: list[click.Parameter] = list(map(_collecting, options))
    # This parse converts nothing and forgives everything: other mistakes are for the real one to report.
    lenient = click.Command(None, params=twins, add_help_option=False)
    typed = lenient.make_context(None, list(words), resilient_parsing=True, ignore_unknown_options=True).params

    def check(option: click.Parameter) -> None:
        values = tuple(dict.fromkeys(typed.get(option.name or "") or ()))
        if len(values) > 1 and not option.multiple and SETTINGS.isdisjoint(option.opts):
            ctx.fail(f"{option.opts[-1]} takes one value, but got {listed(map(quoted, values))}; give it once.")

    each(check, ctx.command.params)


def _collecting(option: click.Parameter) -> click.Option:
    return click.Option([option.name or "", *option.opts], multiple=True)


def _takes_a_value(parameter: click.Parameter) -> bool:
    return isinstance(parameter, click.Option) and not (parameter.is_flag or parameter.count)
