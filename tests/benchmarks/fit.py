"""Make the Take5 expert's weights: gather choices into a folder, and fit the networks to all that it holds.

python tests/benchmarks/fit.py FOLDER --teacher baseline --deals 1200
python tests/benchmarks/fit.py FOLDER --teacher expert --deals 600 --seed 2
python tests/benchmarks/fit.py FOLDER --teacher expert --deals 600 --seed 3

The expert searches with the weights so far, so each round learns from a better teacher.
With --professional, and another folder, it makes that variant's weights.
"""

import argparse
import pickle
import random
from functools import cache
from pathlib import Path

import baseline
import numpy as np
from tables import play

from gamestore.game import Setup
from gamestore.games.take5 import TAKE5
from gamestore.games.take5.expert import network
from gamestore.games.take5.expert.boards import boards_of
from gamestore.games.take5.expert.conditions import conditions_of
from gamestore.games.take5.expert.spots import spots

SPOT_UNITS, CARD_UNITS = 24, 8
STEPS, BATCH = 5000, 256
SOFTNESS = 0.2  # moves that lose about this many heads are partly right
REGRET = 0.5  # how much the expert's network minds the heads that its picks lose, beside naming the best


def gather(teacher, deals, seed, professional):
    """Each lesson is a view, a searcher, and what each card lost by that searcher's lights."""
    chance, lessons = random.Random(seed), []

    def flat(searcher):
        def move(view, moves, seed):
            costs = baseline.costs(view, seed)
            lessons.extend((view, index, cost - cost.min()) for index, cost in enumerate(costs))
            return moves[costs[searcher].argmin()]

        return move

    def expert(view, moves, _seed):
        appraisals = TAKE5.appraise(view, moves)
        losses = {appraisal.move: appraisal.loss for appraisal in appraisals}
        lessons.append((view, 2, np.array([losses[move] for move in moves])))
        return appraisals[0].move

    searchers = [flat(0), flat(1)] if teacher == "baseline" else [expert] * 4 + [baseline.cautious]
    for deal in range(deals):
        players = chance.choice((2, 2, 2, 2, 2, 2, 3, 3, 4, 4, 4, 4, 4, 5, 6, 8, 10))
        rules = "simple" if chance.random() < 0.25 else "official"
        options = {"rules": rules, "tactics": chance.random() < 0.15, "deals": 2, "professional": professional}
        others = searchers * 3 + [TAKE5.bots["greedy"], TAKE5.bots["random"]]
        bots = [searchers[0]] + [chance.choice(others) for _ in range(players - 1)]
        play(TAKE5, Setup(players, options), bots, ("fit", teacher, seed, deal), turns=9)
    return [lesson for lesson in lessons if not lesson[0].unplaced and len(lesson[0].hand) > 1]


def as_arrays(lessons):
    spot_features, card_features = cache(network.spot_features), cache(network.card_features)
    rows = []
    for view, _searcher, losses in lessons:
        conditions, size = conditions_of(view), len(view.hand)
        hand = np.resize(np.array(view.hand, np.uint8), 10)
        landing = spots(boards_of((view.rows,), conditions), hand[None], np.array([False]))[0]
        spot, card = spot_features(conditions, size)[:, landing].T, card_features(conditions)[:, hand].T
        rows.append((spot, card, np.resize(losses, 10), np.arange(10) >= size))
    return [np.array(column, np.float32) for column in zip(*rows, strict=True)]


def softmax(values):
    odds = np.exp(values - values.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def fit(lessons):
    """Adam on the cross-entropy of the picks."""
    if not any(searcher == 2 for _view, searcher, _losses in lessons):  # the first round has no expert to learn from
        lessons = lessons + [(view, 2, losses) for view, searcher, losses in lessons if searcher == 1]
    *features, losses, absent = as_arrays(lessons)
    searchers = np.eye(3, dtype=np.float32)[[searcher for _view, searcher, _losses in lessons]]
    is_expert = searchers[:, 2:]
    targets = softmax(-losses / (0.02 + SOFTNESS * is_expert) - 1e4 * absent)
    chance = np.random.default_rng(0)
    shapes = [(SPOT_UNITS, features[0].shape[2]), (3, SPOT_UNITS), (CARD_UNITS, features[1].shape[2]), (3, CARD_UNITS)]
    weights = [chance.normal(0, 0.25, shape).astype(np.float32) for shape in shapes]
    means, squares = [0 * layer for layer in weights], [0 * layer for layer in weights]
    entropies = []
    for step in range(STEPS):
        batch = chance.integers(len(lessons), size=BATCH)
        inputs = [part[batch].reshape(BATCH * 10, -1) for part in features]
        hidden = [np.maximum(part @ layer.T, 0) for part, layer in zip(inputs, weights[::2], strict=True)]
        who = searchers[batch].repeat(10, axis=0)
        outputs = sum(part @ layer.T for part, layer in zip(hidden, weights[1::2], strict=True))
        picks = softmax(-(outputs * who).sum(axis=1).reshape(BATCH, 10) - 1e4 * absent[batch])
        regret = losses[batch] - (picks * losses[batch]).sum(axis=1, keepdims=True)
        error = targets[batch] - picks - REGRET * is_expert[batch] * picks * regret
        error = error.reshape(-1, 1) * who / BATCH
        entropies.append(-(targets[batch] * np.log(picks + 1e-9)).sum() / BATCH)
        slopes = []
        for given, units, output in zip(inputs, hidden, weights[1::2], strict=True):
            slopes += [((error @ output) * (units > 0)).T @ given, error.T @ units]
        for layer, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            slope += 1e-4 * layer
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            layer -= 0.02 * (1 - step / STEPS) * mean / (np.sqrt(square) + 1e-6)
    print(f"{len(lessons)} lessons, cross-entropy {np.mean(entropies[-500:]):.3f}")
    return weights


def write(weights, name):
    parts = ['"""Weights in hundredths, a unit or output to a line. tests/benchmarks/fit.py writes them."""']
    for title, layer in zip(("SPOT_HIDDEN", "SPOT_OUTPUT", "CARD_HIDDEN", "CARD_OUTPUT"), weights, strict=True):
        lines = "\n".join(" ".join(str(round(100 * weight)) for weight in row) for row in layer)
        parts.append(f'{title} = """\n{lines}\n"""')
    Path(network.__file__).with_name(name).write_text("\n\n".join(parts) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--teacher", choices=("baseline", "expert"), help="without one, only fit")
    parser.add_argument("--deals", type=int, default=600)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--professional", action="store_true")
    arguments = parser.parse_args()

    arguments.folder.mkdir(exist_ok=True)
    if arguments.teacher:
        lessons = gather(arguments.teacher, arguments.deals, arguments.seed, arguments.professional)
        (arguments.folder / f"{arguments.teacher}-{arguments.seed}.pickle").write_bytes(pickle.dumps(lessons))
    files = sorted(arguments.folder.glob("*.pickle"))
    weights = fit([lesson for file in files for lesson in pickle.loads(file.read_bytes())])
    write(weights, "professional_weights.py" if arguments.professional else "weights.py")


if __name__ == "__main__":
    main()
