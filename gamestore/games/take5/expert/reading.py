"""What the opponents' cards so far say about their styles and their hands."""

from fractions import Fraction
from functools import lru_cache, partial, reduce
from itertools import repeat
from math import comb, perm, prod
from operator import mul

from msgspec import Struct

from gamestore.games.take5.board import HAND_SIZE, Board, discomfort
from gamestore.games.take5.view import View
from gamestore.sequences import places

LOOSE_GREED = Fraction(1, 2)  # how often a loose player picks the greedy card on purpose
ALIKE = Fraction(1, 2)  # the chance, before any play, that the table was filled with one style


class Odds(Struct, frozen=True):
    """A weight for each style. A loose player, like a person, is greedy only some of the time."""

    random: Fraction
    loose: Fraction
    greedy: Fraction

    @property
    def mean(self) -> Fraction:
        return (self.random + self.loose + self.greedy) / 3

    def __add__(self, other: "Odds") -> "Odds":
        return Odds(self.random + other.random, self.loose + other.loose, self.greedy + other.greedy)

    def __mul__(self, other: "Odds") -> "Odds":
        return Odds(self.random * other.random, self.loose * other.loose, self.greedy * other.greedy)

    def times(self, factor: Fraction) -> "Odds":
        return Odds(self.random * factor, self.loose * factor, self.greedy * factor)

    def as_chances(self) -> "Odds":
        return self.times(1 / (self.random + self.loose + self.greedy))


class Reading(Struct, frozen=True):
    styles: Odds
    greedy_holdings: frozenset[int]  # the unseen cards that a strictly greedy player could still hold


class Pick(Struct, frozen=True):
    """One past choice, and how it compares with the other cards that its player may have held then."""

    others_held: int
    candidates: frozenset[int]
    worse: frozenset[int]  # the candidates that a greedy player likes less than the card played


def unseen_cards(view: View) -> frozenset[int]:
    return frozenset(range(1, view.highest_card + 1)).difference(view.seen, view.hand or ())


def read_opponents(view: View) -> tuple[Reading, ...]:
    """Each opponent in seat order, with the chances of their styles."""
    opponents = filter(lambda seat: seat != view.seat, places(view.scores))
    readings = tuple(map(partial(_read, view, unseen_cards(view)), opponents))
    evidence = tuple(map(lambda reading: reading.styles, readings))
    if_alike = reduce(mul, evidence).times(ALIKE)
    if_mixed = (1 - ALIKE) * prod(map(lambda odds: odds.mean, evidence))
    return tuple(map(partial(_in_company, if_alike, if_mixed), readings))


def _in_company(if_alike: Odds, if_mixed: Fraction, alone: Reading) -> Reading:
    """Bayes' rule over both kinds of table: at a mixed one, the others' play says nothing of this player."""
    odds = if_alike + alone.styles.times(if_mixed / alone.styles.mean)
    return Reading(odds.as_chances(), alone.greedy_holdings)


def _read(view: View, unseen: frozenset[int], seat: int) -> Reading:
    """How many times likelier this seat's picks are under each style than at random."""
    played = tuple(map(lambda reveal: reveal.cards[seat - 1], view.reveals))
    orders = map(lambda reveal: _greedy_order(reveal.rows, view.highest_card), view.reveals)
    picks = tuple(map(_pick, repeat(unseen), repeat(played), range(len(played)), orders))
    holdings = unseen.intersection(*map(lambda pick: pick.worse, picks))
    evidence = Odds(
        random=Fraction(1),
        loose=Fraction(prod(map(_loose_evidence, picks))),
        greedy=_greedy_evidence(picks, unseen, holdings),
    )
    return Reading(evidence, holdings)


@lru_cache(maxsize=256)  # every later turn of the deal asks about the same boards
def _greedy_order(board: Board, highest_card: int) -> tuple[int, ...]:
    return tuple(sorted(range(1, highest_card + 1), key=partial(discomfort, board)))


def _pick(unseen: frozenset[int], played: tuple[int, ...], turn: int, greedy_order: tuple[int, ...]) -> Pick:
    candidates = unseen.union(played[turn + 1 :])
    less_liked = greedy_order[greedy_order.index(played[turn]) + 1 :]
    return Pick(HAND_SIZE - turn - 1, candidates, candidates.intersection(less_liked))


def _greedy_evidence(picks: tuple[Pick, ...], unseen: frozenset[int], holdings: frozenset[int]) -> Fraction:
    """Exact: the share of possible hands from which greedy makes these picks, over a random player's."""
    played_better_later = any(map(lambda pick: pick.candidates - pick.worse - unseen, picks))
    if played_better_later:
        return Fraction(0)
    held = HAND_SIZE - len(picks)
    return Fraction(comb(len(holdings), held), comb(len(unseen), held)) * perm(HAND_SIZE, len(picks))


def _loose_evidence(pick: Pick) -> Fraction:
    """Approximate: each pick is taken as independent of the others."""
    held = pick.others_held
    was_greediest = Fraction(comb(len(pick.worse), held), comb(len(pick.candidates), held))
    return 1 - LOOSE_GREED + LOOSE_GREED * was_greediest * (held + 1)
