"""Bots against bots, through the real rules. Each deal is played once from every rotation of the seats."""

import secrets
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import repeat
from math import ceil, sqrt
from statistics import fmean
from typing import Protocol, Self, TypeAlias

from more_itertools import last, sliced
from msgspec import Struct
from msgspec.structs import replace

from gamestore.bots.turns import Player, lineup, run_bots
from gamestore.core.memory import MemoryStore
from gamestore.core.records import Record
from gamestore.core.stream import Draft
from gamestore.effects import fresh_id, fresh_opening, now
from gamestore.errors import BotError, InputError
from gamestore.game import Move, Names
from gamestore.gameplay.audit import audit
from gamestore.gameplay.creation import LARGEST_SEED, Plan, opening
from gamestore.gameplay.game_stream import GameDraft, GameStream, first_draft
from gamestore.gameplay.names import BOT, is_bot
from gamestore.gameplay.position import Position
from gamestore.gameplay.replay import as_change
from gamestore.gameplay.shuffle import seeded_secret
from gamestore.games import game_named
from gamestore.parallel import in_parallel
from gamestore.sequences import places
from gamestore.text import listed, quoted

GAMES_A_JOB = 12  # at most
ENOUGH_JOBS = 1_000
MOST_GAMES = 1_000_000


class OutsideBot(Protocol):
    """A program or a function. `chair` is its place among the entrants, which stays as the seats rotate."""

    def __call__(self, stream: GameStream, seat: int, chair: int | None = None) -> Move: ...


Programs: TypeAlias = Mapping[str, OutsideBot]  # by the name that each sits as


class Simulation(Struct, frozen=True):
    plan: Plan  # with its seats and its seed
    games: int
    keep_logs: bool = False

    @classmethod
    def of(cls, plan: Plan, games: int, keep_logs: bool = False) -> Self:
        """The default seats are the game's own, with random bots for its people."""
        seats = tuple(map(_as_bot, game_named(plan.game).default_seats)) if plan.seats is None else plan.seats
        seed = secrets.randbelow(10**9) if plan.seed is None else plan.seed
        return cls(replace(plan, seats=seats, seed=seed), games, keep_logs)

    @property
    def seats(self) -> Names:
        return self.plan.seats or ()


class Showing(Struct, frozen=True, gc=False):
    """How one entrant did in one game."""

    points: int
    win: float
    moves: int
    seconds: float


class SimulatedGame(Struct, frozen=True):
    showings: tuple[Showing, ...]  # in the order of the plan's seats
    records: tuple[Record, ...]


class SeatFigures(Struct, frozen=True):
    player: str
    mean: float
    stderr: float | None  # None for a single game
    win_rate: float
    ms_per_move: float


class Results(Struct, frozen=True):
    """What `simulate --json` prints, and `gamestore.simulate` gives."""

    games: int
    seed: int
    seats: tuple[SeatFigures, ...]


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
    fresh_opening(simulation.plan)
    known = (*map(BOT.__add__, game_named(simulation.plan.game).bots), *programs)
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


def storable(played: SimulatedGame) -> GameDraft:
    return Draft(as_change(audit(played.records).or_raise("A simulated game")), played.records)


def results(simulation: Simulation, games: Sequence[tuple[Showing, ...]]) -> Results:
    return Results(len(games), simulation.plan.seed or 0, figures(simulation.seats, games))


def figures(seats: Names, games: Sequence[tuple[Showing, ...]]) -> tuple[SeatFigures, ...]:
    return tuple(map(_figures, seats, zip(*games, strict=True), repeat(len(seats))))


def _as_bot(player: str) -> str:
    return player if is_bot(player) else f"{BOT}random"


def _play_some(simulation: Simulation, programs: Programs, numbers: range) -> tuple[SimulatedGame, ...]:
    return tuple(map(partial(_play, simulation, programs), numbers))


def _play(simulation: Simulation, programs: Programs, number: int) -> SimulatedGame:
    entrants = simulation.seats
    deal, shift = divmod(number, len(entrants))
    seed = int(seeded_secret(f"{simulation.plan.seed} {deal}"), 16) % LARGEST_SEED
    game_id = fresh_id()
    name = f"{simulation.plan.name or 'simulated'}-{game_id}"
    plan = replace(simulation.plan, name=name, seats=entrants[shift:] + entrants[:shift], seed=seed, simulated=True)

    store, new = MemoryStore(now), first_draft(opening(plan, game_id, ""), (), now())
    store.append((new,))
    start = new.change.after
    players = tuple(map(partial(_timed, start.state, programs, shift), places(entrants)))
    try:
        end = last(run_bots(store, start, dict(enumerate(players, 1))), new.change).after
    except BotError as error:
        again = f"--seed {simulation.plan.seed} --games {number + 1}"
        raise BotError(f"{error} That was game {number + 1}; to reach it again, use {again}.") from error
    by_seat = tuple(map(partial(_showing, end.state), places(entrants), players))
    return SimulatedGame(by_seat[-shift:] + by_seat[:-shift], store.read(end.ref) if simulation.keep_logs else ())


def _timed(position: Position, programs: Programs, shift: int, seat: int) -> _TimedPlayer:
    seats = position.created.seats
    if seats[seat - 1] in programs:
        chair = (seat - 1 + shift) % len(seats) + 1
        return _TimedPlayer(partial(programs[seats[seat - 1]], chair=chair), time.perf_counter)
    # A built-in bot is timed by the processor, so that a busy machine does not count against it.
    return _TimedPlayer(lineup(position)[seat], time.thread_time)


def _showing(end: Position, seat: int, player: _TimedPlayer) -> Showing:
    win = 1 / len(end.winners) if seat in end.winners else 0.0
    return Showing(end.outcome.scores[seat - 1], win, len(player.seconds), sum(player.seconds))


def _figures(player: str, showings: tuple[Showing, ...], rotations: int) -> SeatFigures:
    points = tuple(map(lambda showing: showing.points, showings))
    moves = sum(map(lambda showing: showing.moves, showings))
    seconds = sum(map(lambda showing: showing.seconds, showings))
    return SeatFigures(
        player=player,
        mean=fmean(points),
        stderr=_standard_error(points, rotations if len(points) > rotations else 1),
        win_rate=fmean(map(lambda showing: showing.win, showings)),
        ms_per_move=round(1000 * seconds / max(moves, 1), 3),
    )


def _standard_error(points: tuple[int, ...], together: int) -> float | None:
    """Games on the same deals are not independent, so each such group counts as one observation."""
    mean = fmean(points)
    deviations = tuple(map(lambda group: sum(group) - mean * len(group), sliced(points, together)))
    groups = len(deviations)
    if groups < 2:
        return None
    return sqrt(groups / (groups - 1) * sum(map(pow, deviations, repeat(2)))) / len(points)
