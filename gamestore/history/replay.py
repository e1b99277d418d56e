"""Replay: `accumulate` where play uses `reduce`."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate, count, islice, tee

from more_itertools import first, split_after
from msgspec import Struct
from msgspec.structs import replace

from gamestore.errors import InputError, NotFoundError
from gamestore.game import Event, Names, Points, TurnEnded
from gamestore.history.audit import Log
from gamestore.history.events import Parent
from gamestore.history.opening import Plan
from gamestore.history.position import Position, evolve, initial, is_shared
from gamestore.history.referee import deck
from gamestore.history.table import Change, Table


class Step(Struct, frozen=True):
    seq: int
    event: Event
    before: Position
    after: Position

    @property
    def turn(self) -> int:
        """The turn that the event belongs to. Up to the first deal that is 0, and the result is in the last."""
        outcome = self.before.outcome
        return outcome.turns if outcome.over or not outcome.deals else outcome.turns + 1


class Turn(Struct, frozen=True):
    number: int
    steps: tuple[Step, ...]
    end: Position

    @property
    def complete(self) -> bool:
        reached = self.end.outcome
        return reached.deals > 0 and reached.turns == self.number


class LedgerLine(Struct, frozen=True):
    turn: int
    seq: int
    seat: int
    points: int
    total: int
    cards: tuple[str, ...]


class Fork(Struct, frozen=True):
    plan: Plan
    events: tuple[Event, ...]


def steps(change: Change) -> Iterator[Step]:
    befores, positions = tee(accumulate(change.events, evolve, initial=change.before.position))
    afters = islice(positions, 1, None)
    return map(Step, count(change.before.last.seq + 1), change.events, befores, afters)


def whole(log: Log) -> Change:
    """The game as one change, from its opening to its last event."""
    start = replace(log.table, position=initial(log.opening), last=log.records[1])
    return Change(start, log.events, log.table)


def turns(log: Log) -> Iterator[Turn]:
    """Turn 0 is the first deal. A later deal opens the turn after it. The last turn may be under way."""
    game = whole(log)
    if not game.events:
        return iter((Turn(0, (), game.after.position),))
    return map(_turn, count(), split_after(steps(game), _closes_turn))


def table_at(log: Log, turn: int) -> Table:
    """The table when this turn had just ended, before any new deal."""
    found = first(filter(lambda played: played.number == turn and played.complete, turns(log)), None)
    if found is None:
        outcome = log.table.position.outcome
        extent = f"has completed turns 0 to {outcome.turns}" if outcome.deals else "has not been dealt"
        raise NotFoundError(f"There is no turn {turn}: {log.table.entry.name} {extent}.")
    end = found.steps[-1]
    return replace(log.table, position=end.after, last=log.records[end.seq - 1])


def ledger(log: Log) -> tuple[LedgerLine, ...]:
    """Every point, traced to its turn and cards."""
    return tuple(filter(None, map(_ledger_line, steps(whole(log)))))


def points(step: Step) -> Points | None:
    return None if is_shared(step.event) else step.before.game.points(step.event)


def fork(log: Log, turn: int, name: str | None, seats: Names | None) -> Fork:
    """A new game with this one's past. It carries the decks dealt so far, so it audits on its own."""
    table, created = log.table, log.opening.created
    if not table.ended:
        raise InputError(
            f"{table.entry.name} is unfinished, and a fork would show its hidden cards; finish or abandon it first."
        )
    if seats is not None and len(seats) != len(created.seats):
        raise InputError(f"A fork of {table.entry.name} needs {len(created.seats)} seats, not {len(seats)}.")
    then = table_at(log, turn)
    plan = Plan(
        game=created.game,
        name=name,
        seats=seats or created.seats,
        options=created.options,
        decks=tuple(map(partial(deck, then.position), range(1, then.position.outcome.deals + 1))),
        parent=Parent(created.id, table.last.hash.hex(), turn),
    )
    return Fork(plan, tuple(filter(lambda event: not is_shared(event), log.events[: then.last.seq - 2])))


def _closes_turn(step: Step) -> bool:
    if isinstance(step.event, TurnEnded):
        return not step.after.outcome.over
    return step.before.outcome.deals == 0 and step.after.outcome.deals > 0  # the first deal is turn 0


def _turn(number: int, played: list[Step]) -> Turn:
    return Turn(number, tuple(played), played[-1].after)


def _ledger_line(step: Step) -> LedgerLine | None:
    scored = points(step)
    if scored is None:
        return None
    total = step.after.outcome.scores[scored.seat - 1]
    return LedgerLine(step.turn, step.seq, scored.seat, scored.points, total, scored.cards)
