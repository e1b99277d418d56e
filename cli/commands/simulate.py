"""The simulate command."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import click
from more_itertools import chunked

from gamestore.analysis import simulation as simulations
from gamestore.analysis.simulation import MOST_GAMES, Results, SeatFigures, Showing, SimulatedGame, Simulation
from gamestore.errors import BotError
from gamestore.game import AnyGame
from gamestore.games import game_named
from gamestore.text import counted

from ..options import bot_options, json_option, number_option
from ..session import Session, pass_session
from ..setup_options import SetupCommand, plan_from, programs_from, setup_options
from ..ui.progress import with_progress

GAMES_A_SAVE = 24


@click.command(cls=SetupCommand)
@setup_options
@number_option("--games", type=click.IntRange(1, MOST_GAMES), default=100, help="How many games to play.")
@click.option("--save", is_flag=True, help="Store the games. list and stats leave them out unless asked.")
@number_option("--workers", type=click.IntRange(1, 1024), help="Processes to use. The default is all cores.")
@bot_options
@json_option
@pass_session
def simulate(
    session: Session,
    /,
    games: int,
    save: bool,
    workers: int | None,
    bots: tuple[str, ...],
    bot_timeout: float,
    as_json: bool,
    **setup: Any,
) -> None:
    """Play bots against bots, with the seats rotated over the same deals.

    With --seed, the result is the same on any number of cores.

    \b
    Examples:
      gamestore simulate take5 --seats bot:expert,bot:greedy --games 10
      gamestore simulate match15 --games 20 --seed 1 --json
    """
    game = game_named(setup["kind"])
    simulation = Simulation.of(plan_from(session, **setup), games, keep_logs=save)
    programs = programs_from(session, game, simulation.seats, bots, bot_timeout)
    simulations.check(simulation, programs)
    writer = session.writer if save else None

    def kept(some: list[SimulatedGame]) -> tuple[tuple[Showing, ...], ...]:
        if writer:
            writer.append(tuple(map(simulations.storable, some)))
        return tuple(map(lambda played: played.showings, some))

    failures: list[BotError] = []

    def until_a_bot_fails() -> Iterator[SimulatedGame]:
        try:
            yield from chain.from_iterable(simulations.run(simulation, programs, workers))
        except BotError as error:
            failures.append(error)

    running = with_progress("Simulating", until_a_bot_fails(), games)
    showings = tuple(chain.from_iterable(map(kept, chunked(running, GAMES_A_SAVE))))
    if showings:
        _report(session, game, simulations.results(simulation, showings), as_json)
    if failures:
        raise failures[0]


def _report(session: Session, game: AnyGame, results: Results, as_json: bool) -> None:
    if as_json:
        session.terminal.json(results)
        return
    played = f"{counted(results.games, 'game')} of {game.wording.title}"
    session.terminal.say(f"{played}, seed {results.seed}. The {game.best} points win.")
    heading = ("PLAYER", "MEAN", "+/-", "WINS", "MS A MOVE")
    session.terminal.table(heading, map(_row, results.seats), right=heading[1:])


def _row(seat: SeatFigures) -> tuple[str, ...]:
    stderr = "" if seat.stderr is None else f"{seat.stderr:.2f}"
    return seat.player, f"{seat.mean:.2f}", stderr, f"{seat.win_rate:.1%}", f"{seat.ms_per_move:.2f}"


COMMANDS = {"simulate": simulate}
