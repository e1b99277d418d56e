"""Lists of games."""

from collections.abc import Callable
from functools import partial
from itertools import islice, starmap

from msgspec import json
from sqlalchemy import ColumnElement, Connection, or_, true

from gamestore.core.stream import StreamRef
from gamestore.errors import NotFoundError
from gamestore.league import seat_results
from gamestore.league.abandoned import with_who_abandoned
from gamestore.league.rules import NO_CORRECTIONS
from gamestore.play.views.summary import Filter, Summary
from gamestore.sequences import find
from gamestore.store import event_log
from gamestore.store.repository import Repository
from gamestore.store.schema import IS_LISTED, summaries
from gamestore.store.sql.database import Database
from gamestore.store.summaries import LISTING, conditions, listed

MOST_SEARCHED = 50_000  # the newest games, since no index can serve a search


def newest(database: Database, wanted: Filter, public: bool = False) -> tuple[Summary, ...]:
    """The `public` is shown no unlisted game."""
    with database.connection() as connection:
        is_wanted, narrowed = _having_player(connection, wanted.player) if wanted.player else (None, true())
        query = (
            LISTING.where(*conditions(wanted), narrowed, IS_LISTED if public else true())
            .order_by(summaries.c.game_number.desc())
            .limit(MOST_SEARCHED if wanted.search else None if wanted.player else wanted.limit)
        )
        with connection.execute(query) as rows:
            found = filter(lambda game: not wanted.search or game.mentions(wanted.search), starmap(listed, rows))
            games = tuple(islice(filter(is_wanted, found), wanted.limit))
        return tuple(map(partial(with_who_abandoned, connection), games))


def latest_unfinished(repository: Repository) -> StreamRef:
    """Of those that can be played here."""
    unfinished = newest(repository.database, Filter(status="playing", simulated=True))
    game = find(lambda one: one.status == "playing" and not one.played_on, unfinished)
    if game is None:
        raise NotFoundError("There is no unfinished game; start one with 'gamestore play take5'.")
    return repository.find(game.id)


def _having_player(connection: Connection, player: str) -> tuple[Callable[[Summary], bool], ColumnElement[bool]]:
    """A test for any of the player's names, and SQL that narrows the search. The databases fold case differently."""
    key_of = event_log.audited(connection, NO_CORRECTIONS).valid.state.key
    key = key_of(player)
    spellings = filter(lambda name: key_of(name) == key, seat_results.players(connection))
    texts = map(lambda name: summaries.c.summary.contains(json.encode(name).decode(), autoescape=True), spellings)
    return lambda game: key in map(key_of, game.seats), or_(summaries.c.status != "finished", *texts)
