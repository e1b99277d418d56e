"""Bots at a table, through the real rules but with no log, for the expert's benchmarks."""

import hashlib
import random
from math import sqrt
from statistics import fmean, stdev

from gamestore.game import Viewer


def hashed(*parts):
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:8])


def play(game, setup, bots, seed, turns=None):
    """The scores of one game, or of its first turns."""

    def shuffle(deal):
        chance = random.Random(hashed(seed, deal))
        return tuple(sorted(game.cards(setup), key=lambda _card: chance.random()))

    game = game.for_options(setup.options) or game
    state = game.initial(setup)
    while not (outcome := game.outcome(state)).over and outcome.turns != turns:
        for event in game.follow(state) or game.deal(state, shuffle) or decide(game, state, bots, seed):
            state = game.evolve(state, event)
    return outcome.scores


def decide(game, state, bots, seed):
    for seat, bot in enumerate(bots, 1):
        if moves := game.moves(state, seat):
            picks_left = (len(moves),) if moves[0].ask == "pick" else ()  # a draft asks many times in one turn
            move_seed = hashed(seed, seat, game.outcome(state).turns, moves[0].ask, *picks_left)
            return (bot(game.view(state, Viewer(seat)), moves, move_seed),)
    raise AssertionError("The game waits for nobody.")


def share_of_win(game, scores, index):
    best = max(scores) if game.best == "most" else min(scores)
    return (scores[index] == best) / scores.count(best)


def with_error(values, digits=2):
    return f"{fmean(values):.{digits}f} ± {stdev(values) / sqrt(len(values)):.{digits}f}"
