"""From SETUP on the command line to a plan for a game."""

from collections.abc import Iterable
from copy import copy
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from more_itertools import unique_everseen
from msgspec.structs import replace

from gamestore.errors import InputError
from gamestore.game import AnyGame, Names, Option
from gamestore.games import GAMES, game_named
from gamestore.play.creation import Plan, check_has_deck, setup_of
from gamestore.play.effects import fresh_opening
from gamestore.play.names import BOT, check_player_name
from gamestore.sequences import each, find
from gamestore.text import listed, quoted

from ..options import FILE, name_option, seats_option, together
from ..session import Session

if TYPE_CHECKING:
    from gamestore.play.outside_bots import Program


OF_A_GAME = "game_option_"  # keeps a game's options apart from a command's own parameters


class SetupCommand(click.Command):
    """Takes the options of every listed game, so a new game needs no change here.

    A plug-in may be older than one of our flags. For that game its option keeps the name, and ours is `--own-NAME`.
    If two games have an option of one name, the flag takes the values of the game that is named.
    """

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        kind = find(lambda word: word in GAMES, args)
        ctx.meta[OF_A_GAME] = (GAMES[kind],) if kind else ()
        return super().parse_args(ctx, args)

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        named = ctx.meta.get(OF_A_GAME, ())
        taken = frozenset(map(_flag, named[0].options if named else ()))
        *own, help_option = map(partial(_giving_way, taken), super().get_params(ctx))
        options = chain.from_iterable(map(_game_options, (*named, *GAMES.values())))
        return [*unique_everseen(chain(own, options), key=lambda option: option.opts[-1]), help_option]


def _giving_way(taken: frozenset[str], parameter: click.Parameter) -> click.Parameter:
    if taken.isdisjoint(parameter.opts):
        return parameter
    renamed = copy(parameter)
    renamed.opts = [f"--own-{parameter.opts[-1].removeprefix('--')}"]
    return renamed


def _complete_kinds(_ctx: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return list(filter(lambda name: name.startswith(typed), GAMES))


kind_argument = click.argument("kind", metavar="|".join(GAMES), shell_complete=_complete_kinds)
league_option = click.option("--league", metavar="NAME", help="Count the game in this league's standings.")
unlisted_option = click.option(
    "--unlisted", is_flag=True, help="A server gives the game only to those who have its whole id."
)
setup_options = together(
    kind_argument,
    name_option,
    seats_option,
    league_option,
    click.option("--no-hints", is_flag=True, help="Let nobody take a hint."),
    click.option("--seed", type=int, metavar="N", help="Repeat the same deals and bot moves on any machine."),
    click.option("--deck", type=FILE, metavar="FILE", help="Stack the first deal: its cards, front first."),
    unlisted_option,
)


def plan_from(
    session: Session,
    kind: str,
    name: str | None,
    seats: Names | None,
    league: str | None,
    no_hints: bool,
    seed: int | None,
    deck: Path | None,
    unlisted: bool,
    **given: Any,
) -> Plan:
    game = game_named(kind)
    plan = Plan(
        game=kind,
        name=name,
        seats=seats,
        league=league,
        no_hints=no_hints,
        seed=seed,
        options=given_options(given),
        unlisted=unlisted,
    )
    setup = setup_of(game, fresh_opening(plan).created)
    if deck is None:
        return plan
    from gamestore.files.decks import read_deck

    rules = game.under(plan.options)
    check_has_deck(rules, setup)
    found = read_deck(deck, rules.cards(setup))
    each(session.terminal.note, found.notes)
    return replace(plan, decks=(found.deck,))


def given_options(flags: dict[str, Any]) -> dict[str, Any]:
    """Those of a game's own options that were typed."""
    typed = tuple(filter(lambda name: flags[name] is not None, flags))
    return dict(map(lambda name: (name.removeprefix(OF_A_GAME), flags[name]), typed))


def programs_from(
    session: Session, game: AnyGame, seats: Names, bots: Iterable[str], seconds: float, hears_results: bool
) -> "dict[str, Program]":
    """The programs that `--bot` names. They are stopped when the command ends."""
    from gamestore.play.bots import reserved_names
    from gamestore.play.outside_bots import Program

    def program(typed: str) -> tuple[str, Program]:
        name, equals, command = typed.partition("=")
        if not equals:
            raise InputError(
                f'{quoted(typed)} needs a name and a command; write --bot NAME=COMMAND, as in "mine=python bot.py".'
            )
        player = BOT + name.removeprefix(BOT)
        check_player_name(player)
        if player in reserved_names(game):
            raise InputError(f"{player} is built in; give your program another name.")
        if player not in seats:
            raise InputError(f"{player} has no seat in this game; its seats are {listed(seats)}.")
        made = Program(player, command, seconds, hears_results)
        session.callback(made.close)
        return player, made

    return dict(map(program, bots))


def _game_options(game: AnyGame) -> Iterable[click.Option]:
    return map(partial(_game_option, game), game.options)


def _flag(option: Option) -> str:
    return f"--{option.name.replace('_', '-')}"


def _game_option(game: AnyGame, option: Option) -> click.Option:
    names = [_flag(option), OF_A_GAME + option.name]
    declare = partial(click.Option, names, help=f"{game.wording.title}: {option.help}", default=None)
    if option.choices:
        return declare(type=click.Choice(option.choices))
    return declare(type=int, metavar="N") if option.most else declare(is_flag=True)
