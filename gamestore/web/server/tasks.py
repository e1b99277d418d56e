"""Asynchronous work without loops."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any, TypeVar, TypeVarTuple

from gamestore.sequences import each

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

logger = logging.getLogger("gamestore")


@asynccontextmanager
async def task_group() -> AsyncIterator[asyncio.TaskGroup]:
    """The first failure ends every task in it, and is raised as itself."""
    try:
        async with asyncio.TaskGroup() as group:
            yield group
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


async def repeat_until(step: Callable[[], Awaitable[object]]) -> None:
    """Run `step` again and again until it gives something true. Each run is a task of its own, so no stack grows."""

    async def once() -> None:
        if not await step():
            group.create_task(once())

    async with task_group() as group:
        group.create_task(once())


async def together(*works: Coroutine[Any, Any, None]) -> None:
    """Run these side by side, until all have ended or one fails."""
    async with task_group() as group:
        each(group.create_task, works)


class Background:
    """Tasks that nobody awaits. They are kept alive, their failures are logged, and they end together."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._ended)
        return task

    async def close(self) -> None:
        each(asyncio.Task.cancel, self._tasks)
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and task.exception():
            logger.error("A background task failed.", exc_info=task.exception())


class Threads:
    """Blocking work of one kind, kept off the event loop and out of the other kinds' way."""

    def __init__(self, name: str, count: int) -> None:
        self._pool = ThreadPoolExecutor(count, name)

    def run(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._pool, work, *arguments)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
