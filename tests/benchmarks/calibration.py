"""Check the expert's forecasts against what happens: luck should average nothing, and chances should come true.

python tests/benchmarks/calibration.py take5 --seats expert,greedy,random,cautious --games 1000

One seat of each game is appraised for each kind of bot, and the seats are rotated.
"""

import argparse
from collections import defaultdict
from statistics import fmean

from strength import BASELINES
from tables import play, share_of_win, with_error

from gamestore.game import Setup
from gamestore.games import GAMES

BANDS = ((0, 0.1), (0.1, 0.25), (0.25, 0.35), (0.35, 0.55), (0.55, 0.8), (0.8, 1.01))


def watched(game, bot, notes):
    """The bot, noting its score at each choice and the appraisal of the move that it makes."""

    def move(view, moves, seed):
        if len(moves) == 1:
            return moves[0]
        appraisals = game.appraise(view, moves)
        chosen = appraisals[0].move if bot is game.bots["expert"] else bot(view, moves, seed)
        notes.append((view.scores[chosen.seat - 1], next(one for one in appraisals if one.move == chosen)))
        return chosen

    return move


def told_and_won(forecasts):
    bands = [[pair for pair in forecasts if low <= pair[0] < high] for low, high in BANDS]
    told = [f"{fmean(p for p, _ in band):.0%}: {fmean(w for _, w in band):.0%}" for band in bands if len(band) > 50]
    return f"told and won {', '.join(told)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--seats", default="expert,greedy,random,random")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--target", type=int, help="Take5 only: play to this score, not a single deal")
    parser.add_argument("--variant", choices=("professional", "logic"), action="append", help="Take5 only")
    arguments = parser.parse_args()

    game, names = GAMES[arguments.game], arguments.seats.split(",")
    length = {"target": arguments.target} if arguments.target else {"deals": 1}
    options = {"rules": "official", "tactics": False, **dict.fromkeys(arguments.variant or (), True), **length}
    setup = Setup(len(names), options if game.name == "take5" else {})
    bots, sign = {**game.bots, **BASELINES}, 1 if game.best == "most" else -1
    luck, loss, forecasts = defaultdict(list), defaultdict(list), defaultdict(list)
    for number in range(arguments.games):
        turned = names[number % len(names) :] + names[: number % len(names)]
        # An expert appraises anyway, so all its seats are watched.
        chosen = {(names.index(name) - number) % len(names) for name in names}
        notes = {index: [] for index, name in enumerate(turned) if index in chosen or name == "expert"}
        table = [watched(game, bots[name], notes[i]) if i in notes else bots[name] for i, name in enumerate(turned)]
        scores = play(game, setup, table, (arguments.seed, number))
        for index, seen in notes.items():
            if seen:
                name, won = turned[index], share_of_win(game, scores, index)
                luck[name].append(sign * (scores[index] - seen[0][0] - sum(one.due for _score, one in seen)))
                loss[name].append(sum(one.loss for _score, one in seen))
                forecasts[name] += [(one.win, won) for _score, one in seen]

    print(", ".join(f"{name} {value}" for name, value in vars(arguments).items() if value))
    for name in sorted(luck):
        print(f"{name}: luck {with_error(luck[name])}, loss {fmean(loss[name]):.1f}; {told_and_won(forecasts[name])}")
    print(f"all: {told_and_won([pair for pairs in forecasts.values() for pair in pairs])}")


if __name__ == "__main__":
    main()
