"""The rules of a kind of stream, and the one ruling on an event that both writing and auditing ask for."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from itertools import chain
from operator import attrgetter
from typing import Generic, TypeAlias, TypeVar

from more_itertools import iterate, takewhile_inclusive
from msgspec import Struct

from gamestore.core.event import Event
from gamestore.errors import UnexpectedEventError

State = TypeVar("State")
Events: TypeAlias = tuple[Event, ...]

# What someone wants to happen: it gives events, or raises a refusal. It is a function, and not the events
# themselves, so that it can be asked again when another writer has changed the state.
Decision: TypeAlias = Callable[[State], Events]


class Decider(Struct, Generic[State], frozen=True, kw_only=True, eq=False):
    """An event is either someone's choice, which `check` must pass, or is `due` from the state alone."""

    events: tuple[type[Event], ...]
    evolve: Callable[[State, Event], State]
    check: Callable[[State, Event], None]  # raises the reason why this choice cannot be made now
    automatic: frozenset[type[Event]] = frozenset()  # the kinds that nobody chooses, since they only fall due
    due: Callable[[State], Events] = lambda _state: ()
    expects: Callable[[State], str] = lambda _state: "a known event"  # for a fault's message, when nothing is due

    def __post_init__(self) -> None:
        assert self.automatic.issubset(self.events)


class Ruling(Struct, Generic[State], frozen=True, gc=False):
    """The state after some events that the rules have passed."""

    state: State
    owed: Events = ()  # the rest of the due events that it is in the middle of


class Batch(Struct, Generic[State], frozen=True):
    """Some events, and the state after them."""

    events: Events
    state: State


_events = attrgetter("events")


def rule_on(decider: Decider[State], so_far: Ruling[State], event: Event) -> Ruling[State]:
    state, owed = so_far.state, so_far.owed
    if owed or type(event) in decider.automatic:
        owed = owed or decider.due(state)
        if not owed or owed[0] != event:
            raise UnexpectedEventError(event.type)
    else:
        decider.check(state, event)
    return Ruling(decider.evolve(state, event), owed[1:])


def settled(decider: Decider[State], state: State, proposed: Events) -> Batch[State]:
    """The proposed events, if the rules pass each, and all that then falls due."""
    passed = reduce(partial(rule_on, decider), proposed, Ruling(state))
    due = passed.owed or decider.due(passed.state)
    if not due:
        return Batch(proposed, passed.state)
    first = _batch(decider, passed.state, due)
    batches = tuple(takewhile_inclusive(_events, iterate(partial(_following, decider), first)))
    return Batch((*proposed, *chain.from_iterable(map(_events, batches))), batches[-1].state)


def _following(decider: Decider[State], last: Batch[State]) -> Batch[State]:
    return _batch(decider, last.state, decider.due(last.state))


def _batch(decider: Decider[State], state: State, due: Events) -> Batch[State]:
    if not due:
        return Batch(due, state)
    if not decider.automatic.issuperset(map(type, due)):  # the audit would take it for someone's choice
        raise UnexpectedEventError(due[0].type)
    return Batch(due, reduce(decider.evolve, due, state))
