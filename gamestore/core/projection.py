"""The read side: tables that are worked out from streams, and can be thrown away."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from msgspec import Struct

from gamestore.core.audit import Fault
from gamestore.core.stream import Stream
from gamestore.sequences import each

Tables = TypeVar("Tables")  # the means of reaching them, such as a connection


class Projection(Struct, Generic[Tables], frozen=True, kw_only=True, eq=False):
    version: int  # an upgrade from anything lower builds it again
    category: str  # of the streams that it follows
    tables: tuple[str, ...] = ()  # those that are emptied before it is built again
    # Given a stream, and the version up to which the tables have it already. That is 0 when they have nothing.
    update: Callable[[Tables, Stream[Any], int], None] = lambda _tables, _stream, _since: None
    # Given a stream, how the tables differ from what they should hold.
    check: Callable[[Tables, Stream[Any]], Fault | None] = lambda _tables, _stream: None


def project(projections: Iterable[Projection[Tables]], tables: Tables, stream: Stream[Any], since: int = 0) -> None:
    each(lambda projection: projection.update(tables, stream, since), _following(projections, stream))


def faults_in(projections: Iterable[Projection[Tables]], tables: Tables, stream: Stream[Any]) -> tuple[Fault, ...]:
    found = map(lambda projection: projection.check(tables, stream), _following(projections, stream))
    return tuple(filter(None, found))


def _following(projections: Iterable[Projection[Tables]], stream: Stream[Any]) -> Iterable[Projection[Tables]]:
    return filter(lambda projection: projection.category == stream.ref.category, projections)
