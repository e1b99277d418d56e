"""The operations for studying a game."""

from msgspec import Raw

from gamestore.study.review import Review
from gamestore.web.protocol.messages import ViewQuery
from gamestore.web.server.routes import readings
from gamestore.web.server.routes.history import from_log
from gamestore.web.server.routes.routing import Call, Operation


async def review(call: Call, query: ViewQuery) -> Raw:
    """Each choice of an ended game beside the best one."""
    return Raw(await from_log(call, query, readings.review, searches=True))


OPERATIONS = (Operation("GET", "/games/{game}/review", review, Review, ViewQuery, cost=99),)
