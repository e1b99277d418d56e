"""The cache of reviews: a row for each seat that someone has asked about."""

from collections.abc import Collection
from itertools import starmap
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from gamestore.core.projection import Projection
from gamestore.play.game_stream import GAME
from gamestore.store.projections import SqlProjection
from gamestore.store.schema import reviews


class KeptReview(NamedTuple):
    game_number: int
    seat: int
    seq: int  # the last move that was judged
    seal: bytes
    rankings: str


def stored(connection: Connection, number: int, seats: Collection[int]) -> tuple[KeptReview, ...]:
    rows = connection.execute(select(reviews).where(reviews.c.game_number == number, reviews.c.seat.in_(seats)))
    return tuple(starmap(KeptReview, rows))


def put(connection: Connection, kept: KeptReview) -> None:
    connection.execute(delete(reviews).where(reviews.c.game_number == kept.game_number, reviews.c.seat == kept.seat))
    connection.execute(insert(reviews), kept._asdict())


# It is filled as reviews are asked for, and each row has a seal that is checked when it is read.
REVIEWS: SqlProjection = Projection(version=2, category=GAME, tables=(reviews.name,))
