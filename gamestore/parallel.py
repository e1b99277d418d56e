"""Spreading work over all cores."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import active_children, get_context, parent_process
from multiprocessing.process import BaseProcess
from threading import Thread
from typing import TypeVar

from gamestore import plugins
from gamestore.errors import GamestoreError
from gamestore.sequences import each

Job = TypeVar("Job")
Done = TypeVar("Done")

MOST_THREADS = 4  # more would only wait for the interpreter's lock


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(work: Callable[[Job], Done], jobs: Sequence[Job], workers: int | None = None) -> Iterator[Done]:
    """`map`, in order. `work` must be a module's own function, or a partial of one."""
    workers = min(workers or cores(), len(jobs), 61)  # Windows allows no more
    if workers < 2:
        yield from map(work, jobs)
        return
    # Spawned, since a forked worker would share the parent's database connections.
    pool = ProcessPoolExecutor(workers, get_context("spawn"), initializer=start_worker)
    try:
        yield from pool.map(work, jobs)
    except BrokenExecutor as error:
        raise GamestoreError("A worker process was killed, perhaps for lack of memory; try again.") from error
    except BaseException:
        each(BaseProcess.terminate, active_children())  # or Ctrl-C would wait for the jobs under way
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def in_threads(work: Callable[[Job], Done], jobs: Sequence[Job]) -> Iterator[Done]:
    """`map`, in order, for work that is mostly NumPy's, which lets other threads run. It starts at once."""
    with ThreadPoolExecutor(min(cores(), MOST_THREADS)) as pool:
        yield from pool.map(work, jobs)


def start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    Thread(target=_end_with_parent, daemon=True).start()
    plugins.install()  # the parent has given any warnings


def _end_with_parent() -> None:
    parent = parent_process()
    if parent:
        parent.join()
        os._exit(1)
