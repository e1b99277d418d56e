"""Prove that a move wins the game, whatever the others hold and whatever they do."""

from functools import partial, reduce
from itertools import permutations
from math import factorial, perm

from msgspec import Struct
from msgspec.structs import replace

from gamestore.games.take5.board import Board, cards_taken, lowest_row, place, row_for, total_heads
from gamestore.games.take5.expert.reading import seats_from, unseen_cards
from gamestore.games.take5.expert.standings import is_over
from gamestore.games.take5.view import View
from gamestore.sequences import picked, places, put, without

MOST_LINES = 1_000  # orders in which the rest of the cards could be played


class Ending(Struct, frozen=True):
    """The chooser is player 1."""

    rows: Board
    scores: tuple[int, ...]
    hand: tuple[int, ...]
    unseen: frozenset[int]


def forced_wins(view: View) -> frozenset[int]:
    """The indexes of the moves that are proved to win outright. With too much left to play, none is."""
    now = ending_of(view)
    lines = factorial(len(now.hand)) * perm(len(now.unseen), len(now.hand) * (len(now.scores) - 1))
    if lines > MOST_LINES:
        return frozenset()
    if view.unplaced:
        return frozenset(filter(lambda index: _wins(view, after_row(view, index + 1)), range(len(now.rows))))
    return frozenset(filter(lambda index: _card_wins(view, now, now.hand[index]), range(len(now.hand))))


def ending_of(view: View) -> Ending:
    return Ending(view.rows, tuple(picked(view.scores, seats_from(view))), view.hand or (), unseen_cards(view))


def after_row(view: View, row: int) -> Ending:
    """The end of this turn, if the chooser takes that row."""
    return _after_turn(ending_of(view), tuple(picked(view.reveals[-1].cards, seats_from(view))), row)


def _wins(view: View, now: Ending) -> bool:
    if now.hand:
        return any(map(partial(_card_wins, view, now), now.hand))
    return now.scores[0] < min(now.scores[1:]) and is_over(view, max(now.scores))


def _card_wins(view: View, now: Ending, card: int) -> bool:
    def wins_against(others: tuple[int, ...]) -> bool:
        cards = (card, *others)
        rest = replace(now, hand=without(now.hand, card), unseen=now.unseen.difference(others))
        fitting = row_for(now.rows, min(cards))
        rows = (fitting,) if fitting else (lowest_row(now.rows),) if view.rules == "simple" else places(now.rows)
        outcomes = map(partial(_wins, view), map(partial(_after_turn, rest, cards), rows))
        return any(outcomes) if card == min(cards) else all(outcomes)

    return all(map(wins_against, permutations(now.unseen, len(now.scores) - 1)))


def _after_turn(now: Ending, cards: tuple[int, ...], lowest_cards_row: int) -> Ending:
    def placed(before: Ending, card: int) -> Ending:
        row, player = row_for(before.rows, card) or lowest_cards_row, cards.index(card) + 1
        taken = cards_taken(before.rows, row, card)
        scores = put(before.scores, player, before.scores[player - 1] + total_heads(taken))
        return replace(before, rows=place(before.rows, row, card, taken), scores=scores)

    return reduce(placed, sorted(cards), now)
