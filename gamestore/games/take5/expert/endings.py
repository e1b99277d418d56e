"""Prove that a move wins the game, whatever the others hold and whatever they do."""

from collections.abc import Iterable
from functools import partial, reduce
from itertools import permutations, product
from math import factorial, perm

from msgspec import Struct
from msgspec.structs import replace

from gamestore.games.take5.board import Board, cards_taken, lowest_row, place, total_heads
from gamestore.games.take5.expert.reading import known_hands, seats_from, unseen_cards
from gamestore.games.take5.expert.standings import is_over
from gamestore.games.take5.view import View
from gamestore.sequences import picked, places, put, without

MOST_LINES = 1_000  # orders in which the rest of the cards could be played


class Ending(Struct, frozen=True):
    """The chooser is player 1."""

    rows: Board
    scores: tuple[int, ...]
    hand: tuple[int, ...]
    unseen: frozenset[int]  # in the others' hands, or not dealt
    row_chooser: int | None = None  # in the turn that led here


def forced_wins(view: View) -> frozenset[int]:
    """The indexes of the moves that are proved to win outright. With too much left to play, none is."""
    now = ending_of(view)
    if _lines(view, now) > MOST_LINES:
        return frozenset()
    if view.unplaced:
        return frozenset(filter(lambda index: _wins(view, after_row(view, index + 1)), range(len(now.rows))))
    return frozenset(filter(lambda index: _card_wins(view, now, now.hand[index]), range(len(now.hand))))


def ending_of(view: View) -> Ending:
    return Ending(view.rows, tuple(picked(view.scores, seats_from(view))), view.hand or (), unseen_cards(view))


def after_row(view: View, row: int) -> Ending:
    """The end of this turn, if the chooser takes that row."""
    cards = tuple(picked(view.reveals[-1].cards, seats_from(view)))
    return _after_turn(view, ending_of(view), cards, view.unplaced, row)


def _lines(view: View, now: Ending) -> int:
    orders, opponents = factorial(len(now.hand)), len(now.scores) - 1
    others: int = orders**opponents if view.open_hands else perm(len(now.unseen), len(now.hand) * opponents)
    return orders * others


def _replies(view: View, now: Ending) -> Iterable[tuple[int, ...]]:
    """Every set of cards that the others could play next."""
    if view.open_hands:
        return product(*map(now.unseen.intersection, known_hands(view)[1:]))
    return permutations(now.unseen, len(now.scores) - 1)


def _wins(view: View, now: Ending) -> bool:
    if now.hand:
        return any(map(partial(_card_wins, view, now), now.hand))
    return now.scores[0] < min(now.scores[1:]) and is_over(view, max(now.scores))


def _card_wins(view: View, now: Ending, card: int) -> bool:
    def wins_against(others: tuple[int, ...]) -> bool:
        cards = (card, *others)
        rest = Ending(now.rows, now.scores, without(now.hand, card), now.unseen.difference(others))
        after = partial(_after_turn, view, rest, cards, sorted(cards))
        first = after(1)
        if first.row_chooser is None:
            return _wins(view, first)
        outcomes = map(partial(_wins, view), map(after, places(now.rows)))
        return any(outcomes) if first.row_chooser == 1 else all(outcomes)

    return all(map(wins_against, _replies(view, now)))


def _after_turn(view: View, now: Ending, cards: tuple[int, ...], unplaced: Iterable[int], chosen_row: int) -> Ending:
    """At most one card in a turn fits no row, so one choice is enough."""

    def placed(before: Ending, card: int) -> Ending:
        due = view.row_for(before.rows, card) or (lowest_row(before.rows) if view.rules == "simple" else None)
        row, player = due or chosen_row, cards.index(card) + 1
        taken = cards_taken(before.rows, row, card, view.row_for)
        return replace(
            before,
            rows=place(before.rows, row, card, taken),
            scores=put(before.scores, player, before.scores[player - 1] + total_heads(taken)),
            row_chooser=before.row_chooser if due else player,
        )

    return reduce(placed, unplaced, now)
