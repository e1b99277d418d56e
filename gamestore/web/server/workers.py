"""Worker processes, for whatever would keep the server's own process busy. They run at a lower priority."""

import asyncio
import os
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any, TypeVar, TypeVarTuple, cast
from weakref import WeakValueDictionary

from gamestore.errors import LimitError, ServerError
from gamestore.parallel import cores, start_worker
from gamestore.sequences import each, until
from gamestore.web.server.limits import MOST_QUEUED, MOST_QUEUED_AN_ADDRESS, MOST_STUDIES, MOST_STUDIES_A_SUBJECT
from gamestore.web.server.tasks import Threads

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

NICENESS = 5
SPARE_WORKERS = 2  # kept idle beyond one for each core, since starting one takes half a second


class _Worker:
    """Unlike the workers of the standard library's pools, it can be stopped in the middle of a job."""

    def __init__(self) -> None:
        context = get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()

    def do(self, job: Callable[[], object]) -> tuple[Any, Exception | None]:
        self._pipe.send(job)
        outcome: tuple[Any, Exception | None] = self._pipe.recv()
        return outcome

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def stop(self) -> None:
        self._process.kill()


class Workers:
    """Searches are short and studies can be long, so neither ever queues behind the other."""

    def __init__(self) -> None:
        most_studies = max(MOST_STUDIES, cores())
        self._searching, self._studying = asyncio.Semaphore(cores()), asyncio.Semaphore(most_studies)
        self._waiting = Threads("worker", cores() + most_studies)
        self._idle: list[_Worker] = []
        self._searches = 0
        self._unfinished: Counter[str] = Counter()
        self._turns: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    def close(self) -> None:
        each(_Worker.stop, self._idle)
        self._waiting.close()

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
        self._idle = list(filter(lambda worker: worker.is_alive, self._idle))
        worker = None
        try:
            worker = self._idle.pop() if self._idle else _Worker()
            done, error = await self._waiting.run(worker.do, job)
            if len(self._idle) < cores() + SPARE_WORKERS:
                self._idle.append(worker)
                worker = None
        except (EOFError, OSError) as failure:
            raise ServerError(f"A worker process failed, perhaps for lack of memory ({failure!r}).") from failure
        finally:
            if worker:
                worker.stop()
        if error:
            raise error
        return cast(T, done)

    @contextmanager
    def _counted(self, address: str) -> Iterator[None]:
        if self._unfinished.total() >= MOST_QUEUED or self._unfinished[address] >= MOST_QUEUED_AN_ADDRESS:
            raise LimitError("The server is busy with other replays and reviews; try again in a moment.")
        self._unfinished[address] += 1
        try:
            yield
        finally:
            self._unfinished -= Counter((address,))


def _work(pipe: Connection) -> None:
    def do_one() -> None:
        job = pipe.recv()
        try:
            pipe.send((job(), None))
        except Exception as error:
            pipe.send((None, error))

    start_worker()
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    with suppress(EOFError, OSError):  # the server has ended
        until(do_one)
