"""The standings of a league or a range of dates, for the command line and the server alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import partial

from more_itertools import flatten
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from gamestore.errors import InputError, NotFoundError
from gamestore.league import abandoned, told_corrections
from gamestore.league import finished_games as stored
from gamestore.league.rules import NO_CORRECTIONS, Corrections
from gamestore.league.season import Season, season
from gamestore.league.standings import SINGLE_POOL, Ranking, StandingsRow, standings
from gamestore.league.totals import Finished, totalled
from gamestore.play.views.summary import Summary
from gamestore.store import event_log
from gamestore.store.repository import Repository
from gamestore.text import printable, quoted

MOST_LEAGUES = 200
BY_POINTS = Ranking()
AFTER_A_LINK = ".,;:!?)]'\""  # a chat takes these for part of an address


class Scope(Struct, frozen=True, kw_only=True):
    """Which games make a table. Both dates are included."""

    league: str | None = None
    since: date | None = None
    until: date | None = None
    game: str | None = None

    def has(self, game: Summary, day: str) -> bool:
        return self.game in (None, game.game) and str(self.since or "") <= day <= str(self.until or date.max)


class _Selection(Struct, frozen=True):
    league: str | None
    corrections: Corrections
    games: Iterator[Finished]


def table_of(repository: Repository, scope: Scope, ranking: Ranking = BY_POINTS) -> tuple[StandingsRow, ...]:
    with _selected(repository, scope) as selection:
        corrections, games = selection.corrections, tuple(selection.games) if ranking.best else selection.games
        return standings(corrections, games, totalled(corrections, games), ranking)


def season_of(
    repository: Repository, scope: Scope, player: str | None = None, ranking: Ranking = BY_POINTS, public: bool = True
) -> Season:
    with _selected(repository, scope) as selection:
        finished = tuple(selection.games)
        found = season(selection.corrections, finished, selection.league, player, ranking, public)
    if found.league is None or player is not None:
        return found
    with repository.database.connection() as connection:
        games = abandoned.abandoned_in(connection, found.league)
        wanted = filter(lambda game: scope.has(game, abandoned.day_of(game)), games)
        names = set(flatten(map(lambda game: game.summary.seats, finished)))
        return replace(
            found,
            abandoned=tuple(map(partial(abandoned.as_shown, connection), wanted)),
            corrections=told_corrections.latest(connection, found.league, names),
        )


def leagues(repository: Repository, public: bool) -> tuple[stored.League, ...]:
    with repository.database.connection() as connection:
        return stored.leagues(connection, public, MOST_LEAGUES)


def known_league(connection: Connection, typed: str | None) -> str | None:
    if typed is None:
        return None
    name = printable(typed)
    league = stored.league_named(connection, name) or stored.league_named(connection, name.rstrip(AFTER_A_LINK))
    if league is None:
        raise NotFoundError(f"There is no league {quoted(typed)}; check its name against the list of leagues.")
    return league


@contextmanager
def _selected(repository: Repository, scope: Scope) -> Iterator[_Selection]:
    if scope.since and scope.until and scope.since > scope.until:
        raise InputError(f"The dates run backwards, from {scope.since} to {scope.until}; swap them.")
    with repository.database.reading() as connection:
        league, corrections = (
            known_league(connection, scope.league),
            event_log.audited(connection, NO_CORRECTIONS).or_raise().state,
        )
        with stored.in_order(connection, league=league) as games:
            wanted = filter(lambda game: scope.has(game.summary, game.day), games)
            yield _Selection(league, corrections, map(lambda game: replace(game, pool=SINGLE_POOL), wanted))
