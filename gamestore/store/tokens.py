"""The digests of a served game's tokens, by seat. The tokens themselves are never stored."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, delete, insert, select

from gamestore.store.schema import tokens


def put(connection: Connection, number: int, digests: Mapping[int, bytes]) -> None:
    rows = map(lambda seat: {"game_number": number, "seat": seat, "digest": digests[seat]}, digests)
    connection.execute(delete(tokens).where(tokens.c.game_number == number, tokens.c.seat.in_(digests)))
    connection.execute(insert(tokens), list(rows))


def current(connection: Connection, numbers: Collection[int]) -> frozenset[bytes]:
    """The digests that are valid for any of these games."""
    return frozenset(connection.scalars(select(tokens.c.digest).where(tokens.c.game_number.in_(numbers))))


def seat_of(connection: Connection, number: int, digest: bytes) -> int | None:
    seat: int | None = connection.scalar(
        select(tokens.c.seat).where(tokens.c.game_number == number, tokens.c.digest == digest)
    )
    return seat
