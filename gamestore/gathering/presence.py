"""When each secret was last seen. It decides no result, so it is no event. Each server writes only its own rows."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from gamestore.store.schema import presence

KEPT_SECONDS = 2 * 24 * 3600


def note(connection: Connection, server: str, seen_at: Mapping[str, float]) -> None:
    rows = list(map(lambda digest: {"digest": digest, "server": server, "seen_at": seen_at[digest]}, seen_at))
    earlier = delete(presence).where(presence.c.digest == bindparam("digest"), presence.c.server == server)
    connection.execute(earlier, list(map(lambda digest: {"digest": digest}, seen_at)))
    connection.execute(insert(presence), rows)
    connection.execute(delete(presence).where(presence.c.seen_at < max(seen_at.values()) - KEPT_SECONDS))


def last_seen(connection: Connection, digests: Collection[str]) -> dict[str, float]:
    latest = select(presence.c.digest, func.max(presence.c.seen_at)).where(presence.c.digest.in_(digests))
    return dict(map(tuple, connection.execute(latest.group_by(presence.c.digest))))
