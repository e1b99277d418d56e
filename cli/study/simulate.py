"""The simulate command."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import click
from more_itertools import chunked
from msgspec.structs import replace

from gamestore.errors import BotError
from gamestore.games import game_named
from gamestore.play.creation import Plan
from gamestore.study import simulation as simulations
from gamestore.study.schedule import MOST_ENTRANTS, MOST_GAMES, Simulation
from gamestore.study.simulation import SimulatedBotError, SimulatedGame

from ..options import bot_options, json_option, number_option
from ..play.setup_options import SetupCommand, plan_from, programs_from, setup_options
from ..session import Session, pass_session
from ..terminal.progress import with_progress
from .simulation_report import report, warn_if_rounds_are_alike

GAMES_A_SAVE = 24


@click.command(cls=SetupCommand)
@setup_options
@number_option("--games", type=click.IntRange(1, MOST_GAMES), default=100, help="How many games to play.")
@number_option(
    "--players",
    type=click.IntRange(1, MOST_ENTRANTS),
    help="Seats in each game. More bots play a tournament, by default at the game's usual size.",
)
@click.option("--per-game", is_flag=True, help="Give a row for each game too. Its seats and seed let new repeat it.")
@click.option("--save", is_flag=True, help="Store the games. list and stats leave them out unless asked.")
@number_option("--workers", type=click.IntRange(1, 1024), help="Processes to use. The default is all cores.")
@bot_options
@json_option
@pass_session
def simulate(
    session: Session,
    /,
    games: int,
    players: int | None,
    per_game: bool,
    save: bool,
    workers: int | None,
    bots: tuple[str, ...],
    bot_timeout: float,
    bot_results: bool,
    as_json: bool,
    **setup: Any,
) -> None:
    """Play bots against bots, with the seats rotated over the same deals.

    More bots than seats play a tournament, and are ranked. With --seed, the result is the same on any number of cores.

    \b
    Examples:
      gamestore simulate take5 --seats bot:expert,bot:greedy --games 10
      gamestore simulate match15 --games 20 --seed 1 --json
      gamestore simulate take5 --seats bot:greedy,bot:random --players 2
    """
    game = game_named(setup["kind"])
    entrants = setup.pop("seats")
    # A deck is read for one game's seats, so the plan is made with just that many.
    draft = Simulation.of(Plan(game=game.name, seats=entrants), games, players=players)
    plan = plan_from(session, seats=draft.seats[: draft.players], **setup)
    simulation = Simulation.of(replace(plan, seats=entrants), games, save, players)
    programs = programs_from(session, game, simulation.seats, bots, bot_timeout, bot_results)
    simulations.check(simulation, programs)
    writer = session.writer if save else None

    def kept(some: list[SimulatedGame]) -> tuple[SimulatedGame, ...]:
        if writer:
            writer.append(tuple(map(simulations.storable, some)))
        return tuple(map(lambda played: replace(played, records=()), some))

    failures: list[BotError] = []

    def until_a_bot_fails() -> Iterator[SimulatedGame]:
        try:
            yield from chain.from_iterable(simulations.run(simulation, programs, workers))
        except SimulatedBotError as error:
            _, number, seed = error.args
            failures.append(BotError(f"{error} To reach it again, use --seed {seed} --games {number}."))

    running = with_progress("Simulating", until_a_bot_fails(), simulation.games)
    played = tuple(chain.from_iterable(map(kept, chunked(running, GAMES_A_SAVE))))
    comparable = played[: simulation.comparable(len(played))]
    if comparable:
        results = simulations.results(simulation, comparable, per_game)
        if as_json:
            session.terminal.json(results)
        else:
            report(session.terminal, game, results)
        warn_if_rounds_are_alike(session.terminal, results)
    if failures:
        raise failures[0]


COMMANDS = {"simulate": simulate}
