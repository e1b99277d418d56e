"""What an opponent's cards so far say about their style and their hand."""

from fractions import Fraction
from functools import partial
from itertools import repeat
from math import comb, perm, prod

from msgspec import Struct

from gamestore.games.take5.board import HAND_SIZE, Board
from gamestore.games.take5.bots import discomfort
from gamestore.games.take5.view import View

LOOSE_GREED = Fraction(1, 2)  # how often a loose player picks the greedy card on purpose


class Odds(Struct, frozen=True):
    """The weight of each style. A loose player, like most people, is greedy only some of the time."""

    random: Fraction
    loose: Fraction
    greedy: Fraction


class Reading(Struct, frozen=True):
    chances: Odds  # they sum to 1
    greedy_holdings: frozenset[int]  # the unseen cards that a strictly greedy player could still hold


class Pick(Struct, frozen=True):
    """One past choice, and how it compares with the cards that its player may have held then."""

    others_held: int
    candidates: frozenset[int]
    worse: frozenset[int]  # the candidates that a greedy player likes less than the card played


def unseen_cards(view: View) -> frozenset[int]:
    return frozenset(range(1, view.highest_card + 1)).difference(view.seen, view.hand or ())


def read_opponents(view: View) -> tuple[Reading, ...]:
    opponents = filter(lambda seat: seat != view.seat, range(1, len(view.scores) + 1))
    return tuple(map(partial(_read, view, unseen_cards(view)), opponents))


def _read(view: View, unseen: frozenset[int], seat: int) -> Reading:
    played = tuple(map(lambda reveal: reveal.cards[seat - 1], view.reveals))
    boards = map(lambda reveal: reveal.rows, view.reveals)
    picks = tuple(map(_pick, repeat(unseen), repeat(played), range(len(played)), boards))
    holdings = unseen.intersection(*map(lambda pick: pick.worse, picks))
    evidence = Odds(
        random=Fraction(1),
        loose=Fraction(prod(map(_loose_evidence, picks))),
        greedy=_greedy_evidence(picks, unseen, holdings),
    )
    return Reading(_normalised(evidence), holdings)


def _pick(unseen: frozenset[int], played: tuple[int, ...], turn: int, board: Board) -> Pick:
    candidates = unseen.union(played[turn + 1 :])
    accepted = discomfort(board, played[turn])
    worse = filter(lambda card: discomfort(board, card) > accepted, candidates)
    return Pick(HAND_SIZE - turn - 1, candidates, frozenset(worse))


def _greedy_evidence(picks: tuple[Pick, ...], unseen: frozenset[int], holdings: frozenset[int]) -> Fraction:
    """How many times likelier these picks are from a greedy player than from a random one."""
    passed_over_better = any(map(lambda pick: pick.candidates - pick.worse - unseen, picks))
    if passed_over_better:
        return Fraction(0)
    held = HAND_SIZE - len(picks)
    return Fraction(comb(len(holdings), held), comb(len(unseen), held)) * perm(HAND_SIZE, len(picks))


def _loose_evidence(pick: Pick) -> Fraction:
    """The same for a loose player and one pick, taken as independent of the others."""
    held = pick.others_held
    was_greediest = Fraction(comb(len(pick.worse), held), comb(len(pick.candidates), held))
    return 1 - LOOSE_GREED + LOOSE_GREED * was_greediest * (held + 1)


def _normalised(odds: Odds) -> Odds:
    total = odds.random + odds.loose + odds.greedy
    return Odds(odds.random / total, odds.loose / total, odds.greedy / total)
