"""How one game changes its players' ratings.

The model is Weng and Lin's Bradley-Terry with full pairing, at OpenSkill's settings. It is written out here, so that
no upgrade of a library can change a rating. `_levelled` and `rated` add what players ask of a rating.
"""

from collections.abc import Sequence
from functools import partial, reduce
from itertools import chain, filterfalse, repeat
from math import sqrt, tanh

from more_itertools import map_reduce
from msgspec import Struct

MU, SIGMA = 25.0, 25 / 3
LUCK = 2 * (25 / 6) ** 2  # the variance between two equal players' showings in one game
DRIFT = (25 / 300) ** 2  # how much less is known of a skill after each game
LEAST_KEPT = 0.0001  # of a variance, after one game
CAUTION = 3


class Rating(Struct, frozen=True, gc=False, array_like=True):
    mu: float = MU
    sigma: float = SIGMA

    @property
    def ordinal(self) -> float:
        """The figure that is shown. The skill is very likely above it."""
        return self.mu - CAUTION * self.sigma


class Entrant(Struct, frozen=True, gc=False):
    before: Rating
    rank: int
    aided: bool = False  # took a hint, or was absent while a bot played

    @property
    def variance(self) -> float:
        return self.before.sigma**2 + DRIFT


def rated(entrants: Sequence[Entrant]) -> tuple[Rating, ...]:
    """The ratings afterwards. An aided seat can lose but not gain, and the rest do no worse than without it."""
    as_played = _levelled(entrants)
    unaided = tuple(filterfalse(lambda entrant: entrant.aided, entrants))
    if len(unaided) == len(entrants):
        return as_played
    by_themselves = dict(zip(unaided, _levelled(unaided), strict=True)) if len(unaided) > 1 else {}

    def settled(entrant: Entrant, after: Rating) -> Rating:
        choose = min if entrant.aided else max
        return choose(after, by_themselves.get(entrant, entrant.before), key=lambda rating: rating.ordinal)

    return tuple(map(settled, entrants, as_played))


def bradley_terry(entrants: Sequence[Entrant]) -> tuple[Rating, ...]:
    return tuple(map(partial(_against_the_rest, entrants), range(len(entrants))))


def _against_the_rest(entrants: Sequence[Entrant], index: int) -> Rating:
    own, variance = entrants[index], entrants[index].variance

    def learnt_from(other: Entrant) -> tuple[float, float]:
        spread = sqrt(variance + other.variance + LUCK)
        chance = (1 + tanh((own.before.mu - other.before.mu) / spread / 2)) / 2  # the logistic, which cannot overflow
        score = (own.rank < other.rank) + (own.rank == other.rank) / 2
        return variance / spread * (score - chance), (sqrt(variance) / spread) ** 3 * chance * (1 - chance)

    surprises, certainties = zip(*map(learnt_from, (*entrants[:index], *entrants[index + 1 :])), strict=True)
    return Rating(own.before.mu + sum(surprises), sqrt(variance * max(1 - sum(certainties), LEAST_KEPT)))


class _Pool(Struct, frozen=True, gc=False):
    """Places that earn the same."""

    ranks: tuple[int, ...]
    gain: float
    weight: float

    def joined(self, other: "_Pool") -> "_Pool":
        weight = self.weight + other.weight
        gain = (self.gain * self.weight + other.gain * other.weight) / weight
        return _Pool(self.ranks + other.ranks, gain, weight)


def _levelled(entrants: Sequence[Entrant]) -> tuple[Rating, ...]:
    """The nearest gains in which a tie earns the same, and a better place never less: an isotonic regression.

    Each gain is weighted by how well its player is known. With any other weights, a player could gain by losing.
    """
    modelled = bradley_terry(entrants)
    tied = map_reduce(map(_alone, entrants, modelled), _best_rank, reducefunc=partial(reduce, _Pool.joined))
    none: tuple[_Pool, ...] = ()
    pools = reduce(_pooled, sorted(tied.values(), key=_best_rank), none)
    gains = dict(chain.from_iterable(map(lambda pool: zip(pool.ranks, repeat(pool.gain)), pools)))

    def moved(entrant: Entrant, after: Rating) -> Rating:
        return Rating(entrant.before.ordinal + gains[entrant.rank] + CAUTION * after.sigma, after.sigma)

    return tuple(map(moved, entrants, modelled))


def _alone(entrant: Entrant, after: Rating) -> _Pool:
    return _Pool((entrant.rank,), after.ordinal - entrant.before.ordinal, 1 / entrant.variance)


def _best_rank(pool: _Pool) -> int:
    return pool.ranks[0]


def _pooled(better: tuple[_Pool, ...], pool: _Pool) -> tuple[_Pool, ...]:
    if better and better[-1].gain < pool.gain:
        return _pooled(better[:-1], better[-1].joined(pool))
    return *better, pool
