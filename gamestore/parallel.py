"""Spreading work over all cores."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing import active_children, get_context, parent_process
from multiprocessing.process import BaseProcess
from threading import Thread, active_count
from typing import TypeVar

from gamestore.contract import plugins
from gamestore.errors import GamestoreError
from gamestore.sequences import each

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
    pool = ProcessPoolExecutor(workers, get_context("fork" if forked else "spawn"), initializer=start_worker)
    try:
        yield from pool.map(work, jobs)
    except BrokenExecutor as error:
        raise GamestoreError("A worker process was killed, perhaps for lack of memory; try again.") from error
    except BaseException:
        each(BaseProcess.terminate, active_children())  # or Ctrl-C would wait for the jobs under way
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def start_worker() -> None:
    gc.freeze()  # collecting an inherited connection would close it for the parent too
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    Thread(target=_end_with_parent, daemon=True).start()
    plugins.install()  # the parent has given any warnings


def _end_with_parent() -> None:
    parent = parent_process()
    if parent:
        parent.join()
        os._exit(1)
