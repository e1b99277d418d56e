"""The column `games.imported`, which follows the journal."""

from sqlalchemy import Connection, select, update

from gamestore.core.audit import Fault
from gamestore.core.journal import JOURNAL
from gamestore.core.projection import Projection
from gamestore.core.stream import Stream
from gamestore.store import journal
from gamestore.store.facts import Import
from gamestore.store.projections import SqlProjection, out_of_step
from gamestore.store.schema import games
from gamestore.text import printable

IS_WRONG = games.c.imported != journal.HAS_IMPORT
MEND = update(games).where(IS_WRONG).values(imported=journal.HAS_IMPORT)


def _update(connection: Connection, entries: Stream[None], since: int) -> None:
    if not since:
        connection.execute(MEND)
        return
    imports = filter(
        lambda note: isinstance(note.facts, Import), journal.notes_between(connection, since, entries.last.seq)
    )
    if subjects := tuple(map(lambda note: note.subject, imports)):
        connection.execute(MEND.where(games.c.id.in_(subjects)))


def _check(connection: Connection, _entries: Stream[None]) -> Fault | None:
    wrong = connection.scalar(select(games.c.id).where(IS_WRONG).limit(1))
    return None if wrong is None else out_of_step(f"the imports that its entries give, as for {printable(str(wrong))}")


IMPORTS: SqlProjection = Projection(version=3, category=JOURNAL, update=_update, check=_check)
