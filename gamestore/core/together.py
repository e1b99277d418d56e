"""The cycle for many streams at once, with one append for them all. No stream's trouble is another's."""

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any, Generic

from msgspec import Struct

from gamestore.core.cycle import EventStore, catch_up, decide, execute
from gamestore.core.decider import Decision, State
from gamestore.core.stream import Change, Draft, Stream, unchanged
from gamestore.errors import UnavailableError


class Commands(Struct, Generic[State], frozen=True):
    """What is wanted of one stream. Each decision sees the ones before it."""

    stream: Stream[State]
    decisions: tuple[Decision[State], ...]
    may_be_behind: bool = False


class Executed(Struct, Generic[State], frozen=True):
    """What is now stored, with any other writer's events."""

    change: Change[State]
    errors: tuple[Exception | None, ...]  # one for each decision
    missed: int = 0  # how many of the change's events were found by catching up first
    unread: Exception | None = None  # why it could not catch up


def execute_together(store: EventStore, wanted: Sequence[Commands[Any]]) -> tuple[Executed[Any], ...]:
    """Whatever is refused or fails in company is done again alone, which finds whose trouble it was."""
    drafts = tuple(map(partial(_drafted, store.now()), wanted))
    try:
        store.append(tuple(filter(None, drafts)))
    except UnavailableError:
        raise  # it would keep each of them waiting in turn
    except Exception:
        drafts = (None,) * len(wanted)

    def executed(commands: Commands[Any], draft: Draft[Any] | None) -> Executed[Any]:
        return Executed(draft.change, (None,) * len(commands.decisions)) if draft else _alone(store, commands)

    return tuple(map(executed, wanted, drafts))


def _drafted(at: str, commands: Commands[State]) -> Draft[State] | None:
    def extended(draft: Draft[State], decision: Decision[State]) -> Draft[State]:
        return draft.then(decide(draft.change.after, decision, at))

    if commands.may_be_behind:
        return None
    try:
        return reduce(extended, commands.decisions, Draft(unchanged(commands.stream), ()))
    except Exception:
        return None


def _alone(store: EventStore, commands: Commands[State]) -> Executed[State]:
    def and_then(so_far: Executed[State], decision: Decision[State]) -> Executed[State]:
        try:
            change = execute(store, so_far.change.after, decision)
        except Exception as error:
            return Executed(so_far.change, (*so_far.errors, error), so_far.missed)
        return Executed(so_far.change.then(change), (*so_far.errors, None), so_far.missed)

    try:
        missed = catch_up(store, commands.stream)
    except Exception as error:
        return Executed(unchanged(commands.stream), (error,) * len(commands.decisions), unread=error)
    return reduce(and_then, commands.decisions, Executed(missed, (), len(missed.events)))
