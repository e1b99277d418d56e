"""Worker processes, for whatever would keep the server's own process busy. They run at a lower priority."""

import asyncio
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from threading import Thread
from typing import TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from pebble import ProcessPool

from gamestore.errors import LimitError, ServerError
from gamestore.parallel import cores, deaths_as, new_pool
from gamestore.sequences import each
from gamestore.web.server.limits import MOST_QUEUED, MOST_QUEUED_AN_ADDRESS, MOST_STUDIES, MOST_STUDIES_A_SUBJECT

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

NICENESS = 5
SPARE_WORKERS = 2  # kept idle beyond one for each core, since starting one takes half a second


class Workers:
    """Searches are short and studies can be long, so neither ever queues behind the other.

    Each worker is a pool of one. A larger pool would start all its processes at once, and most servers need few.
    """

    def __init__(self) -> None:
        most_studies = max(MOST_STUDIES, cores())
        self._searching, self._studying = asyncio.Semaphore(cores()), asyncio.Semaphore(most_studies)
        self._idle: list[ProcessPool] = []
        self._searches = 0
        self._unfinished: Counter[str] = Counter()
        self._turns: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    def close(self) -> None:
        each(ProcessPool.stop, self._idle)
        each(ProcessPool.join, self._idle)
        self._idle.clear()

    async def search(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """One choice of one bot, or a hint. A game asks for one at a time, so games take turns."""
        self._searches += 1
        try:
            async with self._searching:
                return await self._run(partial(work, *arguments))
        finally:
            self._searches -= 1

    def check_room_for_a_hint(self) -> None:
        if self._searches >= cores() + MOST_QUEUED:
            raise LimitError("The server is busy with other searches; try again in a moment.")

    async def study(self, address: str, subject: str, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """A review, or a read of a long log. Several run at once, so that a short one passes the long ones."""
        turn = self._turns.setdefault((address, subject), asyncio.Semaphore(MOST_STUDIES_A_SUBJECT))
        with self._counted(address):
            async with turn, self._studying:
                return await self._run(partial(work, *arguments))

    async def _run(self, job: Callable[[], T]) -> T:
        """The job must be made of a module's own function. Cancelling this kills the worker, which stops the job."""
        worker = self._free_worker()
        with deaths_as(ServerError):
            outcome = asyncio.wrap_future(worker.schedule(job))
            try:
                return await outcome
            finally:
                if outcome.cancelled() or len(self._idle) >= cores() + SPARE_WORKERS:
                    _dismiss(worker)
                else:
                    self._idle.append(worker)

    def _free_worker(self) -> ProcessPool:
        if not self._idle:
            return new_pool(1, niceness=NICENESS)
        worker = self._idle.pop()
        if worker.active:
            return worker
        _dismiss(worker)  # it was killed while it was idle
        return self._free_worker()

    @contextmanager
    def _counted(self, address: str) -> Iterator[None]:
        if self._unfinished.total() >= MOST_QUEUED or self._unfinished[address] >= MOST_QUEUED_AN_ADDRESS:
            raise LimitError("The server is busy with other replays and reviews; try again in a moment.")
        self._unfinished[address] += 1
        try:
            yield
        finally:
            self._unfinished -= Counter((address,))


def _dismiss(worker: ProcessPool) -> None:
    worker.stop()
    Thread(target=worker.join).start()  # it takes up to a tenth of a second, which no table may wait for
