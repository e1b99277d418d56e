"""The void games, as a table that lists and SQL queries can join."""

from contextlib import suppress
from functools import partial

from sqlalchemy import Connection, bindparam, delete, insert, select

from gamestore.core.audit import Fault
from gamestore.core.projection import Projection
from gamestore.core.stream import Stream, StreamRef
from gamestore.errors import StoreError
from gamestore.league.rules import CORRECTIONS, Corrections
from gamestore.sequences import find, keyed
from gamestore.store import lookup
from gamestore.store.projections import REMEDY, SqlProjection
from gamestore.store.schema import games, voids
from gamestore.store.sql import statements
from gamestore.store.sql.database import Database
from gamestore.text import quoted

ADD = insert(voids).from_select(
    voids.c.keys(), select(games.c.number, bindparam("reason")).where(games.c.id == bindparam("id"))
)


def reason_for(database: Database, ref: StreamRef) -> str | None:
    """None unless the game is void. A log can be shown even when the projections are lost."""
    with suppress(StoreError), database.connection() as connection:
        reason: str | None = connection.scalar(select(voids.c.reason).where(voids.c.game_number == ref.key))
        return reason
    return None


def ids(database: Database) -> frozenset[str]:
    """Of every void game. Logs can be audited even when the projections are lost."""
    with suppress(StoreError), database.connection() as connection:
        return frozenset(connection.scalars(select(games.c.id).join_from(voids, games)))
    return frozenset()


def _update(connection: Connection, corrections: Stream[Corrections], _since: int) -> None:
    voided = corrections.state.voided
    connection.execute(delete(voids))
    statements.insert(connection, ADD, zip(voided.values(), voided, strict=True))


def _check(connection: Connection, corrections: Stream[Corrections]) -> Fault | None:
    """A void game that has gone from the database is for the journal to report."""
    voided = corrections.state.voided
    here = keyed(voided.get, filter(partial(lookup.with_id, connection), voided))
    stored = dict(map(tuple, connection.execute(select(games.c.id, voids.c.reason).join_from(voids, games))))
    wrong = find(lambda game_id: here.get(game_id) != stored.get(game_id), (*here, *stored))
    if wrong is None:
        return None
    expected = f"{lookup.called(connection, wrong)} to be {_status(here.get(wrong))}"
    return Fault(None, expected, f"it {_status(stored.get(wrong))} in the cache; {REMEDY}")


def _status(reason: object) -> str:
    return "counted" if reason is None else f"void for {quoted(str(reason))}"


VOIDS: SqlProjection = Projection(
    version=2, category=CORRECTIONS.name, tables=(voids.name,), update=_update, check=_check
)
