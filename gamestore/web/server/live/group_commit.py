"""Group commit. Whatever arrives during one commit goes into the next, so one fsync serves many moves.

A stream in the server's memory changes only here, and only to what is durable.
"""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Any, Protocol

from more_itertools import map_reduce
from msgspec import Struct

from gamestore.core.decider import Decision, State
from gamestore.core.stream import Change, Stream
from gamestore.core.together import Executed, Wanted, execute_together
from gamestore.sequences import each
from gamestore.store.writer import Writer
from gamestore.web.server.tasks import Threads, logger, repeat_until


class Followed(Protocol[State]):
    @property
    def stream(self) -> Stream[State]: ...
    def changed(self, change: Change[State], is_ours: bool) -> None: ...


class _Request(Struct, frozen=True):
    followed: Followed[Any]
    decision: Decision[Any] | None  # None only asks for what other processes have written
    done: asyncio.Future[Stream[Any]]


class GroupCommit:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._waiting: list[_Request] = []
        self._has_work = asyncio.Event()
        self.thread = Threads("writer", 1)

    def execute(self, followed: Followed[State], decision: Decision[State]) -> asyncio.Future[Stream[State]]:
        """Gives the stream once the decision is durable, or its refusal."""
        return self._submit(followed, decision)

    def catch_up(self, followed: Followed[State]) -> asyncio.Future[Stream[State]]:
        return self._submit(followed, None)

    async def run(self) -> None:
        await repeat_until(self._commit_waiting)

    def _submit(self, followed: Followed[State], decision: Decision[State] | None) -> asyncio.Future[Stream[State]]:
        request = _Request(followed, decision, asyncio.get_running_loop().create_future())
        self._waiting.append(request)
        self._has_work.set()
        return request.done

    async def _commit_waiting(self) -> None:
        await self._has_work.wait()
        self._has_work.clear()
        requests, self._waiting = self._waiting, []
        groups = tuple(map_reduce(requests, lambda request: request.followed).values())
        try:
            executed = await self.thread.run(execute_together, self._writer, tuple(map(_wanted, groups)))
        except Exception as error:  # each waiting client is told, and the writer lives on
            each(partial(_answer, error), requests)
        else:
            each(_finish, groups, executed)


def _wanted(requests: Sequence[_Request]) -> Wanted[Any]:
    decisions = tuple(filter(None, map(lambda request: request.decision, requests)))
    return Wanted(requests[0].followed.stream, decisions)


def _finish(requests: Sequence[_Request], executed: Executed[Any]) -> None:
    change = executed.change
    outcomes = map(lambda error: error or change.after, executed.errors)
    each(_answer, outcomes, filter(lambda request: request.decision, requests))
    caught_up = executed.catch_up_error or change.after
    each(partial(_answer, caught_up), filter(lambda request: not request.decision, requests))
    try:
        if change.events:
            requests[0].followed.changed(change, is_ours=len(change.events) > executed.missed)
    except Exception:  # the events are stored, whatever a listener made of them
        logger.exception("A listener to %s failed.", change.after.ref.name)


def _answer(outcome: Stream[Any] | Exception, request: _Request) -> None:
    if request.done.done():
        return
    if isinstance(outcome, Exception):
        request.done.set_exception(outcome)
    else:
        request.done.set_result(outcome)
