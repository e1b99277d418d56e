"""Loading the club, and the cache of void games that lists and SQL queries join."""

from collections.abc import Mapping

from sqlalchemy import Connection, delete, insert, literal, select

from gamestore.club.events import GameRestored, GameVoided
from gamestore.club.rules import NEW_CLUB, Club
from gamestore.core.audit import StreamAudit, audit_stream
from gamestore.core.event import Event
from gamestore.core.stream import Draft, Stream
from gamestore.sequences import each
from gamestore.store import event_log
from gamestore.store.database import Database
from gamestore.store.schema import games, voids


def audited(database: Database, connection: Connection) -> StreamAudit[Club]:
    return audit_stream(NEW_CLUB, event_log.read(database, connection, NEW_CLUB.ref))


def load(database: Database, connection: Connection) -> Stream[Club]:
    return audited(database, connection).or_raise()


def project(_database: Database, connection: Connection, draft: Draft[Club]) -> None:
    def apply(event: Event) -> None:
        if isinstance(event, GameVoided):
            put_void(connection, event.game, event.reason)
        elif isinstance(event, GameRestored):
            of_game = select(games.c.number).where(games.c.id == event.game)
            connection.execute(delete(voids).where(voids.c.game_number.in_(of_game)))

    each(apply, draft.change.events)


def put_void(connection: Connection, game_id: str, reason: str) -> None:
    row = select(games.c.number, literal(reason)).where(games.c.id == game_id)
    connection.execute(insert(voids).from_select(voids.c.keys(), row))


def void_reason(connection: Connection, number: int) -> str | None:
    reason: str | None = connection.scalar(select(voids.c.reason).where(voids.c.game_number == number))
    return reason


def cached_voids(connection: Connection) -> Mapping[str, str]:
    return dict(map(tuple, connection.execute(select(games.c.id, voids.c.reason).join_from(voids, games))))
