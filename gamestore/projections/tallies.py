"""Every table of players is this fold over the finished games, as the club has corrected them."""

from collections.abc import Iterable, Mapping
from functools import partial, reduce
from statistics import fmean
from typing import TypeAlias

from more_itertools import first, map_reduce
from msgspec import Struct

from gamestore.club.rules import Club
from gamestore.gameplay.names import is_bot
from gamestore.projections.ratings import Entrant, Rating, rated
from gamestore.projections.summary import Summary
from gamestore.sequences import places

FOLD_VERSION = 1  # raise it when this fold or the ratings change, and older snapshots are passed over
TREND_LENGTH = 50
UNRATED_LABELS = ("seeded", "stacked", "forked", "simulated", "imported", "unattended")

Seats: TypeAlias = Mapping[str, list[int]]  # by player key. A bot may have several.


class Finished(Struct, frozen=True, gc=False):
    summary: Summary
    pool: tuple[str, ...]  # only games of one pool are added up: those of one game and variant, or of one table


class Tally(Struct, frozen=True, gc=False, array_like=True):
    """One player's results in one pool."""

    key: str
    pool: tuple[str, ...]
    player: str  # as it was first spelled, unless the club has renamed it
    games: int = 0
    seats: int = 0
    points: int = 0
    wins: float = 0.0
    league_points: float = 0.0
    rated_games: int = 0
    rating: Rating = Rating()
    trend: tuple[float, ...] = ()  # the rating after each of the latest rated games

    @property
    def mean(self) -> float:
        return self.points / self.seats

    @property
    def shown_rating(self) -> float | None:
        return self.rating.ordinal if self.rated_games else None


Tallies: TypeAlias = Mapping[tuple[str, tuple[str, ...]], Tally]  # by player key and pool


def tallied(club: Club, games: Iterable[Finished], start: Iterable[Tally] = ()) -> Tallies:
    return reduce(partial(counted, club), games, _indexed(start))


def counted(club: Club, tallies: Tallies, finished: Finished) -> Tallies:
    game = finished.summary
    if game.id in club.voided:
        return tallies
    seats = seats_by_player(club, game)

    def so_far(key: str) -> Tally:
        name = game.seats[seats[key][0] - 1]
        return tallies.get((key, finished.pool)) or Tally(key, finished.pool, club.counted_as(name))

    before = dict(zip(seats, map(so_far, seats), strict=True))
    ratings = () if why_unrated(game, seats) else rated(_entrants(club, game, before))
    return {**tallies, **_indexed(map(partial(_added, game, ratings), before.values(), seats.values()))}


def seats_by_player(club: Club, game: Summary) -> Seats:
    return map_reduce(places(game.seats), lambda seat: club.key(game.seats[seat - 1]))


def league_points(game: Summary, seat: int) -> float:
    """(Opponents beaten + half of those tied) / opponents, so that tables of any size compare."""
    players, tied = len(game.scores), game.scores.count(game.scores[seat - 1]) - 1
    beaten = players - game.rank(seat) - tied
    return (beaten + tied / 2) / (players - 1) if players > 1 else 0.0


def why_unrated(game: Summary, seats: Seats) -> str | None:
    if any(map(lambda key: len(seats[key]) > 1 and not is_bot(key), seats)):
        return "one person has two seats"
    if len(seats) < 2:
        return "it has only one player"
    return first(map("it is {}".format, filter(UNRATED_LABELS.__contains__, game.labels)), None)


def _indexed(tallies: Iterable[Tally]) -> Tallies:
    return dict(map(lambda tally: ((tally.key, tally.pool), tally), tallies))


def _entrants(club: Club, game: Summary, before: Mapping[str, Tally]) -> tuple[Entrant, ...]:
    def entrant(seat: int, player: str) -> Entrant:
        return Entrant(before[club.key(player)].rating, game.rank(seat), game.is_aided(seat))

    return tuple(map(entrant, places(game.seats), game.seats))


def _added(game: Summary, ratings: tuple[Rating, ...], tally: Tally, seats: list[int]) -> Tally:
    """Several seats make one game, with all of their wins, and the mean of their league points and ratings."""
    rating = _mean(tuple(map(lambda seat: ratings[seat - 1], seats))) if ratings else tally.rating
    return Tally(
        key=tally.key,
        pool=tally.pool,
        player=tally.player,
        games=tally.games + 1,
        seats=tally.seats + len(seats),
        points=tally.points + sum(map(lambda seat: game.scores[seat - 1], seats)),
        wins=tally.wins + sum(map(game.win, seats)),
        league_points=tally.league_points + sum(map(partial(league_points, game), seats)) / len(seats),
        rated_games=tally.rated_games + bool(ratings),
        rating=rating,
        trend=(*tally.trend[1 - TREND_LENGTH :], rating.ordinal) if ratings else tally.trend,
    )


def _mean(ratings: tuple[Rating, ...]) -> Rating:
    if len(ratings) == 1:
        return ratings[0]
    return Rating(fmean(map(lambda rating: rating.mu, ratings)), fmean(map(lambda rating: rating.sigma, ratings)))
