"""Every table of players is this fold over the finished games, as they have been corrected."""

from collections.abc import Iterable, Mapping
from functools import partial, reduce
from statistics import fmean
from typing import TypeAlias

from more_itertools import first, map_reduce
from msgspec import Struct
from msgspec.structs import replace

from gamestore.league.ratings import Entrant, Rating, rated
from gamestore.league.rules import Corrections
from gamestore.play.names import is_bot
from gamestore.play.views.summary import Summary
from gamestore.sequences import among, indexed, places

FOLD_VERSION = 2  # raise it when this fold or the ratings change, and older snapshots are passed over
TREND_LENGTH = 50
UNRATED_LABELS = ("seeded", "stacked", "forked", "simulated", "imported", "unattended")

Seats: TypeAlias = Mapping[str, list[int]]  # by player key. A bot may have several.


class Finished(Struct, frozen=True, gc=False):
    summary: Summary
    pool: tuple[str, ...]  # only games of one pool are added up: those of one game and variant, or of one table
    day: str
    place: int | None = None  # in the journal, where a simulated game has none

    def as_counted(self, corrections: Corrections) -> Summary:
        """With each name that has been freed since put back to the player who then had it."""
        game = self.summary
        return replace(game, seats=corrections.bearers(game.seats, self.place)) if corrections.ended_renames else game


class Totals(Struct, frozen=True, gc=False, array_like=True):
    """One player's results in one pool."""

    key: str
    pool: tuple[str, ...]
    player: str  # as it was first spelled, unless it has been renamed
    games: int = 0
    seats: int = 0
    points: int = 0
    wins: float = 0.0
    league_points: float = 0.0
    rated_games: int = 0
    rating: Rating = Rating()
    trend: tuple[float, ...] = ()  # the rating after each of the latest rated games
    kinds: tuple[str, ...] = ()  # of game

    @property
    def mean(self) -> float:
        return self.points / self.seats

    @property
    def shown_rating(self) -> float | None:
        return self.rating.ordinal if self.rated_games else None


AllTotals: TypeAlias = Mapping[tuple[str, tuple[str, ...]], Totals]  # by player key and pool


def totalled(corrections: Corrections, games: Iterable[Finished], start: Iterable[Totals] = ()) -> AllTotals:
    return reduce(partial(counted, corrections), games, _indexed(start))


def counted(corrections: Corrections, all_totals: AllTotals, finished: Finished) -> AllTotals:
    game = finished.as_counted(corrections)
    if game.id in corrections.voided:
        return all_totals
    seats = seats_by_player(corrections, game)

    def so_far(key: str) -> Totals:
        name = game.seats[seats[key][0] - 1]
        return all_totals.get((key, finished.pool)) or Totals(key, finished.pool, corrections.counted_as(name))

    before = dict(zip(seats, map(so_far, seats), strict=True))
    ratings = () if why_unrated(game, seats) else rated(_entrants(corrections, game, before))
    return {**all_totals, **_indexed(map(partial(_added, game, ratings), before.values(), seats.values()))}


def seats_by_player(corrections: Corrections, game: Summary) -> Seats:
    return map_reduce(places(game.seats), lambda seat: corrections.key(game.seats[seat - 1]))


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
    return first(map("it is {}".format, filter(among(UNRATED_LABELS), game.labels)), None)


def _indexed(all_totals: Iterable[Totals]) -> AllTotals:
    return indexed(lambda totals: (totals.key, totals.pool), all_totals)


def _entrants(corrections: Corrections, game: Summary, before: Mapping[str, Totals]) -> tuple[Entrant, ...]:
    def entrant(seat: int, player: str) -> Entrant:
        return Entrant(before[corrections.key(player)].rating, game.rank(seat), game.is_aided(seat))

    return tuple(map(entrant, places(game.seats), game.seats))


def _added(game: Summary, ratings: tuple[Rating, ...], totals: Totals, seats: list[int]) -> Totals:
    """Several seats make one game, with all of their wins, and the mean of their league points and ratings."""
    rating = _mean(tuple(map(lambda seat: ratings[seat - 1], seats))) if ratings else totals.rating
    return Totals(
        key=totals.key,
        pool=totals.pool,
        player=totals.player,
        games=totals.games + 1,
        seats=totals.seats + len(seats),
        points=totals.points + sum(map(lambda seat: game.scores[seat - 1], seats)),
        wins=totals.wins + sum(map(game.win, seats)),
        league_points=totals.league_points + sum(map(partial(league_points, game), seats)) / len(seats),
        rated_games=totals.rated_games + bool(ratings),
        rating=rating,
        trend=(*totals.trend[1 - TREND_LENGTH :], rating.ordinal) if ratings else totals.trend,
        kinds=totals.kinds if game.game in totals.kinds else (*totals.kinds, game.game),
    )


def _mean(ratings: tuple[Rating, ...]) -> Rating:
    if len(ratings) == 1:
        return ratings[0]
    return Rating(fmean(map(lambda rating: rating.mu, ratings)), fmean(map(lambda rating: rating.sigma, ratings)))
