"""The operations for studying a game."""

import asyncio

from msgspec import Raw, Struct

from gamestore.errors import InputError
from gamestore.play.views.summary import summarise
from gamestore.study.levels import suggested_level
from gamestore.study.review import Review
from gamestore.web.protocol.messages import ViewQuery
from gamestore.web.server.routes import readings
from gamestore.web.server.routes.history import from_log
from gamestore.web.server.routes.routing import Call, Operation

MOST_GAMES = 10


class LevelQuery(Struct, frozen=True, forbid_unknown_fields=True):
    player: str
    games: str  # ids, newest first, with commas between


class Suggestion(Struct, frozen=True):
    level: str | None


async def review(call: Call, query: ViewQuery) -> Raw:
    """Each choice of an ended game beside the best one."""
    return Raw(await from_log(call, query, readings.review, searches=True))


async def level(call: Call, query: LevelQuery) -> Suggestion:
    """The next level of bot, for a player who keeps winning these games.

    `games` is up to 10 ids, newest first, with commas between. For any other player the level is null.
    """
    ids = dict.fromkeys(query.games.split(","))
    if len(ids) > MOST_GAMES:
        raise InputError(f"Give at most {MOST_GAMES} games, not {len(ids):,}.")
    found = await asyncio.gather(*map(call.live_games.find, ids))
    return Suggestion(suggested_level(tuple(map(lambda game: summarise(game.stream), found)), query.player))


OPERATIONS = (
    Operation("GET", "/games/{game}/review", review, Review, ViewQuery, cost=99),
    Operation("GET", "/level", level, Suggestion, LevelQuery, cost=9),
)
