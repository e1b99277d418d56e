from statistics import fmean, stdev

import pytest

from gamestore.study.figures import Showing, figures
from tests.console import BOTS, Console

THREE = ("take5", "--seats", "bot:greedy,bot:random,bot:random", "--seed", 5)


@pytest.fixture
def console(tmp_path):
    return Console(tmp_path)


def untimed(result):
    return [{**seat, "ms_per_move": None} for seat in result["seats"]]


def test_the_result_is_the_same_on_one_core_and_on_two(console):
    one, two = (console.json("simulate", *THREE, "--games", 30, "--workers", workers) for workers in (1, 2))
    assert untimed(one) == untimed(two)
    assert [seat["player"] for seat in one["seats"]] == THREE[2].split(",")
    assert sum(seat["win_rate"] for seat in one["seats"]) == pytest.approx(1)
    assert not (console.folder / "games.db").exists()


@pytest.mark.parametrize(("rival", "is_told"), [("bot:greedy", True), ("bot:random", False)])
def test_rounds_that_only_repeat_are_pointed_out(console, rival, is_told):
    done = console.run("simulate", "take5", "--logic", "--seats", f"bot:greedy,{rival}", "--games", 20, "--seed", 1)
    assert ("Every round had the same scores" in done.stderr) == is_told


def test_the_seed_that_is_printed_repeats_the_run(console):
    first = console.json("simulate", "match15", "--seats", BOTS, "--games", 5)
    again = console.json("simulate", "match15", "--seats", BOTS, "--games", 5, "--seed", first["seed"])
    assert untimed(first) == untimed(again)


def test_saved_games_rotate_over_the_same_deals_audit_and_stay_out_of_the_way(console):
    result = console.json("simulate", *THREE, "--games", 6, "--save")
    games = console.json("list", "--simulated")[::-1]
    assert [game["seats"].index("bot:greedy") for game in games] == [0, 2, 1] * 2
    hands = [console.json("show", game["id"], "--turn", 0)["hands"] for game in games]
    assert hands[0] == hands[1] == hands[2] != hands[3] == hands[4] == hands[5]
    assert result["seats"][0]["mean"] == fmean(game["scores"][game["seats"].index("bot:greedy")] for game in games)
    assert console.json("audit")["ok"]
    assert console.json("list") == console.json("stats") == []
    assert [(row["games"], row["rating"]) for row in console.json("stats", "--simulated")] == [(6, None)] * 2


def test_games_on_the_same_deal_count_as_one_observation():
    points = [2, 4, 10, 12, 5, 7]
    first, _ = figures(
        ("a", "b"), [[Showing(n, 0.5, 10, 0.02) for n in points], [Showing(0, 0.5, 10, 0)] * 6], 2, "most"
    )
    assert first.stderr == pytest.approx(stdev([3, 11, 6]) / 3**0.5)
    assert (first.mean, first.win_rate, first.ms_per_move) == (fmean(points), 0.5, 2)


def test_one_game_has_no_standard_error(console):
    assert [seat["stderr"] for seat in console.json("simulate", *THREE, "--games", 1)["seats"]] == [None] * 3
    assert console.lines("simulate", *THREE, "--games", 1)[0] == "1 game of Take5, seed 5. The fewest points win."
