"""The kinds of stream that a database holds, and the tables for reading that each keeps up to date."""

from collections.abc import Callable
from typing import Any, TypeAlias

from sqlalchemy import Connection

from gamestore.club.rules import CLUB
from gamestore.core.stream import GAME, Category, Draft
from gamestore.gathering.rules import GATHERING
from gamestore.store import club
from gamestore.store.caches import summaries
from gamestore.store.database import Database

Projection: TypeAlias = Callable[[Database, Connection, Draft[Any]], None]

# By name, every category but games, whose rules are named by their first event. The audit covers all of these.
CATEGORIES: dict[str, Category[Any]] = {CLUB.name: CLUB, GATHERING.name: GATHERING}
PROJECTIONS: dict[str, Projection] = {GAME: summaries.project, CLUB.name: club.project}


def project(database: Database, connection: Connection, draft: Draft[Any]) -> None:
    """In the transaction that appends the draft, so that a table for reading is never behind."""
    projection = PROJECTIONS.get(draft.change.after.ref.category)
    if projection:
        projection(database, connection, draft)
