"""`simulate`, with plain functions as bots."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from itertools import chain, count, filterfalse
from typing import TypeAlias

from more_itertools import first
from msgspec import Struct

from gamestore.contract import plugins
from gamestore.contract.guards import guarded
from gamestore.errors import InputError
from gamestore.game import Move, Names, OptionValue, Viewer
from gamestore.games import game_named
from gamestore.library.arguments import between, checked, decks_from, text
from gamestore.library.view import View, view_of
from gamestore.play.bots import answered, reserved_names
from gamestore.play.creation import Plan
from gamestore.play.game_stream import GameStream
from gamestore.play.names import BOT
from gamestore.play.referee import moves
from gamestore.sequences import among, find, indexed
from gamestore.study import simulation as simulations
from gamestore.study.schedule import MOST_ENTRANTS, MOST_GAMES, Simulation
from gamestore.study.simulation import Results

Bot: TypeAlias = Callable[[View, tuple[str, ...]], str | int]
NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_]")
MOST_WORKERS = 1024


class FunctionBot(Struct, frozen=True):
    """It is told what a program is told: its seat's view and its answers."""

    player: str
    function: Bot

    def __call__(self, stream: GameStream, seat: int, chair: int | None = None) -> Move:
        choices = moves(stream.state, seat)
        answers = tuple(map(lambda move: move.answer, choices))
        answer = guarded(self.function, self.player)(view_of(stream, Viewer(seat)), answers)
        return answered(self.player, choices, str(answer))

    def game_over(self, stream: GameStream, seat: int, chair: int | None = None) -> None:
        """Its caller has the results."""


def simulate(
    kind: str,
    *,
    seats: Sequence[str | Bot] | None = None,
    games: int = 100,
    players: int | None = None,
    per_game: bool = False,
    seed: int | None = None,
    deck: Iterable[str | int] | None = None,
    workers: int = 1,
    **options: OptionValue,
) -> Results:
    """Play bots against bots, with the seats rotated over the same deals, and give the fields of `simulate --json`.

    A seat is a built-in bot's name, or a function from a view and the legal answers to one of those answers.
    More bots than `players` play a tournament. `workers` processes share the games if all the bots are built in.
    """
    plugins.install_and_warn()
    if seats is not None and (isinstance(seats, str) or not isinstance(seats, Sequence)):
        raise InputError("The seats are a list of bots, such as ['bot:greedy', my_function].")
    named = filter(lambda seat: isinstance(seat, str), seats or ())
    built_in = (*reserved_names(game_named(text("game's kind", kind))), *map(str, named))
    functions: tuple[FunctionBot, ...] = reduce(partial(_with_a_name, built_in), filter(callable, seats or ()), ())
    entrants = None if seats is None else tuple(map(partial(_player, functions), seats))
    plan = checked(Plan, game=kind, seats=entrants, options=options, seed=seed, decks=decks_from(deck))
    players = None if players is None else between("players", players, MOST_ENTRANTS)
    simulation = Simulation.of(plan, between("games", games, MOST_GAMES), players=players)
    programs = indexed(lambda bot: bot.player, functions)
    simulations.check(simulation, programs)
    played = chain.from_iterable(simulations.run(simulation, programs, between("workers", workers, MOST_WORKERS)))
    return simulations.results(simulation, tuple(played), per_game)


def _with_a_name(built_in: Names, named: tuple[FunctionBot, ...], function: Bot) -> tuple[FunctionBot, ...]:
    """A function sits under its own name, with a number if another bot has that."""
    if function in map(lambda bot: bot.function, named):
        return named
    own = NOT_IN_A_NAME.sub("", getattr(function, "__name__", type(function).__name__))[:60] or "function"
    candidates = chain((BOT + own,), map(f"{BOT}{own}-{{}}".format, count(2)))
    taken = {*built_in, *map(lambda bot: bot.player, named)}
    return *named, FunctionBot(first(filterfalse(among(taken), candidates)), function)


def _player(functions: tuple[FunctionBot, ...], seat: str | Bot) -> str | Bot:
    named = find(lambda bot: bot.function == seat, functions)
    return named.player if named else seat
