"""Bots against bots, through the real rules. Each deal is played once from every rotation of the seats."""

import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, repeat
from math import ceil, sqrt
from statistics import fmean

from more_itertools import iterate, sliced, takewhile_inclusive
from msgspec import Struct
from msgspec.structs import replace

from gamestore.errors import InputError
from gamestore.game import Move, Names
from gamestore.games import game_named
from gamestore.history.audit import audit
from gamestore.history.decisions import bot_move, built_in_bot
from gamestore.history.names import BOT
from gamestore.history.opening import LARGEST_SEED, Plan, opening
from gamestore.history.records import Record
from gamestore.history.referee import waiting_for
from gamestore.history.replay import whole
from gamestore.history.shuffle import seeded_secret
from gamestore.history.table import Draft, Table, draft, first_draft
from gamestore.host import fresh_opening, now
from gamestore.parallel import in_parallel
from gamestore.programs import Program
from gamestore.sequences import places
from gamestore.text import listed, quoted

GAMES_A_JOB = 12  # at most
ENOUGH_JOBS = 1_000
MOST_GAMES = 1_000_000


class Simulation(Struct, frozen=True):
    plan: Plan  # with its seats and its seed
    games: int
    keep_logs: bool = False

    @property
    def seats(self) -> Names:
        return self.plan.seats or ()


class Showing(Struct, frozen=True, gc=False):
    """How one entrant did in one game."""

    points: int
    win: float
    moves: int
    seconds: float


class Played(Struct, frozen=True):
    showings: tuple[Showing, ...]  # in the order of the plan's seats
    records: tuple[Record, ...]


class SeatFigures(Struct, frozen=True):
    player: str
    mean: float
    stderr: float | None  # None for a single game
    win_rate: float
    ms_per_move: float


class _Timed(Struct, frozen=True):
    move: Move
    seconds: float


class _Round(Struct, frozen=True):
    timed: tuple[_Timed, ...]
    draft: Draft


def check(simulation: Simulation, programs: Mapping[str, Program]) -> None:
    fresh_opening(simulation.plan)
    known = (*map(BOT.__add__, game_named(simulation.plan.game).bots), *programs)
    strangers = tuple(filter(lambda player: player not in known, simulation.seats))
    if strangers:
        raise InputError(f"Only bots can be simulated, and {quoted(strangers[0])} is none of {listed(known, 'or')}.")


def run(simulation: Simulation, programs: Mapping[str, Program], workers: int | None) -> Iterator[tuple[Played, ...]]:
    """The games in order, a few at a time. Each depends only on the seed and its own number."""
    # Small jobs keep every core busy to the end, and Ctrl-C waits for the jobs that have begun.
    size = min(ceil(simulation.games / ENOUGH_JOBS), GAMES_A_JOB)
    jobs = tuple(sliced(range(simulation.games), size))
    # An outside bot may remember earlier games, so it must meet them all, in order, in one process.
    # A handful of games is over before other processes could start.
    is_serial = bool(programs) or (workers is None and simulation.games <= GAMES_A_JOB)
    return in_parallel(partial(_play_some, simulation, programs), jobs, 1 if is_serial else workers)


def storable(played: Played) -> Draft:
    return Draft(whole(audit(played.records).sound("A simulated game")), played.records)


def figures(seats: Names, games: Sequence[tuple[Showing, ...]]) -> tuple[SeatFigures, ...]:
    return tuple(map(_figures, seats, zip(*games, strict=True), repeat(len(seats))))


def _play_some(simulation: Simulation, programs: Mapping[str, Program], numbers: range) -> tuple[Played, ...]:
    return tuple(map(partial(_play, simulation, programs), numbers))


def _play(simulation: Simulation, programs: Mapping[str, Program], number: int) -> Played:
    entrants = simulation.seats
    deal, shift = divmod(number, len(entrants))
    seed = int(seeded_secret(f"{simulation.plan.seed} {deal}"), 16) % LARGEST_SEED
    game_id = secrets.token_hex(8)
    name = f"{simulation.plan.name or 'simulated'}-{game_id}"
    plan = replace(simulation.plan, name=name, seats=entrants[shift:] + entrants[:shift], seed=seed, simulated=True)

    def next_round(last: _Round) -> _Round:
        table = last.draft.change.after
        timed = tuple(map(partial(_timed_move, table, programs, shift), waiting_for(table.position)))
        return _Round(timed, draft(table, tuple(map(lambda one: one.move, timed)), now()))

    start = _Round((), first_draft(opening(plan, game_id, ""), (), now()))
    rounds = tuple(takewhile_inclusive(lambda last: not last.draft.change.after.ended, iterate(next_round, start)))
    timed = tuple(chain.from_iterable(map(lambda one: one.timed, rounds)))
    by_seat = tuple(map(partial(_showing, rounds[-1].draft.change.after, timed), places(entrants)))
    records = chain.from_iterable(map(lambda one: one.draft.records, rounds)) if simulation.keep_logs else ()
    return Played(by_seat[-shift:] + by_seat[:-shift], tuple(records))


def _timed_move(table: Table, programs: Mapping[str, Program], shift: int, seat: int) -> _Timed:
    position = table.position
    bot = built_in_bot(position, seat)
    # A built-in bot is timed by the processor, so that a busy machine does not count against it.
    clock = time.thread_time if bot else time.perf_counter
    started = clock()
    if bot:
        move = bot_move(position, seat, bot)
    else:
        chair = (seat - 1 + shift) % len(position.created.seats) + 1
        move = programs[position.created.seats[seat - 1]].choose(table, seat, chair)
    return _Timed(move, clock() - started)


def _showing(end: Table, timed: tuple[_Timed, ...], seat: int) -> Showing:
    winners = end.position.winners
    own_moves = filter(lambda one: one.move.seat == seat, timed)
    seconds = tuple(map(lambda one: one.seconds, own_moves))
    win = 1 / len(winners) if seat in winners else 0.0
    return Showing(end.position.outcome.scores[seat - 1], win, len(seconds), sum(seconds))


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
