"""A league's abandoned games, and who ended each, so that nobody can make a losing game vanish.

The name has a stream of its own. Older clients audit a game's log, and would refuse a new field there.
"""

from itertools import starmap

from msgspec.structs import asdict
from sqlalchemy import Connection

from gamestore.core.decider import Decider
from gamestore.core.event import Event
from gamestore.core.stream import Category
from gamestore.errors import StaleError
from gamestore.league.season import AbandonedGame
from gamestore.play.effects import local_day
from gamestore.play.game_stream import GameStream
from gamestore.play.views.summary import Filter, Summary
from gamestore.store import event_log
from gamestore.store.schema import summaries
from gamestore.store.summaries import LISTING, conditions, listed
from gamestore.store.writer import Writer

THE_HOST, THE_OWNER = "the host", "the database's owner"
MOST_SHOWN = 200


class AbandonedBy(Event, frozen=True):
    type = "abandoned_by"
    name: str


def _evolve(_name: str | None, event: Event) -> str | None:
    assert isinstance(event, AbandonedBy)
    return event.name


def _check(name: str | None, _event: Event) -> None:
    if name is not None:
        raise StaleError(f"This game was abandoned by {name} already.")


ABANDONMENT: Category[str | None] = Category(
    "abandonment", Decider(events=(AbandonedBy,), evolve=_evolve, check=_check), initial=None
)


class AbandonedSummary(Summary, frozen=True, kw_only=True):
    abandoned_by: str | None


def note_who_abandoned(writer: Writer, game: GameStream, name: str) -> None:
    """Call it once the game is stored as abandoned. Only a league asks."""
    if game.state.created.league and game.state.status == "abandoned":
        writer.execute(ABANDONMENT.empty(game.ref.id), lambda _name: (AbandonedBy(name),))


def with_who_abandoned(connection: Connection, game: Summary) -> Summary:
    if not (game.league and game.status == "abandoned"):
        return game
    return AbandonedSummary(**asdict(game), abandoned_by=_who(connection, game))


def abandoned_in(connection: Connection, league: str) -> tuple[Summary, ...]:
    """The latest, newest first."""
    query = LISTING.where(*conditions(Filter(league=league, status="abandoned")))
    rows = connection.execute(query.order_by(summaries.c.game_number.desc()).limit(MOST_SHOWN))
    return tuple(filter(lambda game: game.status == "abandoned", starmap(listed, rows)))


def day_of(game: Summary) -> str:
    return game.played_on or local_day(game.updated_at)


def as_shown(connection: Connection, game: Summary) -> AbandonedGame:
    return AbandonedGame(
        id=None if game.unlisted else game.id,
        name=None if game.unlisted else game.name,
        game=game.game,
        date=day_of(game),
        by=_who(connection, game),
        turn=game.turn,
        seats=game.seats,
        scores=game.scores,
    )


def _who(connection: Connection, game: Summary) -> str | None:
    return event_log.audited(connection, ABANDONMENT.empty(game.id)).valid.state
