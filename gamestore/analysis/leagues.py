"""The standings of a league or a range of dates, for the command line and the server alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime

from msgspec import Struct
from sqlalchemy import Connection

from gamestore.club.rules import Club
from gamestore.errors import InputError, NotFoundError
from gamestore.projections.season import Season, season
from gamestore.projections.standings import SINGLE_POOL, StandingsRow, standings
from gamestore.projections.summary import Summary
from gamestore.projections.tallies import Finished, tallied
from gamestore.store import club as clubs
from gamestore.store.caches import standings as stored
from gamestore.store.repository import Repository
from gamestore.text import printable, quoted

MOST_LEAGUES = 200


class Scope(Struct, frozen=True, kw_only=True):
    """Which games make a table. Both dates are included."""

    league: str | None = None
    since: date | None = None
    until: date | None = None
    game: str | None = None

    def has(self, game: Summary) -> bool:
        if self.game not in (None, game.game):
            return False
        is_dated = self.since or self.until
        return not is_dated or str(self.since or date.min) <= day_of(game) <= str(self.until or date.max)


class _Selection(Struct, frozen=True):
    league: str | None
    club: Club
    games: Iterator[Finished]


def table_of(repository: Repository, scope: Scope) -> tuple[StandingsRow, ...]:
    with _selected(repository, scope) as selection:
        return standings(tallied(selection.club, selection.games))


def season_of(repository: Repository, scope: Scope, player: str | None = None) -> Season:
    with _selected(repository, scope) as selection:
        return season(selection.club, tuple(selection.games), day_of, selection.league, player)


def leagues(repository: Repository, public: bool) -> tuple[stored.League, ...]:
    with repository.database.connection() as connection:
        return stored.leagues(connection, public, MOST_LEAGUES)


def known_league(connection: Connection, typed: str | None) -> str | None:
    if typed is None:
        return None
    league = stored.league_named(connection, printable(typed))
    if league is None:
        raise NotFoundError(f"There is no league {quoted(typed)}; 'gamestore leagues' lists them.")
    return league


def day_of(game: Summary) -> str:
    """The day on which it was played, in this machine's time zone: a club's evening may end after midnight in UTC."""
    try:
        return game.played_on or str(datetime.fromisoformat(game.updated_at).astimezone().date())
    except (ValueError, OverflowError, OSError):
        return game.updated_at[:10]


@contextmanager
def _selected(repository: Repository, scope: Scope) -> Iterator[_Selection]:
    if scope.since and scope.until and scope.since > scope.until:
        raise InputError(f"The dates run backwards, from {scope.since} to {scope.until}; swap them.")
    with repository.database.reading() as connection:
        league, club = known_league(connection, scope.league), clubs.load(repository.database, connection).state
        with stored.finished(connection, league=league) as games:
            wanted = filter(scope.has, map(lambda game: game.summary, games))
            yield _Selection(league, club, map(lambda game: Finished(game, SINGLE_POOL), wanted))
