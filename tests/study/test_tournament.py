from collections import Counter
from itertools import combinations
from statistics import fmean, stdev

import pytest

import gamestore
from gamestore.play.creation import Plan
from gamestore.study.figures import Showing, figures
from gamestore.study.schedule import Simulation
from tests.console import Console

FIVE = "bot:random,bot:random,bot:greedy,bot:random,bot:random"


@pytest.fixture
def console(tmp_path):
    return Console(tmp_path)


@pytest.mark.parametrize(("bots", "players"), [(3, 2), (5, 4), (8, 3)])
def test_a_round_gives_every_bot_every_seat_and_in_time_every_pair_meets_alike(bots, players):
    plan = Plan(game="take5", seats=("bot:random",) * bots, seed=1)
    simulation = Simulation.of(plan, 400 * bots, players=players)
    fixtures = [simulation.fixture(number) for number in range(simulation.games)]
    sat = Counter((game.seed, *place) for game in fixtures for place in enumerate(game.entrants))
    assert len(sat) == 400 * bots * players and set(sat.values()) == {1}
    met = Counter(pair for game in fixtures for pair in combinations(sorted(game.entrants), 2))
    assert len(met) == bots * (bots - 1) / 2 and max(met.values()) < 1.25 * min(met.values())


def test_more_bots_than_seats_are_ranked_on_whole_rounds(console):
    result = console.json("simulate", "match15", "--seats", FIVE, "--games", 48, "--seed", 2, "--workers", 1)
    assert (result["games"], result["players"], "per_game" in result) == (50, 4, False)
    assert [(seat["player"], seat["games"]) for seat in result["seats"]] == [(bot, 40) for bot in FIVE.split(",")]
    best, *others = sorted(result["seats"], key=lambda seat: seat["rank"])
    assert (best["player"], best["rank"], best["behind"]) == ("bot:greedy", 1, 0)
    assert [seat["behind"] for seat in others] == sorted(best["mean"] - seat["mean"] for seat in others)


def test_the_gap_to_the_leader_leaves_out_the_luck_of_the_deals():
    points = ([3, 5, 31, 33, 12, 14], [1, 3, 30, 32, 9, 11], [1, 3, 30, 32, 9, 11])
    worse, best, twin = figures(tuple("abc"), [[Showing(n, 0, 1, 0) for n in own] for own in points], 2, "fewest")
    assert (worse.rank, best.rank, twin.rank, worse.behind) == (3, 1, 1, pytest.approx(2))
    assert worse.behind_stderr == pytest.approx(stdev([2, 1, 3]) / 3**0.5) and worse.stderr > 8


def test_each_row_is_a_saved_game_and_can_be_played_again(console):
    setup = ("take5", "--tactics", "--seats", "bot:greedy,bot:random,bot:random", "--players", 2, "--games", 3)
    result = console.json("simulate", *setup, "--per-game", "--save")
    for number, row in enumerate(result["per_game"], 1):
        again = console.json("new", "take5", "--tactics", "--seats", ",".join(row["seats"]), "--seed", row["seed"])
        for game in (console.json("show", row["id"]), again):
            assert all(game[field] == row[field] for field in ("seats", "scores", "winners"))
        assert (row["number"], row["round"]) == (number, 1)
    scores = [dict(zip(row["seats"], row["scores"], strict=True)) for row in result["per_game"]]
    own = [game["bot:greedy"] for game in scores if "bot:greedy" in game]
    assert result["seats"][0]["mean"] == fmean(own)
    assert console.lines("simulate", *setup, "--per-game")[0].split() == ["GAME", "ROUND", "SEED", "SCORES"]


def test_functions_enter_a_tournament_from_python():
    def lowest(_view, moves):
        return moves[0]

    result = gamestore.simulate("take5", seats=[lowest, "bot:greedy", "bot:random"], players=2, games=3, per_game=True)
    assert Counter(bot for row in result.per_game for bot in row.seats) == {seat.player: 2 for seat in result.seats}


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (("take5", "--players", 5), "need at least 5 bots, not 4"),
        (("match15", "--seats", FIVE, "--players", 3), "takes 4 seats, not 3"),
        (("match15", "--seats", "bot:greedy,bot:random"), "takes 4 seats, not 2"),
        (("match15", "--seats", FIVE + ",ann"), "Only bots can be simulated"),
        (("take5", "--seats", ",".join(["bot:random"] * 101)), "up to 100 bots"),
    ],
)
def test_a_tournament_that_cannot_be_played_is_refused(console, words, reason):
    assert reason in console.refusal("simulate", *words)
