"""The games behind a table, so that each of its figures can be traced."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain, starmap
from operator import itemgetter

from more_itertools import map_reduce
from msgspec import Struct

from gamestore.club.rules import Club
from gamestore.game import Names
from gamestore.projections.standings import SINGLE_POOL, StandingsRow, standings
from gamestore.projections.summary import Summary
from gamestore.projections.tallies import (
    Finished,
    Tallies,
    counted,
    league_points,
    seats_by_player,
    why_unrated,
)
from gamestore.sequences import places

MOST_GAMES_SHOWN = 1_000


class SeasonSeat(Struct, frozen=True, kw_only=True):
    player: str  # as the table has it
    seated_as: str
    points: int
    rank: int
    win: float
    league_points: float
    aided: bool
    rating: float | None  # afterwards, if the game was rated
    rating_change: float | None


class SeasonGame(Struct, frozen=True, kw_only=True):
    id: str | None  # this and the name are hidden for an unlisted game
    name: str | None
    game: str
    league: str | None
    date: str
    labels: tuple[str, ...]
    voided: str | None  # the reason
    unrated: str | None  # the reason
    seats: tuple[SeasonSeat, ...]


class HeadToHead(Struct, frozen=True):
    opponent: str
    ahead: int
    tied: int
    behind: int


class Season(Struct, frozen=True, kw_only=True):
    league: str | None
    standings: tuple[StandingsRow, ...]
    games: tuple[SeasonGame, ...]  # the latest, in the order in which they were stored, and void ones too
    earlier_games: int  # how many were left out
    player: str | None = None  # if one was asked for, `games` are that player's
    names: Names = ()  # every name under which that player sat
    head_to_head: tuple[HeadToHead, ...] = ()


def season(
    club: Club, games: Sequence[Finished], day_of: Callable[[Summary], str], league: str | None, player: str | None
) -> Season:
    key = player and club.key(player)
    summaries = map(lambda finished: finished.summary, games)
    own = tuple(filter(lambda game: not key or key in map(club.key, game.seats), summaries))
    shown = frozenset(map(lambda game: game.id, own[-MOST_GAMES_SHOWN:]))

    def followed(so_far: _Followed, finished: Finished) -> _Followed:
        game, before, after = finished.summary, so_far.tallies, counted(club, so_far.tallies, finished)
        if game.id not in shown:
            return _Followed(after, so_far.games)
        return _Followed(after, (*so_far.games, _season_game(club, game, day_of(game), before, after)))

    end = reduce(followed, games, _Followed({}, ()))
    seated = chain.from_iterable(map(lambda game: game.seats, own))
    return Season(
        league=league,
        standings=standings(end.tallies),
        games=end.games,
        earlier_games=len(own) - len(end.games),
        player=player and _name(club, end.tallies, player),
        names=tuple(dict.fromkeys(filter(lambda name: club.key(name) == key, seated))),
        head_to_head=_head_to_head(club, end.tallies, own, key) if key else (),
    )


class _Followed(Struct, frozen=True):
    tallies: Tallies
    games: tuple[SeasonGame, ...]


def _name(club: Club, tallies: Tallies, player: str) -> str:
    tally = tallies.get((club.key(player), SINGLE_POOL))
    return tally.player if tally else club.counted_as(player)


def _season_game(club: Club, game: Summary, date: str, before: Tallies, after: Tallies) -> SeasonGame:
    voided, unrated = club.voided.get(game.id), why_unrated(game, seats_by_player(club, game))

    def season_seat(seat: int, player: str) -> SeasonSeat:
        at = (club.key(player), SINGLE_POOL)
        rating = None if voided or unrated else after[at].rating.ordinal
        return SeasonSeat(
            player=_name(club, after, player),
            seated_as=player,
            points=game.scores[seat - 1],
            rank=game.rank(seat),
            win=game.win(seat),
            league_points=league_points(game, seat),
            aided=game.is_aided(seat),
            rating=rating,
            rating_change=None if rating is None else rating - (before[at].rating.ordinal if at in before else 0),
        )

    return SeasonGame(
        id=None if game.unlisted else game.id,
        name=None if game.unlisted else game.name,
        game=game.game,
        league=game.league,
        date=date,
        labels=game.labels,
        voided=voided,
        unrated=unrated,
        seats=tuple(map(season_seat, places(game.seats), game.seats)),
    )


def _head_to_head(club: Club, tallies: Tallies, games: Iterable[Summary], key: str) -> tuple[HeadToHead, ...]:
    """The most often met first."""

    def meetings(game: Summary) -> Iterator[tuple[str, int]]:
        """Each opponent, and by how many places they were behind. A bot is judged by its best seat."""
        seats = seats_by_player(club, game)
        ranks = dict(map(lambda other: (other, min(map(game.rank, seats[other]))), seats))
        return map(lambda other: (other, ranks[other] - ranks[key]), filter(key.__ne__, ranks))

    def record(opponent: str, gaps: list[int]) -> HeadToHead:
        ahead, tied = sum(map(lambda gap: gap > 0, gaps)), gaps.count(0)
        return HeadToHead(tallies[opponent, SINGLE_POOL].player, ahead, tied, len(gaps) - ahead - tied)

    met = chain.from_iterable(map(meetings, filter(lambda game: game.id not in club.voided, games)))
    gaps = map_reduce(met, itemgetter(0), itemgetter(1))
    return tuple(starmap(record, sorted(gaps.items(), key=lambda item: (-len(item[1]), item[0]))))
