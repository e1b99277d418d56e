"""Group commit. Whatever arrives during one commit goes into the next, so one fsync serves many moves.

A table in memory changes only here, and only to what is durable.
"""

import asyncio
from collections.abc import Sequence
from functools import partial, reduce
from itertools import compress
from operator import not_
from typing import Protocol

from more_itertools import map_reduce
from msgspec import Struct
from msgspec.structs import replace

from gamestore.errors import ConflictError, GamestoreError
from gamestore.history.decisions import Decision
from gamestore.history.table import Change, Draft, Table, draft, unchanged
from gamestore.host import Host, now
from gamestore.sequences import each
from gamestore.server.tasks import Threads, repeat


class Followed(Protocol):
    @property
    def table(self) -> Table: ...
    def changed(self, change: Change, is_ours: bool) -> None: ...


class _Request(Struct, frozen=True):
    room: Followed
    decide: Decision | None  # None only asks for what other processes have written
    done: asyncio.Future[Table]


class _Refusal(Struct, frozen=True):
    request: _Request
    error: GamestoreError


class _Batch(Struct, frozen=True):
    """One table's share of a commit."""

    room: Followed
    draft: Draft
    accepted: tuple[_Request, ...] = ()
    refused: tuple[_Refusal, ...] = ()

    @property
    def requests(self) -> tuple[_Request, ...]:
        return *self.accepted, *map(lambda refusal: refusal.request, self.refused)


class Writer:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._waiting: list[_Request] = []
        self._has_work = asyncio.Event()
        self.thread = Threads("writer", 1)

    def submit(self, room: Followed, decide: Decision | None) -> asyncio.Future[Table]:
        """Gives the table once the decision is durable, or its refusal."""
        request = _Request(room, decide, asyncio.get_running_loop().create_future())
        self._waiting.append(request)
        self._has_work.set()
        return request.done

    async def run(self) -> None:
        await repeat(self._cycle)

    async def _cycle(self) -> bool:
        await self._has_work.wait()
        self._has_work.clear()
        requests, self._waiting = self._waiting, []
        try:
            await self._catch_up(tuple(filter(lambda request: request.decide is None, requests)))
            await self._commit(tuple(filter(lambda request: request.decide, requests)))
        except Exception as error:  # each waiting client is told, and the writer lives on
            each(partial(_fail, error), requests)
        return True

    async def _commit(self, requests: Sequence[_Request]) -> None:
        if not requests:
            return
        at = now()
        by_room = map_reduce(requests, lambda request: request.room)
        batches = tuple(map(partial(_batch, at), by_room, by_room.values()))
        stored = await self.thread.run(self._host.commit_each, tuple(map(lambda batch: batch.draft, batches)))
        each(_finish, compress(batches, stored))
        beaten = tuple(compress(batches, map(not_, stored)))
        if beaten:
            await self._try_again(beaten)

    async def _try_again(self, beaten: Sequence[_Batch]) -> None:
        changes = await self._follow(tuple(map(lambda batch: batch.room, beaten)))

        def requeue(batch: _Batch) -> None:
            change = changes[batch.room]
            if isinstance(change, Change) and change.events:
                self._waiting[:0] = batch.requests
                self._has_work.set()
            else:
                stuck = (
                    change if isinstance(change, Exception) else ConflictError("A move met a conflict with no cause.")
                )
                each(partial(_fail, stuck), batch.requests)

        each(requeue, beaten)

    async def _catch_up(self, requests: Sequence[_Request]) -> None:
        changes = await self._follow(tuple(set(map(lambda request: request.room, requests)))) if requests else {}

        def answer(request: _Request) -> None:
            change = changes[request.room]
            if isinstance(change, Exception):
                _fail(change, request)
            else:
                _succeed(request)

        each(answer, requests)

    async def _follow(self, rooms: Sequence[Followed]) -> dict[Followed, Change | GamestoreError]:
        changes = await self.thread.run(lambda: dict(zip(rooms, map(self._news, rooms), strict=True)))

        def apply(room: Followed) -> None:
            change = changes[room]
            if isinstance(change, Change) and change.events:
                room.changed(change, is_ours=False)

        each(apply, rooms)
        return changes

    def _news(self, room: Followed) -> Change | GamestoreError:
        """One damaged game must not fail the others."""
        try:
            return self._host.catch_up(room.table)
        except GamestoreError as error:
            return error


def _batch(at: str, room: Followed, requests: Sequence[_Request]) -> _Batch:
    return reduce(partial(_with_request, at), requests, _Batch(room, Draft(unchanged(room.table), ())))


def _with_request(at: str, batch: _Batch, request: _Request) -> _Batch:
    """Each decision sees the ones before it, so simultaneous choices never reject each other."""
    table = batch.draft.change.after
    try:
        events = request.decide(table.position) if request.decide else ()
    except GamestoreError as error:
        return replace(batch, refused=(*batch.refused, _Refusal(request, error)))
    return replace(batch, draft=batch.draft.then(draft(table, events, at)), accepted=(*batch.accepted, request))


def _finish(batch: _Batch) -> None:
    if batch.draft.records:
        batch.room.changed(batch.draft.change, is_ours=True)
    each(_succeed, batch.accepted)
    each(lambda refusal: _fail(refusal.error, refusal.request), batch.refused)


def _succeed(request: _Request) -> None:
    if not request.done.done():
        request.done.set_result(request.room.table)


def _fail(error: Exception, request: _Request) -> None:
    if not request.done.done():
        request.done.set_exception(error)
