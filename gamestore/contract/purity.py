"""Purity: a game's functions give the same results for the same arguments, and change none of them.

Calling twice would miss a rule that reads the year, so each call is also watched for what it reaches for.
"""

import gc
import os
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import partial
from traceback import walk_stack
from types import FrameType
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from gamestore.contract.conduct import check_plain_bots
from gamestore.contract.sights import sight
from gamestore.contract.trials import Step, Trial, played, require
from gamestore.game import EVERYTHING, PUBLIC, AnyGame, Viewer
from gamestore.sequences import each, keyed

RecordT = TypeVar("RecordT", bound=Struct)

MOST_SIGHTS = 60  # steps looked at in each trial, spread over its length
SYSTEM_MODULES = {"time": "the clock", "posix": "the system", "nt": "the system", "io": "a file", "_io": "a file"}
ENVIRONMENT_READERS = (type(os.environ).__getitem__.__code__, type(os.environ).__iter__.__code__)
SHARED_GENERATOR = random.random.__self__  # type: ignore[attr-defined]


def check_purity(unguarded: Trial) -> None:
    """Use every function of the game, each inside a guard."""
    trial = replace(unguarded, game=_guarded_game(unguarded.game))
    game, steps = trial.game, played(trial)

    def show(step: Step, viewer: Viewer) -> None:
        drawn = game.wording.draw(sight(trial, step, viewer).view[-1], trial.names)
        each(game.wording.paint, drawn[:1])

    def use(step: Step) -> None:
        each(partial(show, step), (PUBLIC, EVERYTHING, Viewer(step.number % trial.setup.players + 1)))
        check_plain_bots(trial, step)

    game.variant(game.with_defaults(trial.setup.options))
    game.cards_needed(trial.setup)
    each(use, steps[:: len(steps) // MOST_SIGHTS + 1])
    if trial.seed == 0:
        each(partial(_think, game), tuple(filter(lambda step: step.move, steps))[:1])


def _think(game: AnyGame, step: Step) -> None:
    """The functions that may be slow, on one question."""
    seat = step.move.seat if step.move else 1
    view, moves = game.view(step.before, Viewer(seat)), game.moves(step.before, seat)
    game.wording.refusal(view, "?")
    each(lambda bot: bot(view, moves, 0), game.bots.values())
    if game.appraise:
        game.appraise(view, moves)


def _guarded_game(game: AnyGame) -> AnyGame:
    bots = keyed(lambda name: _guarded(f"bot:{name}", game.bots[name]), game.bots)
    return replace(_guarded_fields(game), wording=_guarded_fields(game.wording), bots=bots)


def _guarded_fields(record: RecordT) -> RecordT:
    fields = asdict(record)
    functions = filter(lambda name: callable(fields[name]), fields)
    return replace(record, **keyed(lambda name: _guarded(name, fields[name]), functions))


def _guarded(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def guard(*arguments: Any) -> Any:
        data = tuple(filter(lambda argument: not callable(argument), arguments))
        before = repr(data)
        with _watching() as reached:
            result = function(*arguments)
        impure = f"`{name}` is not pure: it"
        require(not reached, f"{impure} uses {''.join(reached[:1])}.")
        require(repr(data) == before, f"{impure} changes its arguments, which were {before}.")
        again = function(*arguments)
        if again != result:
            raise AssertionError(f"{impure} gives two results for the same arguments:\n  {result}\n  {again}")
        return result

    return guard


@contextmanager
def _watching() -> Iterator[list[str]]:
    """Gives a list that fills with whatever this thread reaches for outside the program."""
    reached: list[str] = []

    def notice(frame: FrameType, happening: str, callee: Any) -> None:
        found = _outside(callee) if happening == "c_call" else frame.f_code in ENVIRONMENT_READERS and "the environment"
        if found and not _is_importing(frame):
            reached.append(found)

    profiler, was_collecting = sys.getprofile(), gc.isenabled()
    gc.disable()  # a collection would run other people's finalizers inside the call
    sys.setprofile(notice)
    try:
        yield reached
    finally:
        sys.setprofile(profiler)
        if was_collecting:
            gc.enable()


def _outside(builtin: Any) -> str | None:
    owner = getattr(builtin, "__self__", None)
    if owner is SHARED_GENERATOR:
        return "the global random generator"
    if isinstance(owner, type) and issubclass(owner, date) and builtin.__name__ in ("now", "utcnow", "today"):
        return f"the clock ({builtin.__qualname__})"
    thing = SYSTEM_MODULES.get(builtin.__module__)
    return thing and f"{thing} ({builtin.__name__})"


def _is_importing(frame: FrameType) -> bool:
    """A late import reads files and the environment, and is harmless."""
    return any(map(lambda caller: caller[0].f_code.co_filename.startswith("<frozen importlib"), walk_stack(frame)))
