"""What a feature hands to the store, which knows none of them."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from msgspec import Struct
from sqlalchemy import Connection

from gamestore.core.audit import Fault
from gamestore.core.projection import Projection
from gamestore.core.records import Record
from gamestore.core.stream import Category, Stream
from gamestore.store.facts import Facts

REMEDY = "if the logs are whole, 'gamestore reindex' mends that"

SqlProjection: TypeAlias = Projection[Connection]
# Given a record, and the number of its entry if it has one already.
Journaller: TypeAlias = Callable[[Connection, Record, int | None], Facts]


class Features(Struct, frozen=True, kw_only=True):
    categories: Mapping[str, Category[Any]]  # by name; all but games, whose first event names their rules
    journallers: Mapping[str, Journaller]  # by a stream's name, for those whose every event has an entry
    projections: tuple[SqlProjection, ...]  # a projection's `version` is the revision in which it last changed

    def stream_named(self, name: str) -> Stream[Any] | None:
        """Before its first event. None for a kind of stream that this release does not know."""
        category, _, stream_id = name.partition("-")
        return self.categories[category].empty(stream_id) if category in self.categories else None


def out_of_step(expected: str) -> Fault:
    return Fault(None, expected, f"others in the cache; {REMEDY}")
