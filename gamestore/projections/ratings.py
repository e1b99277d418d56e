"""How one finished game changes its players' OpenSkill ratings."""

from collections.abc import Mapping
from statistics import fmean

from more_itertools import map_reduce
from msgspec import Struct
from openskill.models import PlackettLuce, PlackettLuceRating

from gamestore.game import Names

MODEL = PlackettLuce()


class Rating(Struct, frozen=True):
    mu: float = MODEL.mu
    sigma: float = MODEL.sigma

    @property
    def ordinal(self) -> float:
        """A cautious single figure: the skill is very likely above it."""
        return self.mu - 3 * self.sigma


def rated(players: Names, before: tuple[Rating, ...], ranks: tuple[int, ...]) -> Mapping[str, Rating]:
    """Each player's rating after the game. A bot with several seats gets the mean of them."""
    teams = map(_team, players, before)
    after = map(lambda team: team[0], MODEL.rate(list(teams), ranks=list(ranks)))
    return map_reduce(after, keyfunc=lambda rating: str(rating.name), reducefunc=_mean)


def _team(player: str, rating: Rating) -> list[PlackettLuceRating]:
    return [MODEL.rating(rating.mu, rating.sigma, player)]


def _mean(seats: list[PlackettLuceRating]) -> Rating:
    return Rating(fmean(map(lambda seat: seat.mu, seats)), fmean(map(lambda seat: seat.sigma, seats)))
