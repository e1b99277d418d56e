"""The cycle for many streams at once, with one append for them all. No stream's trouble is another's."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any, Generic

from msgspec import Struct
from msgspec.structs import replace

from gamestore.core.cycle import EventStore, catch_up, decide, execute
from gamestore.core.decider import Decision, State
from gamestore.core.stream import Addition, Change, Stream, unchanged
from gamestore.errors import UnavailableError

Errors = tuple[Exception | None, ...]  # one for each decision


class Wanted(Struct, Generic[State], frozen=True):
    """Decisions for one stream, each of which sees the ones before it. With none, the stream only catches up."""

    stream: Stream[State]
    decisions: tuple[Decision[State], ...]


class Executed(Struct, Generic[State], frozen=True):
    """What is now stored, with any other writer's events."""

    change: Change[State]
    errors: Errors
    missed: int = 0  # how many of the change's events were found by catching up first
    catch_up_error: Exception | None = None


class _Decided(Struct, Generic[State], frozen=True):
    addition: Addition[State]
    errors: Errors = ()


def execute_together(store: EventStore, streams: Sequence[Wanted[Any]]) -> tuple[Executed[Any], ...]:
    """If the shared append fails, each stream goes round the cycle alone, which finds whose trouble it was."""

    def executed(wanted: Wanted[Any], decided: _Decided[Any]) -> Executed[Any]:
        # Only an append proves that a stream was up to date, and so that its refusals are final.
        return Executed(decided.addition.change, decided.errors) if decided.addition.records else _alone(store, wanted)

    all_decided = tuple(map(partial(_decided, store.now()), streams))
    try:
        store.append(tuple(map(lambda decided: decided.addition, all_decided)))
    except UnavailableError:
        raise  # it would keep each of them waiting in turn
    except Exception:
        return tuple(map(partial(_alone, store), streams))
    return tuple(map(executed, streams, all_decided))


def _decided(at: str, wanted: Wanted[State]) -> _Decided[State]:
    def and_then(so_far: _Decided[State], decision: Decision[State]) -> _Decided[State]:
        try:
            addition = decide(so_far.addition.change.after, decision, at)
        except Exception as error:
            return _Decided(so_far.addition, (*so_far.errors, error))
        return _Decided(so_far.addition.then(addition), (*so_far.errors, None))

    return reduce(and_then, wanted.decisions, _Decided(Addition(unchanged(wanted.stream), ())))


def _alone(store: EventStore, wanted: Wanted[State]) -> Executed[State]:
    def and_then(so_far: Executed[State], decision: Decision[State]) -> Executed[State]:
        if so_far.errors and isinstance(so_far.errors[-1], UnavailableError):
            return replace(so_far, errors=(*so_far.errors, so_far.errors[-1]))
        try:
            change = execute(store, so_far.change.after, decision)
        except Exception as error:
            return replace(so_far, errors=(*so_far.errors, error))
        return replace(so_far, change=so_far.change.then(change), errors=(*so_far.errors, None))

    try:
        missed = catch_up(store, wanted.stream)
    except Exception as error:
        return Executed(unchanged(wanted.stream), (error,) * len(wanted.decisions), catch_up_error=error)
    return reduce(and_then, wanted.decisions, Executed(missed, (), len(missed.events)))
