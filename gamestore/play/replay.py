"""Replay: `accumulate` where play uses `reduce`."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate, chain, count, filterfalse, islice, takewhile, tee

from more_itertools import split_after, spy
from msgspec import Struct
from msgspec.structs import replace

from gamestore.core.cycle import fold
from gamestore.core.event import Event
from gamestore.core.stream import Change
from gamestore.errors import InputError, NotFoundError
from gamestore.game import Names, Points, TurnEnded
from gamestore.play.audit import AuditedLog
from gamestore.play.creation import Plan
from gamestore.play.decisions import check_is_dealt_here
from gamestore.play.events import MoveTakenBack, Parent
from gamestore.play.game_stream import GameChange, GameStream
from gamestore.play.names import check_visible
from gamestore.play.position import Position, evolve, initial, is_shared
from gamestore.play.referee import deck
from gamestore.sequences import each, find


class Transition(Struct, frozen=True):
    seq: int
    event: Event
    before: Position
    after: Position

    @property
    def turn(self) -> int:
        """The turn that the event belongs to. Up to the first deal that is 0, and the result is in the last."""
        outcome = (self.after if isinstance(self.event, MoveTakenBack) else self.before).outcome
        is_result = outcome.over and is_shared(self.event)  # a game may be over before its last turn has ended
        return outcome.turns if is_result or not outcome.deals else outcome.turns + 1


class Turn(Struct, frozen=True):
    number: int
    transitions: tuple[Transition, ...]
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


def transitions(change: GameChange) -> Iterator[Transition]:
    befores, positions = tee(accumulate(change.events, evolve, initial=change.before.state))
    afters = islice(positions, 1, None)
    return map(Transition, count(change.before.last.seq + 1), change.events, befores, afters)


def undone(change: GameChange) -> frozenset[int]:
    """The numbers of the events that were taken back: each such move, and all that had followed it."""

    def span(seq: int, event: Event) -> range:
        return range(event.since, seq) if isinstance(event, MoveTakenBack) else range(0)

    spans = map(span, count(change.before.last.seq + 1), change.events)
    return frozenset(chain.from_iterable(spans) if change.after.state.taken_back else ())


def in_force(change: GameChange) -> Iterator[Transition]:
    """The game as it counts. Of a move that was taken back, only the event that says so is left."""
    gone = undone(change)
    return filter(lambda transition: transition.seq not in gone, transitions(change))


def as_change(log: AuditedLog) -> GameChange:
    """The game as one change, from its opening to its last event."""
    start = replace(log.stream, state=initial(log.opening), last=log.records[1])
    return Change(start, log.events, log.stream)


def latest(log: AuditedLog, most: int) -> GameChange:
    """The change that the game's last events made."""
    game = as_change(log)
    earlier, later = game.events[:-most], game.events[-most:]
    start = replace(game.before, state=fold(game.before, earlier), last=log.records[len(earlier) + 1])
    return Change(start, later, game.after)


def turns(log: AuditedLog) -> Iterator[Turn]:
    """Turn 0 is the first deal. A later deal opens the turn after it. The last turn may be under way."""
    return turns_in(as_change(log))


def turns_in(change: GameChange) -> Iterator[Turn]:
    head, played = spy(in_force(change))
    goes_back = head and isinstance(head[0].event, MoveTakenBack)  # perhaps to before this change
    before = (head[0].after if goes_back else change.before.state).outcome
    first_turn = before.turns + 1 if before.deals else 0
    if not change.events:
        return iter((Turn(first_turn, (), change.after.state),))
    return map(_turn, count(first_turn), split_after(played, _closes_turn))


def stream_at(log: AuditedLog, turn: int) -> GameStream:
    """The game when this turn had just ended, before any new deal."""
    if turn == 0 and initial(log.opening).outcome.deals:  # a game without cards begins as it is set up
        return as_change(log).before
    found = find(lambda played: played.number == turn and played.complete, turns(log))
    if found is None:
        outcome = log.position.outcome
        extent = f"has completed turns 0 to {outcome.turns}" if outcome.deals else "has not been dealt"
        raise NotFoundError(f"There is no turn {turn}: {log.ref.name} {extent}.")
    end = found.transitions[-1]
    return replace(log.stream, state=end.after, last=log.records[end.seq - 1])


def ledger(log: AuditedLog) -> tuple[LedgerLine, ...]:
    """Every point, traced to its turn and cards."""
    return tuple(filter(None, map(_ledger_line, in_force(as_change(log)))))


def points(transition: Transition) -> Points | None:
    return None if is_shared(transition.event) else transition.before.game.points(transition.event)


def fork(log: AuditedLog, turn: int, name: str | None, seats: Names | None) -> Fork:
    """A new game with this one's past. It carries the decks dealt so far, so it audits on its own."""
    stream, created = log.stream, log.opening.created
    check_is_dealt_here(stream.state)
    if not stream.state.ended:
        raise InputError(
            f"{stream.ref.name} is unfinished, and a fork would show its hidden cards; finish or abandon it first."
        )
    if seats is not None and len(seats) != len(created.seats):
        raise InputError(f"A fork of {stream.ref.name} needs {len(created.seats)} seats, not {len(seats)}.")
    each(check_visible, seats or ())
    then = stream_at(log, turn)
    plan = Plan(
        game=created.game,
        name=name,
        seats=seats or created.seats,
        built_in=None if seats else created.built_in,
        options=created.options,
        rules_version=created.rules_version,
        decks=tuple(map(partial(deck, then.state), range(1, then.state.outcome.deals + 1))),
        unlisted=created.unlisted,  # or it would give away its parent's id
        parent=Parent(created.id, stream.last.hash.hex(), turn),
    )
    past = takewhile(lambda transition: transition.seq <= then.last.seq, in_force(as_change(log)))
    return Fork(plan, tuple(filterfalse(is_shared, map(lambda transition: transition.event, past))))


def _closes_turn(transition: Transition) -> bool:
    if isinstance(transition.event, TurnEnded):
        return not transition.after.outcome.over
    return transition.before.outcome.deals == 0 and transition.after.outcome.deals > 0  # the first deal is turn 0


def _turn(number: int, played: list[Transition]) -> Turn:
    return Turn(number, tuple(played), played[-1].after)


def _ledger_line(transition: Transition) -> LedgerLine | None:
    scored = points(transition)
    if scored is None:
        return None
    total = transition.after.outcome.scores[scored.seat - 1]
    return LedgerLine(transition.turn, transition.seq, scored.seat, scored.points, total, scored.cards)
