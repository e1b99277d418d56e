"""Fit the weights of the allowance that the Take5 expert adds to its playouts. They change none of its moves.

python tests/benchmarks/forecasts.py FOLDER --gather 1
python tests/benchmarks/forecasts.py FOLDER

The first plays every table below into the folder, and the second prints the weights that bring each kind of
bot's mean luck at each table nearest to none. Gathering takes about 45 minutes.
"""

import argparse
import pickle
from collections import defaultdict
from pathlib import Path

import baseline
import numpy as np
from tables import play

from gamestore.game import Setup
from gamestore.games.take5 import TAKE5
from gamestore.games.take5.board import cheapest_row
from gamestore.games.take5.expert.allowance import signs_of_danger
from gamestore.games.take5.expert.appraisal import summed_up
from gamestore.games.take5.expert.reading import read
from gamestore.games.take5.expert.search import search
from gamestore.games.take5.expert.standings import choices_left

BOTS = {"e": TAKE5.bots["expert"], "c": baseline.cautious, "g": TAKE5.bots["greedy"], "r": TAKE5.bots["random"]}
# A letter for each seat, and the number of deals.
TABLES = {
    "eeee": 1200, "ecgr": 400, "eegr": 400, "eggg": 250, "errr": 250, "eeer": 250, "eccc": 200, "cccc": 150,
    "gggg": 200, "rrrr": 200, "ggrr": 200, "ee": 400, "eg": 300, "er": 300, "ec": 300, "eee": 200, "egr": 300,
    "eeeeee": 100, "eeggrr": 150, "eeeeeggrrr": 50,
}  # fmt: skip
TOLERANCE = 0.1  # heads of mean luck that do not matter, however many deals show them


def heads_due(view, trials, index):
    def heads(index):
        if not choices_left(view):
            return trials[index].scores[0] - view.scores[view.seat - 1]
        return np.array([view.row_heads[index]]) if view.unplaced else trials[index].first_heads

    return (
        np.array([heads(index).mean() - heads(cheapest_row(view.rows) - 1).mean()]) if view.unplaced else heads(index)
    )


def gather(table, seed):
    """One deal. Each seat gives a note on each of its choices, and what came of them."""
    notes = [[] for _ in table]

    def noting(kind, view, moves, seed):
        if len(moves) == 1:
            return moves[0]
        reading = read(view)
        trials = search(view, reading)
        move = summed_up(view, moves, reading, trials)[0].move if kind == "e" else BOTS[kind](view, moves, seed)
        due = heads_due(view, trials, moves.index(move))
        notes[move.seat - 1].append({"styles": reading.styles, "due": due.mean(), "due_spread": due.std()})
        return move

    bots = [lambda *asked, kind=kind: noting(kind, *asked) for kind in table]
    scores = play(TAKE5, Setup(len(table), {"rules": "official", "tactics": False, "deals": 1}), bots, seed)
    return [(table, kind, notes[i], scores[i]) for i, kind in enumerate(table)]


def fit(seats):
    """Weighted least squares on the means. A fit to single deals would leave every kind of table with a lean."""
    groups = defaultdict(list)
    for table, kind, notes, score in seats:
        signs = sum(note["due_spread"] * signs_of_danger(note["styles"]) for note in notes)
        groups[table, kind].append((*signs, score - sum(note["due"] for note in notes)))
    deals = [np.array(group) for group in groups.values()]
    means = np.array([one.mean(axis=0) / np.hypot(one[:, -1].std() / len(one) ** 0.5, TOLERANCE) for one in deals])
    signs, missed = means[:, :-1], means[:, -1]
    return np.linalg.solve(signs.T @ signs + np.eye(signs.shape[1]), signs.T @ missed)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--gather", type=int, metavar="SEED")
    arguments = parser.parse_args()
    if arguments.gather is not None:
        arguments.folder.mkdir(exist_ok=True)
        for table, deals in TABLES.items():
            seats = [
                seat for deal in range(deals) for seat in gather(table, ("forecasts", table, arguments.gather, deal))
            ]
            (arguments.folder / f"{table}-{arguments.gather}.pickle").write_bytes(pickle.dumps(seats))
    else:
        print(fit(seat for path in arguments.folder.iterdir() for seat in pickle.loads(path.read_bytes())).round(2))


if __name__ == "__main__":
    main()
