"""Worker processes, for whatever would keep the server's own process busy. They run at a lower priority."""

import asyncio
import os
import pickle
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from threading import Thread
from typing import Any, TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from anyio import BrokenWorkerProcess, CapacityLimiter, to_process

from gamestore import plugins
from gamestore.errors import LimitError, ServerError
from gamestore.parallel import cores
from gamestore.sequences import until
from gamestore.server.limits import MOST_QUEUED, MOST_QUEUED_AN_ADDRESS, MOST_STUDIES, MOST_STUDIES_A_SUBJECT

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

NICENESS = 5


class Workers:
    """Searches are short and studies can be long, so neither ever queues behind the other."""

    def __init__(self) -> None:
        self._searching = CapacityLimiter(cores())
        self._studying = CapacityLimiter(max(MOST_STUDIES, cores()))
        self._unfinished: Counter[str] = Counter()
        self._turns: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    async def search(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """One choice of one bot, or a hint. A game asks for one at a time, so games take turns."""
        return await _in_worker(self._searching, work, *arguments)

    def check_room_for_a_hint(self) -> None:
        if self._searching.statistics().tasks_waiting >= MOST_QUEUED:
            raise LimitError("The server is busy with other searches; try again in a moment.")

    async def study(self, address: str, subject: str, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """A review, or a read of a long log. Several run at once, so that a short one passes the long ones."""
        turn = self._turns.setdefault((address, subject), asyncio.Semaphore(MOST_STUDIES_A_SUBJECT))
        with self._counted(address):
            async with turn:
                return await _in_worker(self._studying, work, *arguments)

    @contextmanager
    def _counted(self, address: str) -> Iterator[None]:
        if self._unfinished.total() >= MOST_QUEUED or self._unfinished[address] >= MOST_QUEUED_AN_ADDRESS:
            raise LimitError("The server is busy with other replays and reviews; try again in a moment.")
        self._unfinished[address] += 1
        try:
            yield
        finally:
            self._unfinished -= Counter((address,))


async def _in_worker(limiter: CapacityLimiter, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """`work` must be a module's own function. Cancelling this kills the worker, which is what stops the work."""
    job = pickle.dumps(partial(work, *arguments))  # it may name a plug-in's rules, which the worker must load first
    try:
        done: T = await to_process.run_sync(_do, job, cancellable=True, limiter=limiter)
    except (BrokenWorkerProcess, OSError) as error:
        raise ServerError(f"A worker process failed, perhaps for lack of memory ({error!r}).") from error
    return done


def _do(job: bytes) -> Any:
    _become_a_worker()
    return pickle.loads(job)()


@cache
def _become_a_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to answer
    plugins.install()
    if sys.platform != "win32":
        os.nice(NICENESS)
        Thread(target=_end_with, args=(os.getppid(),), daemon=True).start()


def _end_with(server: int) -> None:
    """An idle worker ends when its pipe closes. A busy one would not notice that its server had been killed."""

    def wait_and_look() -> bool:
        time.sleep(1)
        return os.getppid() != server

    until(wait_and_look)
    os._exit(1)
