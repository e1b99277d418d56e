"""Prove that an answer wins the game, whatever the deck holds and whatever the others do."""

from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from gamestore.games.match15.cards import MATCH, PLAYERS, TURNS, number
from gamestore.games.match15.expert.guessing import back_of_deck, unseen_numbers
from gamestore.games.match15.expert.playouts import popped_on
from gamestore.games.match15.view import View
from gamestore.sequences import picked, put, without

MOST_TURNS = 8  # the last two rounds


class Ending(Struct, frozen=True):
    turn: int
    table: tuple[int, ...]
    queues: tuple[tuple[int, ...], ...]
    unseen: tuple[int, ...]  # the front of the deck, in any order
    returned: tuple[int, ...]
    scores: tuple[int, ...]


def wins_by_force(view: View, swap: bool) -> bool:
    if TURNS - view.turn > MOST_TURNS:
        return False
    table = tuple(map(number, filter(None, view.table)))
    queues = tuple(map(_numbers, view.queues))
    now = Ending(view.turn, table, queues, unseen_numbers(view), back_of_deck(view), view.scores)
    return _answer_wins(view, now, swap)


def _wins(view: View, now: Ending) -> bool:
    def at_most(player: int) -> int:
        return now.scores[player] + MATCH * len(range(now.turn + (player - now.turn) % PLAYERS, TURNS, PLAYERS))

    own = view.turn % PLAYERS
    others = without(tuple(range(PLAYERS)), own)
    if now.scores[own] > max(map(at_most, others)):
        return True
    if at_most(own) <= max(picked(now.scores, others)):
        return False
    answers = (False,) if MATCH - popped_on(view, now.turn) in now.table else (False, True)
    outcomes = map(partial(_answer_wins, view, now), answers)
    return any(outcomes) if now.turn % PLAYERS == own else all(outcomes)


def _answer_wins(view: View, now: Ending, swap: bool) -> bool:
    player, popped = now.turn % PLAYERS, popped_on(view, now.turn)
    front, *rest = now.queues[player]
    tried, queues = (front, put(now.queues, player + 1, (*rest, popped))) if swap else (popped, now.queues)
    after = replace(now, turn=now.turn + 1, queues=queues, returned=(*now.returned, tried))
    if MATCH - tried not in now.table:
        return _wins(view, after)
    scores = put(now.scores, player + 1, now.scores[player] + MATCH)
    matched = replace(after, scores=scores, returned=(*after.returned, MATCH - tried))
    refills = map(partial(_refilled, matched, MATCH - tried), frozenset(now.unseen or matched.returned[:1]))
    return all(map(partial(_wins, view), refills))


def _refilled(now: Ending, taken: int, card: int) -> Ending:
    table = (*without(now.table, taken), card)
    if now.unseen:
        return replace(now, table=table, unseen=without(now.unseen, card))
    return replace(now, table=table, returned=now.returned[1:])


def _numbers(cards: tuple[str, ...]) -> tuple[int, ...]:
    return tuple(map(number, cards))
