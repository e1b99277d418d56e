"""Reading the finished games that a table of players is folded from."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import starmap

from msgspec import DecodeError, Struct, json
from sqlalchemy import ColumnElement, Connection, case, false, func, select, true

from gamestore.errors import StoreError
from gamestore.league.totals import Finished
from gamestore.play.names import name_key
from gamestore.play.views.summary import Summary
from gamestore.store.schema import DAMAGED_RESULTS, IS_LISTED, endings, games, results, summaries, voids

ROWS_A_FETCH = 1_000

# A simulated game has no entry in the journal, and comes after those that have.
FINISHED = (
    select(summaries.c.summary, results.c.game, results.c.variant, endings.c.day, endings.c.place)
    .join_from(summaries, results, (results.c.game_number == summaries.c.game_number) & (results.c.seat == 1))
    .join(games, games.c.number == summaries.c.game_number)
)
ITS_ENDING = endings.c.game_number == summaries.c.game_number
IN_ORDER = (
    FINISHED.join(endings, ITS_ENDING)
    .where(results.c.simulated == false())
    .order_by(endings.c.place, endings.c.position)
)
WITH_SIMULATED = FINISHED.outerjoin(endings, ITS_ENDING).order_by(
    endings.c.place.nulls_last(), endings.c.position, games.c.number
)
_decode = json.Decoder(Summary).decode


class League(Struct, frozen=True):
    name: str
    games: int  # finished, and not void


@contextmanager
def in_order(
    connection: Connection, *conditions: ColumnElement[bool], league: str | None = None, simulated: bool = False
) -> Iterator[Iterator[Finished]]:
    """In the order in which they count, pooled by game and variant. An unlisted game is only its league's."""
    in_table = IS_LISTED if league is None else summaries.c.league == name_key(league)
    query = (WITH_SIMULATED if simulated else IN_ORDER).where(*conditions, in_table)
    with connection.execute(query) as rows:
        yield starmap(_finished, rows)


def unlisted_seats(connection: Connection, simulated: bool) -> Iterator[tuple[int, str]]:
    """The game's number and the player, for each seat of a finished game that only a league's table can count."""
    query = select(results.c.game_number, results.c.player).where(
        results.c.game_number.in_(select(games.c.number).where(~IS_LISTED)),
        true() if simulated else results.c.simulated == false(),
    )
    return map(lambda seat: (seat.game_number, seat.player), connection.execute(query))


def league_named(connection: Connection, name: str) -> str | None:
    """As its first game spelled it."""
    query = select(summaries.c.summary).where(summaries.c.league == name_key(name)).order_by(summaries.c.game_number)
    text = connection.scalar(query.limit(1))
    return None if text is None else _summary(text).league


def leagues(connection: Connection, public: bool, most: int) -> tuple[League, ...]:
    """The one with the newest game first. The `public` hears nothing of unlisted games.

    A league is left out when none of its games counts, or is still being played.
    """
    counts_now = (summaries.c.status == "finished") & voids.c.game_number.is_(None)
    games_counted = func.count(case((counts_now, 1))).label("games")
    number = summaries.c.game_number
    counts = (
        select(func.min(number).label("first"), func.max(number).label("newest"), games_counted)
        .join_from(summaries, games)
        .outerjoin(voids, voids.c.game_number == number)
        .where(summaries.c.league.is_not(None), summaries.c.simulated == false(), IS_LISTED if public else true())
        .group_by(summaries.c.league)
        .having(func.count(case((counts_now | (summaries.c.status == "playing"), 1))) > 0)
        .subquery()
    )
    query = select(summaries.c.summary, counts.c.games).join_from(counts, summaries, number == counts.c.first)
    rows = connection.execute(query.order_by(counts.c.newest.desc()).limit(most))
    return tuple(map(lambda row: League(_summary(row.summary).league or "", row.games), rows))


def _finished(text: str, game: str, variant: str, day: object, place: object) -> Finished:
    return Finished(_summary(text), (game, variant), str(day), place if isinstance(place, int) else None)


def _summary(text: str) -> Summary:
    try:
        summary = _decode(text)
    except (DecodeError, RecursionError, TypeError, UnicodeError) as error:
        raise StoreError(DAMAGED_RESULTS) from error
    if len(summary.scores) != len(summary.seats):
        raise StoreError(DAMAGED_RESULTS)
    return summary
