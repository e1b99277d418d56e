"""Bots against bots, through the real rules."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, count
from math import ceil
from operator import itemgetter
from typing import Protocol, TypeAlias

from more_itertools import last, map_reduce, sliced
from msgspec import Struct
from msgspec.structs import replace

from gamestore.core.memory import MemoryStore
from gamestore.core.records import Record
from gamestore.core.stream import Addition
from gamestore.errors import BotError, InputError, UnsupportedError
from gamestore.game import Move, Names
from gamestore.games import game_named
from gamestore.parallel import in_parallel
from gamestore.play.audit import audit
from gamestore.play.bots import Player, leaving_seats_to, lineup, run_bots
from gamestore.play.creation import opening
from gamestore.play.effects import fresh_id, fresh_opening, now
from gamestore.play.game_stream import GameAddition, GameStream, first_addition
from gamestore.play.names import as_bot, distinct
from gamestore.play.position import Position
from gamestore.play.replay import as_change
from gamestore.sequences import each, picked, places
from gamestore.study.figures import SeatFigures, Showing, figures
from gamestore.study.schedule import Fixture, Simulation
from gamestore.text import counted, listed, quoted

GAMES_A_JOB = 12  # at most
ENOUGH_JOBS = 1_000


class OutsideBot(Protocol):
    """A program or a function. `chair` is its place among the entrants, which stays as the seats rotate."""

    def __call__(self, stream: GameStream, seat: int, chair: int | None = None) -> Move: ...
    def game_over(self, stream: GameStream, seat: int, chair: int | None = None) -> None: ...


Programs: TypeAlias = Mapping[str, OutsideBot]  # by the name that each sits as


class SimulatedBotError(BotError):
    """It is made from the bot's failure, the game's number and the simulation's seed."""

    def __str__(self) -> str:
        return "{} That was game {} with seed {}.".format(*self.args)


class SimulatedGame(Struct, frozen=True, gc=False):
    id: str
    showings: tuple[Showing, ...]  # in the order of its seats
    records: tuple[Record, ...]


class GameRow(Struct, frozen=True):
    number: int
    round: int
    seed: int
    seats: Names
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    id: str | None  # of a saved game
    entrants: tuple[int, ...]  # for each seat, a place in the results' `seats`


class Results(Struct, frozen=True, omit_defaults=True):
    """What `simulate --json` prints, and `gamestore.simulate` gives."""

    games: int
    seed: int
    seats: tuple[SeatFigures, ...]
    players: int
    per_game: tuple[GameRow, ...] = ()

    @property
    def names(self) -> Names:
        """Of `seats`, with a number for a bot that has more than one."""
        return distinct(tuple(map(lambda seat: seat.player, self.seats)))

    def __str__(self) -> str:
        def line(name: str, seat: SeatFigures) -> str:
            error = "" if seat.stderr is None else f" +/- {seat.stderr:.2f}"
            return f"{name}: rank {seat.rank}, mean {seat.mean:.2f}{error}, wins {seat.win_rate:.1%}"

        return "\n".join((f"{counted(self.games, 'game')}, seed {self.seed}.", *map(line, self.names, self.seats)))


class _TimedPlayer:
    def __init__(self, player: Player, clock: Callable[[], float]) -> None:
        self._player = player
        self._clock = clock
        self.seconds: list[float] = []  # for each move

    def __call__(self, stream: GameStream, seat: int) -> Move:
        started = self._clock()
        move = self._player(stream, seat)
        self.seconds.append(self._clock() - started)
        return move


def check(simulation: Simulation, programs: Programs) -> None:
    fresh_opening(replace(simulation.plan, seats=simulation.seats[: simulation.players]))
    known = (*map(as_bot, game_named(simulation.plan.game).bots), *programs)
    strangers = tuple(filter(lambda player: player not in known, simulation.seats))
    if strangers:
        raise InputError(f"Only bots can be simulated, and {quoted(strangers[0])} is none of {listed(known, 'or')}.")


def run(simulation: Simulation, programs: Programs, workers: int | None) -> Iterator[tuple[SimulatedGame, ...]]:
    """The games in order, a few at a time. Each depends only on the seed and its own number."""
    # Small jobs keep every core busy to the end, and Ctrl-C waits for the jobs that have begun.
    size = 1 if programs else min(ceil(simulation.games / ENOUGH_JOBS), GAMES_A_JOB)
    jobs = tuple(sliced(range(simulation.games), size))
    # An outside bot may remember earlier games, so it must meet them all, in order, in one process.
    # A handful of games is over before other processes could start.
    is_serial = bool(programs) or (workers is None and simulation.games <= GAMES_A_JOB)
    return in_parallel(partial(_play_some, simulation, programs), jobs, 1 if is_serial else workers)


def storable(played: SimulatedGame) -> GameAddition:
    return Addition(as_change(audit(played.records).or_raise("A simulated game")), played.records)


def results(simulation: Simulation, games: Sequence[SimulatedGame], per_game: bool = False) -> Results:
    fixtures = tuple(map(simulation.fixture, range(len(games))))
    seated = chain.from_iterable(map(_by_entrant, fixtures, games))
    showings = map_reduce(seated, keyfunc=itemgetter(0), valuefunc=itemgetter(1))
    in_order = tuple(picked(showings, places(simulation.seats)))
    return Results(
        games=len(games),
        seed=simulation.plan.seed or 0,
        seats=figures(simulation.seats, in_order, simulation.players, game_named(simulation.plan.game).best),
        players=simulation.players,
        per_game=tuple(map(partial(_row, simulation), count(1), fixtures, games)) if per_game else (),
    )


def _by_entrant(fixture: Fixture, played: SimulatedGame) -> Iterator[tuple[int, Showing]]:
    return zip(fixture.entrants, played.showings, strict=True)


def _row(simulation: Simulation, number: int, fixture: Fixture, played: SimulatedGame) -> GameRow:
    return GameRow(
        number=number,
        round=fixture.round,
        seed=fixture.seed,
        seats=fixture.seats,
        scores=tuple(map(lambda showing: showing.points, played.showings)),
        winners=tuple(filter(lambda seat: played.showings[seat - 1].win, places(fixture.seats))),
        id=played.id if simulation.keep_logs else None,
        entrants=fixture.entrants,
    )


def _play_some(simulation: Simulation, programs: Programs, numbers: range) -> tuple[SimulatedGame, ...]:
    return tuple(map(partial(_play, simulation, programs), numbers))


def _play(simulation: Simulation, programs: Programs, number: int) -> SimulatedGame:
    fixture, game_id = simulation.fixture(number), fresh_id()
    name = f"{simulation.plan.name or 'simulated'}-{game_id}"
    plan = replace(simulation.plan, name=name, seats=fixture.seats, seed=fixture.seed, simulated=True)

    store, new = MemoryStore(now), first_addition(opening(leaving_seats_to(programs, plan), game_id, ""), (), now())
    store.append((new,))
    start, seats = new.change.after, places(fixture.seats)
    players = tuple(map(partial(_timed, start.state, programs), seats, fixture.entrants))
    try:
        end = last(run_bots(store, start, dict(enumerate(players, 1))), new.change).after
    except BotError as error:
        raise SimulatedBotError(str(error), number + 1, simulation.plan.seed) from error
    if not end.state.ended:
        raise UnsupportedError(f"Game {number + 1} is stuck before its end; upgrade the game's package.")
    each(partial(_say_over, end, programs), seats, fixture.entrants)
    showings = tuple(map(partial(_showing, end.state), seats, players))
    return SimulatedGame(game_id, showings, store.read(end.ref) if simulation.keep_logs else ())


def _timed(position: Position, programs: Programs, seat: int, entrant: int) -> _TimedPlayer:
    program = programs.get(position.created.seats[seat - 1])
    if program:
        return _TimedPlayer(partial(program, chair=entrant), time.perf_counter)
    # A built-in bot is timed by the processor, so that a busy machine does not count against it.
    return _TimedPlayer(lineup(position)[seat], time.thread_time)


def _say_over(end: GameStream, programs: Programs, seat: int, entrant: int) -> None:
    program = programs.get(end.state.created.seats[seat - 1])
    if program:
        program.game_over(end, seat, chair=entrant)


def _showing(end: Position, seat: int, player: _TimedPlayer) -> Showing:
    win = 1 / len(end.winners) if seat in end.winners else 0.0
    return Showing(end.outcome.scores[seat - 1], win, len(player.seconds), sum(player.seconds))
