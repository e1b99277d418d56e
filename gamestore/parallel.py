"""Spreading work over all cores."""

import gc
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from multiprocessing import get_context, parent_process
from threading import Thread, active_count
from typing import TYPE_CHECKING, TypeVar

from more_itertools import iter_except

from gamestore.contract import plugins
from gamestore.errors import GamestoreError

if TYPE_CHECKING:
    from pebble import ProcessPool

Job = TypeVar("Job")
Done = TypeVar("Done")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def can_fork() -> bool:
    """A fork is not safe on macOS, nor while another thread might hold a lock."""
    return sys.platform == "linux" and active_count() == 1


def in_parallel(
    work: Callable[[Job], Done], jobs: Sequence[Job], workers: int | None = None, forked: bool = False
) -> Iterator[Done]:
    """`map`, in order. `work` must be a module's own function, or a partial of one.

    Workers that are `forked` start at once, but inherit this process's connections, so they must not use a database.
    """
    workers = min(workers or cores(), len(jobs), 61)  # Windows allows no more
    if workers < 2:
        yield from map(work, jobs)
        return
    pool = new_pool(workers, forked)
    try:
        with deaths_as(GamestoreError):
            # Each result is let go once it is given, where the pool's own `map` would keep them all.
            waiting = deque(map(lambda job: pool.schedule(work, (job,)), jobs))
            yield from map(Future.result, iter_except(waiting.popleft, IndexError))
    finally:
        pool.stop()  # even in the middle of a job
        pool.join()


def new_pool(workers: int, forked: bool = False, niceness: int = 0) -> "ProcessPool":
    """Its processes start with its first job. They leave Ctrl-C to their parent, and never outlive it."""
    from pebble import ProcessPool  # late, since it loads asyncio

    context = get_context("fork") if forked else get_context("spawn")
    return ProcessPool(workers, initializer=_start_worker, initargs=(niceness,), context=context)


@contextmanager
def deaths_as(refusal: type[GamestoreError]) -> Iterator[None]:
    from pebble import ProcessExpired

    try:
        yield
    except (ProcessExpired, BrokenExecutor) as death:
        raise refusal("A worker process was killed, perhaps for lack of memory; try again.") from death


def _start_worker(niceness: int) -> None:
    gc.freeze()  # collecting an inherited connection would close it for the parent too
    Thread(target=_end_with_parent, daemon=True).start()
    plugins.install()  # the parent has given any warnings
    if hasattr(os, "nice"):
        os.nice(niceness)


def _end_with_parent() -> None:
    parent = parent_process()
    if parent:
        parent.join()
        os._exit(1)
