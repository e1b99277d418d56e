"""Flat tables over many games, a page at a time, so that neither memory nor a transaction grows with the database."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import cache
from itertools import accumulate
from typing import Annotated

from more_itertools import iterate, last, takewhile_inclusive
from msgspec import Meta, Struct
from msgspec.structs import replace

from gamestore.files.spreadsheets import Row
from gamestore.game import Names
from gamestore.league import endings, finished_games, seat_results
from gamestore.league.leagues import Scope, known_league
from gamestore.league.result_rows import COLUMNS, Heading, Per, per_choice, per_deal, per_seat
from gamestore.league.rules import NO_CORRECTIONS
from gamestore.play.effects import local_day
from gamestore.play.position import Status
from gamestore.play.views.summary import Filter, Summary
from gamestore.store import summaries
from gamestore.store.repository import Repository
from gamestore.text import printable

GAMES_A_PAGE = 500
ROWS_A_PAGE = 2_000  # a page ends with the game that reaches this


class ResultsQuery(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    per: Per = "seat"
    game: str | None = None
    status: Status = "finished"
    player: str | None = None
    league: str | None = None
    since: date | None = None
    until: date | None = None
    simulated: bool = False
    void: bool = False
    after: Annotated[int, Meta(ge=0, lt=2**31)] = 0


class ResultsPage(Struct, frozen=True):
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    next: int | None  # the next page's `after`


class _Filled(Struct, frozen=True):
    rows: tuple[Row, ...]
    last_game: int


class Results:
    """For the `public` there are no unlisted games, and no spelling of a name that only they have."""

    def __init__(self, repository: Repository, query: ResultsQuery, public: bool = False) -> None:
        self._repository, self._public = repository, public
        self._scope = Scope(since=query.since, until=query.until)
        self._corrections = corrections = repository.load_stream(NO_CORRECTIONS).state
        with repository.database.connection() as connection:
            self._query = replace(query, league=known_league(connection, query.league))
            earliest_last = seat_results.spellings(connection, public)[::-1]
        self._names = dict(map(lambda name: (corrections.key(name), corrections.counted_as(name)), earliest_last))
        self._league = cache(self._first_spelling)

    def page(self, after: int) -> ResultsPage:
        """Oldest first. A page may be empty and still have a next."""
        query = self._query
        wanted = Filter(
            game=query.game and printable(query.game),
            status=query.status,
            league=query.league and printable(query.league),
            simulated=query.simulated,
            limit=GAMES_A_PAGE,
        )
        with self._repository.database.connection() as connection:
            games = summaries.oldest(connection, wanted, after, self._public)
            days = endings.days_and_places(connection, games)

        def with_game(so_far: _Filled, number: int) -> _Filled:
            return _Filled(so_far.rows + tuple(self._rows(games[number], *days.get(number, (None, None)))), number)

        growing = accumulate(games, with_game, initial=_Filled((), after))
        filled = last(takewhile_inclusive(lambda page: len(page.rows) < ROWS_A_PAGE, growing))
        is_last = len(games) < GAMES_A_PAGE and filled.last_game == last(games, after)
        return ResultsPage(COLUMNS[query.per], filled.rows, None if is_last else filled.last_game)

    def _rows(self, game: Summary, noted_day: str | None, place: int | None) -> Iterator[Row]:
        day = noted_day or game.played_on or local_day(game.updated_at)
        players = self._corrections.bearers(game.seats, place)
        if not (self._is_wanted(game, players) and self._scope.has(game, day)):
            return iter(())
        heading = Heading(game, day, tuple(map(self._name, players)), game.league and self._league(game.league))
        if self._query.per == "seat":
            return per_seat(heading)
        log = self._repository.load(self._repository.find(game.id), game.events)
        return per_deal(heading, log) if self._query.per == "deal" else per_choice(heading, log)

    def _is_wanted(self, game: Summary, players: Names) -> bool:
        query, corrections = self._query, self._corrections
        has_player = query.player is None or corrections.key(query.player) in map(corrections.key, players)
        counts = query.void or game.id not in corrections.voided
        return game.status == query.status and has_player and counts

    def _first_spelling(self, league: str) -> str | None:
        with self._repository.database.connection() as connection:
            return finished_games.league_named(connection, league)

    def _name(self, player: str) -> str:
        return self._names.get(self._corrections.key(player)) or self._corrections.counted_as(player)


def public_page(repository: Repository, query: ResultsQuery) -> ResultsPage:
    return Results(repository, query, public=True).page(query.after)


def pages(page_after: Callable[[int], ResultsPage]) -> Iterator[ResultsPage]:
    """From a database or from a server."""
    every = iterate(lambda page: page_after(page.next or 0), page_after(0))
    return takewhile_inclusive(lambda page: page.next is not None, every)
